package knn

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kith/knn/vector"
)

func invertedIndex(t rapid.TB, rows *vector.Sparse) *Index {
	if !suitsInverted(rows) {
		t.Skip("every row is empty")
	}
	return &Index{Metric: Cosine, Rows: *rows, Inverted: newInverted(rows)}
}

func TestInvertedFindsWhatAScanFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, seed := drawCorpus(t, "rows", positiveWeights...), rapid.Uint64().Draw(t, "seed")
		rows := source.matrix(seed, rapid.SampledFrom([]int{3000, 700, 100, 65, 33, 32, 9, 1}).Draw(t, "count"))
		ix, queries := invertedIndex(t, rows), drawQueries(t, source, rows, seed)
		checkSearch(t, ix, queries, rapid.IntRange(1, 40).Draw(t, "k"))
		checkSearch(t, ix, queries, rapid.SampledFrom([]int{256, rows.Len(), math.MaxInt}).Draw(t, "large k"))
	})
}

// The pruning is right only if these bounds are, and a search would seldom show them a unit short.
func TestFixedPointScoresKeepWithinTheirBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, seed := drawCorpus(t, "rows", positiveWeights...), rapid.Uint64().Draw(t, "seed")
		source.Terms *= rapid.SampledFrom([]int{1, 10}).Draw(t, "stretch")
		ix := invertedIndex(t, source.matrix(seed, 300))
		s, v, queries := newInvertedSearcher(ix), ix.Inverted, drawQueries(t, source, &ix.Rows, seed)
		for query := range queries.Len() {
			var p tileProbe
			if !p.start(v, queries.Row(query)) || len(p.query.Cols) == 0 {
				continue
			}
			s.scatterRuns(&p, 0)
			partial := slices.Clone(s.tile[:len(v.Owners)])
			finish(&s.tile, 0, s.all[:len(v.Reach)], p.frequent, 0, 0, s.hits[:])
			for slot := range v.Owners {
				score := int(s.hits[slot/blockSlots].scores[slot%blockSlots])
				exact := p.scale * p.query.Dot(v.locate(&ix.Rows, v.Owners[slot:slot+1], nil)[0].of(&ix.Rows))
				if exact < float64(score-p.over) || exact > float64(score+p.under) || exact > 0 && score < p.floor {
					t.Fatalf("slot %d scores %d for %v; over %d, under %d, floor %d", slot, score, exact, p.over, p.under, p.floor)
				}
				if added, most := score-int(partial[slot]), p.floor-1-p.cut(v.Reach[slot/blockSlots]); added > most {
					t.Fatalf("the frequent terms add %d to slot %d, above %d", added, slot, most)
				}
			}
		}
	})
}

// numbered gives n distinct rows: the corpus's, each with a term of its own.
func numbered(c corpus, n int) *vector.Sparse {
	source, rows := c.matrix(1, n), &vector.Sparse{Width: c.Width + n}
	for i := range n {
		row := source.Row(i)
		rows.Append(vector.Row{Cols: append(row.Cols, uint32(c.Width+i)), Values: append(row.Values, 1)})
		rows.Row(i).Normalize()
	}
	return rows
}

func TestInvertedAtTileEdges(t *testing.T) {
	source := corpus{20000, 4, "idf", 0, false}
	for _, n := range []int{tileSlots - 1, tileSlots, tileSlots + 1, 3*tileSlots + blockSlots + 1} {
		ix, queries := invertedIndex(t, numbered(source, n)), source.matrix(2, 10)
		for _, slot := range []int{0, tileSlots - 1, tileSlots, 2*tileSlots - 1, n - 1} {
			queries.Append(ix.Rows.Row(int(ix.Inverted.Owners[min(slot, n-1)])))
		}
		checkSearch(t, ix, queries, 3)
		checkSearch(t, ix, queries, 200)
	}
}

func TestInvertedBatchesMatchThePostings(t *testing.T) {
	for _, weights := range positiveWeights {
		source := corpus{50000, 5, weights, 0.05, true}
		rows, queries := source.matrix(1, 3*tileSlots), source.matrix(2, maxBatch+40)
		var want [][]Neighbour
		plain := &Index{Metric: Cosine, Rows: *rows, Postings: newPostings(rows, Cosine)}
		plain.SearchRange(queries, 7, queries.Len(), 10, func(_ int, found []Neighbour) { want = append(want, slices.Clone(found)) })
		invertedIndex(t, rows).SearchRange(queries, 7, queries.Len(), 10, func(query int, found []Neighbour) {
			if !slices.Equal(found, want[query-7]) {
				t.Fatalf("%s: query %d:\n got %v\nwant %v", weights, query, found, want[query-7])
			}
		})
	}
}

