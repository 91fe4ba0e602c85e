package reduce

import (
	"math"
	"slices"
	"testing"

	"example.com/kith/internal/testkit"
	"example.com/kith/knn"
	"example.com/kith/knn/vector"
	"example.com/kith/textproc"
)

func TestHeaviestKeepsTheLargestPositiveSums(t *testing.T) {
	a := newAdder(8)
	for range 2 { // the second time shows that nothing was left behind
		a.add(vector.Row{Cols: []uint32{0, 1, 2, 3, 4, 5, 6, 7}, Values: []float32{1, 2, -9, 1, 3, 3, 3, 1}}, 1)
		a.add(vector.Row{Cols: []uint32{1}, Values: []float32{1}}, -2)
		a.add(vector.Row{Cols: []uint32{1, 7}, Values: []float32{1, 5}}, 1)
		if got := a.heaviest(2); !slices.Equal(got.Cols, []uint32{4, 7}) || !slices.Equal(got.Values, []float32{3, 6}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestCentroidsOfATableAreClassMeans(t *testing.T) {
	n := samples(90)["points"]
	want := Set{Rows: &vector.Sparse{}}
	for label, rows := range byClass(n.Source, n.Labels) {
		n.appendMean(&want, rows, int32(label))
	}
	if got := apply(t, n, "centroids", "1"); !sameRows(got, want) {
		t.Errorf("got %v, want %v", got.Rows, want.Rows)
	}
}

// publicSet is the training part of a public set, less the first rows, which are given apart.
func publicSet(t testing.TB, name string, recipe textproc.Recipe, heldOut int) (train, held Set) {
	texts, names := testkit.Split(t, name, "train")
	known, labels := slices.Compact(slices.Sorted(slices.Values(names))), make([]int32, len(names))
	for i, name := range names {
		labels[i] = int32(slices.Index(known, name))
	}
	counts, err := textproc.NewCorpus(t.Context(), texts, textproc.Analysis{}).Count(recipe)
	if err != nil {
		t.Fatal(err)
	}
	all := upTo(len(texts))
	weights := counts.Fit(textproc.Fitting{Rows: all[heldOut:], Labels: labels, Classes: len(known), Weighting: textproc.Weighting{IDF: 0.5, Contrast: 0.25}})
	set := Set{&counts.Transform(weights, nil).Vectors, labels, all}
	return set.pick(all[heldOut:]), set.pick(all[:heldOut])
}

func TestATenthOfTheRowsStandsForTheWhole(t *testing.T) {
	train, held := publicSet(t, "mr", textproc.Words, 2000)
	accuracy := func(set Set) float64 {
		tally, right := knn.NewTally(set.Labels, make([]int, classes)), 0.0
		knn.NewIndex(set.Rows, knn.Cosine).SearchRange(held.Rows, 0, held.Rows.Len(), 64, func(i int, found []knn.Neighbour) {
			if best, _ := knn.Winner(tally.Count(knn.Rule{Vote: knn.Similarity, Power: 2}, knn.Cosine, found)); best.Class == held.Labels[i] {
				right++
			}
		})
		return right / float64(held.Rows.Len())
	}
	out := apply(t, naive{train, knn.Cosine}, "centroids", "10%")
	if before, after := accuracy(train), accuracy(out); before < 0.7 || after < before-0.02 {
		t.Errorf("accuracy went from %.3f to %.3f", before, after)
	}
	if 4*len(out.Rows.Cols) > len(train.Rows.Cols) {
		t.Errorf("kept %d of %d postings", len(out.Rows.Cols), len(train.Rows.Cols))
	}
	for i := range out.Rows.Len() {
		if length := out.Rows.Row(i).Length(); math.Abs(length-1) > 1e-6 {
			t.Fatalf("prototype %d has length %v", i, length)
		}
	}
}

func BenchmarkText(b *testing.B) {
	set, _ := publicSet(b, "sent140", textproc.Sklearn, 0)
	benchmarkMethods(b, naive{set, knn.Cosine})
}

func BenchmarkTable(b *testing.B) {
	benchmarkMethods(b, naive{points(100_000, 1, false), knn.Euclidean})
}

func benchmarkMethods(b *testing.B, n naive) {
	for _, method := range Methods() {
		b.Run(string(method), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(apply(b, n, string(method), "").Rows.Len()), "rows")
			}
		})
	}
}
