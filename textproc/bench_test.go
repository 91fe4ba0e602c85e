package textproc

import (
	"slices"
	"testing"

	"example.com/kith/internal/testkit"
)

// publicSet reads a training split, numbering its labels.
func publicSet(t testing.TB, set string) (texts []string, f Fitting) {
	texts, names := testkit.Split(t, set, "train")
	classes := slices.Compact(slices.Sorted(slices.Values(names)))
	for _, name := range names {
		class, _ := slices.BinarySearch(classes, name)
		f.Labels = append(f.Labels, int32(class))
	}
	f.Classes = len(classes)
	return texts, f
}

func BenchmarkStages(b *testing.B) {
	for _, set := range []string{"mr", "sent140", "congress", "reddit"} {
		b.Run(set, func(b *testing.B) {
			texts, f := publicSet(b, set)
			for _, recipe := range []Recipe{Sklearn, Words, Pairs, Chars} {
				f.Weighting = Weighting{IDF: 0.5, Contrast: 0.25}
				b.Run(string(recipe), func(b *testing.B) { benchmarkStages(b, texts, recipe, f) })
			}
		})
	}
}

func benchmarkStages(b *testing.B, texts []string, recipe Recipe, f Fitting) {
	stage := func(name string, do func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				do()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(texts)), "ns/text")
		})
	}
	counts := mustCount(b, texts, Analysis{}, recipe)
	weights := counts.Fit(f)
	v := counts.Vectorizer(weights)
	var batch Batch
	stage("count", func() { mustCount(b, texts, Analysis{}, recipe) })
	stage("fit", func() { counts.Fit(f) })
	stage("transform", func() { counts.Transform(weights, nil) })
	stage("vectorize", func() {
		for some := range slices.Chunk(texts, 256) {
			v.Transform(some, &batch)
		}
	})
}