func TestInvertedWithMassesOfTies(t *testing.T) {
	// Every row is distinct, and nearly all tie with thousands of others.
	ix := invertedIndex(t, numbered(corpus{2, 2, "equal", 0, false}, 2*tileSlots+100))
	checkSearch(t, ix, ix.Rows.Select([]int32{0, 1, 2, 3, 4, 5, 2 * tileSlots}), 5)
}

func TestTextsFromATemplateAreSpare(t *testing.T) {
	ix := invertedIndex(t, numbered(corpus{2, 2, "equal", 0, false}, 2*tileSlots+100))
	if spare := bytes.Count(ix.Inverted.Spare, []byte{1}); spare < len(ix.Inverted.Reach)*2/3 {
		t.Errorf("%d of %d blocks are spare", spare, len(ix.Inverted.Reach))
	}
	for _, k := range []int{1, enoughTwins, enoughTwins + 1, 3 * enoughTwins} {
		checkSearch(t, ix, ix.Rows.Select([]int32{0, 1, 2, 5000, 2 * tileSlots}), k)
	}
}

func TestCopiesShareASlot(t *testing.T) {
	ix := invertedIndex(t, corpus{3000, 6, "idf", 1, true}.matrix(3, 5000))
	if slots := len(ix.Inverted.Owners); slots > 2 { // the spare ones have their own
		t.Errorf("5000 copies take %d slots", slots)
	}
	checkSearch(t, ix, ix.Rows.Select([]int32{7}), 4000)
}

func TestInvertedWithLongTexts(t *testing.T) {
	for _, terms := range []int{5000, maxShared, maxShared + 1} {
		random, rows := rand.New(rand.NewPCG(1, 0)), corpus{2 * terms, 300, "idf", 0, true}.matrix(1, 30)
		for i := 30; i < 45; i++ {
			for term := range terms {
				rows.Add(uint32(2*term+random.IntN(2)), 1+random.Float32())
			}
			rows.EndRow()
			rows.Row(i).Normalize()
		}
		checkSearch(t, invertedIndex(t, rows), rows.Select([]int32{1, 2, 30, 44}), 5)
	}
}

func TestInvertedWithWeightsAtTheEndsOfFloat32(t *testing.T) {
	rows := &vector.Sparse{Width: 40}
	extremes := []float32{math.SmallestNonzeroFloat32, 1e-20, 1, math.MaxFloat32}
	for i := range 100 {
		rows.Append(vector.Row{Cols: []uint32{0, uint32(1 + i%39)}, Values: []float32{extremes[i%4], extremes[i/4%4]}})
	}
	checkSearch(t, invertedIndex(t, rows), rows, 30)
}

func TestInvertedIsTheSameOnAnyNumberOfCores(t *testing.T) {
	rows := corpus{5000, 5, "idf", 0.05, true}.matrix(1, 3*tileSlots)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := newInverted(rows)
	runtime.GOMAXPROCS(3)
	if !reflect.DeepEqual(alone, newInverted(rows)) {
		t.Error("the indexes differ")
	}
}

func BenchmarkInverted(b *testing.B) {
	for _, c := range []struct{ rows, terms, k int }{{8000, 40, 256}, {80000, 14, 3}, {80000, 14, 32}, {1000000, 10, 32}} {
		b.Run(fmt.Sprintf("rows=%d/k=%d", c.rows, c.k), func(b *testing.B) {
			source := corpus{200000, c.terms, "idf", 0, true}
			rows, queries := source.matrix(1, c.rows), source.matrix(2, 1024)
			b.Run("build", func(b *testing.B) {
				for b.Loop() {
					NewIndex(rows, Cosine)
				}
			})
			ix := NewIndex(rows, Cosine)
			b.Run("search", func(b *testing.B) {
				for b.Loop() {
					ix.SearchRange(queries, 0, queries.Len(), c.k, func(int, []Neighbour) {})
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*queries.Len()), "µs/query")
			})
		})
	}
}
