package knn

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kith/knn/vector"
)

// drawCells gives two equal tiles, from nearly empty to full of any 16-bit value.
func drawCells(t *rapid.T) (one, other *cells, random *rand.Rand) {
	random = rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	one, other = new(cells), new(cells)
	for range rapid.SampledFrom([]int{0, 100, 2000, 2 * tileSlots}).Draw(t, "filled") {
		one[random.IntN(tileSlots)] = uint16(random.Uint32() >> random.IntN(32))
	}
	*other = *one
	return one, other, random
}

func TestScatterMatchesTheGenericOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got, want, random := drawCells(t)
		weight := rapid.Int64Range(1, 1<<30).Draw(t, "weight")
		postings := make([]uint32, 42)
		for i := range postings {
			postings[i] = random.Uint32()
		}
		for n := range len(postings) - 1 {
			scatter(got, postings[1:1+n], weight)
			scatterGeneric(want, postings[1:1+n], weight)
			if *got != *want {
				t.Fatalf("the cells differ after %d postings", n)
			}
		}
	})
}

func TestSiftMatchesTheGenericOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got, want, _ := drawCells(t)
		lo, cut := rapid.IntRange(0, tileBlocks-64).Draw(t, "lo"), rapid.Uint16().Draw(t, "cut")
		hi := lo + rapid.IntRange(1, 64).Draw(t, "blocks")
		if kept, wanted := sift(got, lo, hi, cut), siftGeneric(want, lo, hi, cut); kept != wanted || *got != *want {
			t.Fatalf("kept %x, want %x; cells equal: %v", kept, wanted, *got == *want)
		}
	})
}

func drawTerms(t *rapid.T, random *rand.Rand, slots int) []frequentTerm {
	terms := make([]frequentTerm, rapid.IntRange(0, 5).Draw(t, "terms"))
	for i := range terms {
		weight := rapid.Uint16().Draw(t, "weight")
		terms[i] = frequentTerm{make([]uint8, slots), [2]uint16{weight, weight}}
		for j := range terms[i].levels {
			terms[i].levels[j] = uint8(random.Uint32() >> random.IntN(48))
		}
	}
	return terms
}

func TestAddColumnsMatchesTheGenericOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got, want, random := drawCells(t)
		const reached = 40
		terms := drawTerms(t, random, reached*blockSlots)
		blocks := rapid.SliceOfNDistinct(rapid.Uint16Range(0, reached-1), 0, 30, rapid.ID).Draw(t, "blocks")
		peaks := make([]blockScores, rapid.IntRange(1, 9).Draw(t, "peaks"))
		wanted := slices.Clone(peaks)
		addColumns(got, blocks, terms, peaks)
		addColumnsGeneric(want, blocks, terms, wanted)
		if !slices.Equal(peaks, wanted) || *got != *want {
			t.Fatalf("got %v, want %v; cells equal: %v", peaks, wanted, *got == *want)
		}
	})
}

func TestFinishMatchesTheGenericOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got, want, random := drawCells(t)
		const first, reached = 96, 40
		terms := drawTerms(t, random, first+reached*blockSlots)
		blocks := rapid.SliceOfN(rapid.Uint16Range(0, reached-1), 0, 30).Draw(t, "blocks")
		base, floor := rapid.Uint16().Draw(t, "base"), rapid.Uint16().Draw(t, "floor")
		hits, wanted := make([]hit, len(blocks)), make([]hit, len(blocks))
		hits = hits[:finish(got, first, blocks, terms, base, floor, hits)]
		wanted = wanted[:finishGeneric(want, first, blocks, terms, base, floor, wanted)]
		if !slices.Equal(hits, wanted) || *got != *want {
			t.Fatalf("got %v, want %v; cells equal: %v", hits, wanted, *got == *want)
		}
		listed, all := make([]candidate, len(hits)*blockSlots), make([]candidate, len(hits)*blockSlots)
		listed, all = listed[:unpack(hits, first, listed)], all[:unpackGeneric(hits, first, all)]
		if !slices.Equal(listed, all) {
			t.Fatalf("unpacked %v, want %v", listed, all)
		}
		lo := rapid.IntRange(-5, maxScore).Draw(t, "lo")
		hi := rapid.IntRange(lo, maxScore+1).Draw(t, "hi")
		all = slices.DeleteFunc(all, func(c candidate) bool { return int(c.score) < lo || int(c.score) >= hi })
		if listed = scoring(listed, listed, lo, hi); !slices.Equal(listed, all) {
			t.Fatalf("from %d to %d: %v, want %v", lo, hi, listed, all)
		}
	})
}

func TestDotMatchesTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := drawCorpus(t, "rows", positiveWeights...)
		source.Terms *= rapid.SampledFrom([]int{1, 10}).Draw(t, "stretch")
		rows := source.matrix(rapid.Uint64().Draw(t, "seed"), rowsAhead)
		query, dense := rows.Row(0), denseQuery{weights: make([]float32, source.Width)}
		dense.set(query)
		var spans []span
		var want []float64
		for i := range rows.Len() {
			spans, want = append(spans, span{uint32(rows.Starts[i]), uint32(rows.Starts[i+1])}), append(want, query.Dot(rows.Row(i)))
		}
		if got := dotGeneric(dense.weights, rows.Row(1)); got != want[1] {
			t.Fatalf("the generic one gives %v, want %v", got, want[1])
		}
		for _, score := range []func(*denseQuery, *vector.Sparse, []span, []float64){dots, dotEach} {
			got := make([]float64, len(want))
			score(&dense, rows, spans, got)
			if !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
