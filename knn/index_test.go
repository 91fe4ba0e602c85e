package knn

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kith/knn/vector"
)

// corpus describes random rows whose terms are as unevenly used as words are.
type corpus struct {
	Width, Terms int
	Weights      string  // see weight
	Repeats      float64 // the share of rows that copy an earlier one
	Unit         bool
}

func (c corpus) weight(random *rand.Rand, term uint32) float64 {
	switch c.Weights {
	case "equal": // many ties
		return 1
	case "close": // differences far below what fixed point can see
		return 1 + random.Float64()*1e-5
	case "tiny": // products that round to 0
		return math.Pow(1e-9, random.Float64())
	case "signed":
		return random.NormFloat64()
	default:
		return math.Log(float64(term+2)) * (1 + random.Float64())
	}
}

func (c corpus) matrix(seed uint64, n int) *vector.Sparse {
	random, m := rand.New(rand.NewPCG(seed, 0)), &vector.Sparse{Width: c.Width}
	for i := range n {
		if i > 0 && random.Float64() < c.Repeats {
			m.Append(m.Row(random.IntN(min(i, 20))))
			continue
		}
		terms := make([]uint32, random.IntN(2*c.Terms+1))
		for j := range terms {
			terms[j] = uint32(math.Pow(float64(c.Width+1), random.Float64())) - 1
		}
		slices.Sort(terms)
		for _, term := range slices.Compact(terms) {
			m.Add(term, float32(c.weight(random, term)))
		}
		m.EndRow()
		if c.Unit {
			m.Row(i).Normalize()
		}
	}
	return m
}

var positiveWeights = []string{"idf", "equal", "close", "tiny"}

func drawCorpus(t *rapid.T, label string, weights ...string) corpus {
	return corpus{
		Width:   rapid.SampledFrom([]int{3000, 200, 12, 1}).Draw(t, label+" width"),
		Terms:   rapid.SampledFrom([]int{6, 2, 25}).Draw(t, label+" terms"),
		Weights: rapid.SampledFrom(weights).Draw(t, label+" weights"),
		Repeats: rapid.SampledFrom([]float64{0, 0.1, 0.9}).Draw(t, label+" repeats"),
		Unit:    rapid.IntRange(0, 3).Draw(t, label+" unit") < 3,
	}
}

// checkSearch holds a search against a scan of every row, bit for bit.
func checkSearch(t rapid.TB, ix *Index, queries *vector.Sparse, k int) {
	t.Helper()
	next := 0
	ix.SearchRange(queries, 0, queries.Len(), k, func(query int, found []Neighbour) {
		if query != next {
			t.Fatalf("query %d came in place %d", query, next)
		}
		next++
		if want := scanEveryRow(&ix.Rows, queries.Row(query), k, ix.Metric); !slices.Equal(found, want) {
			t.Fatalf("query %d, k %d:\n got %v\nwant %v", query, k, found[:min(len(found), 40)], want[:min(len(want), 40)])
		}
	})
	if next != queries.Len() {
		t.Fatalf("answered %d of %d queries", next, queries.Len())
	}
}

// drawQueries mixes rows like the index's, strangers, one of its own and an empty one.
func drawQueries(t *rapid.T, source corpus, rows *vector.Sparse, seed uint64) *vector.Sparse {
	queries := source.matrix(seed+1, 3)
	strangers := drawCorpus(t, "strangers", append(positiveWeights, "signed")...).matrix(seed+2, 2)
	for _, query := range []vector.Row{strangers.Row(0), rows.Row(rows.Len() / 2), {}, strangers.Row(1)} {
		queries.Append(query)
	}
	return queries
}

func TestPostingsFindWhatAScanFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, seed := drawCorpus(t, "rows", append(positiveWeights, "signed")...), rapid.Uint64().Draw(t, "seed")
		rows := source.matrix(seed, rapid.IntRange(1, 400).Draw(t, "count"))
		m := rapid.SampledFrom([]Metric{Euclidean, Cosine, Chord}).Draw(t, "metric")
		ix := &Index{Metric: m, Rows: *rows, Postings: newPostings(rows, m)}
		checkSearch(t, ix, drawQueries(t, source, rows, seed), rapid.IntRange(1, 60).Draw(t, "k"))
	})
}

func TestPostingsTellNearRowsApartFarFromTheOrigin(t *testing.T) {
	rows := &vector.Sparse{Width: 2}
	for i := range 50 {
		rows.Append(vector.Row{Cols: []uint32{0, 1}, Values: []float32{1e9, float32(i*7%50+1) / 3}})
	}
	checkSearch(t, &Index{Metric: Euclidean, Rows: *rows, Postings: newPostings(rows, Euclidean)}, rows, 3)
}

// wideIndexes are one of each structure for sparse rows, as NewIndex picks them.
func wideIndexes(t *testing.T) map[string]*Index {
	text, signed := corpus{3000, 8, "idf", 0.1, true}.matrix(1, 900), corpus{3000, 8, "signed", 0, true}.matrix(1, 900)
	indexes := map[string]*Index{
		"text": NewIndex(text, Chord), "signed": NewIndex(signed, Cosine), "euclidean": NewIndex(text, Euclidean),
	}
	if indexes["text"].Inverted == nil || indexes["signed"].Postings == nil || indexes["euclidean"].Postings == nil {
		t.Fatal("NewIndex picked another structure")
	}
	return indexes
}

func TestSearchAnswersEachQueryOnceOnAllCores(t *testing.T) {
	for name, ix := range wideIndexes(t) {
		queries := corpus{3000, 8, "idf", 0, true}.matrix(2, 100)
		answers := make([][]Neighbour, queries.Len())
		err := ix.Search(t.Context(), queries, 5, func() func(int, []Neighbour) {
			return func(query int, found []Neighbour) { answers[query] = append(answers[query], found...) }
		})
		for query, found := range answers {
			if want := scanEveryRow(&ix.Rows, queries.Row(query), 5, ix.Metric); err != nil || !slices.Equal(found, want) {
				t.Fatalf("%s: query %d: got %v, %v; want %v", name, query, found, err, want)
			}
		}
	}
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	ix := wideIndexes(t)["text"]
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := ix.Search(ctx, &ix.Rows, 1, func() func(int, []Neighbour) {
		return func(int, []Neighbour) { t.Error("a query was answered") }
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestIndexesWithNothingToFind(t *testing.T) {
	queries := corpus{10, 3, "idf", 0, true}.matrix(1, 4)
	for _, m := range []Metric{Cosine, Euclidean} {
		for _, rows := range []*vector.Sparse{{}, {Width: 5}, corpus{Width: 5000}.matrix(1, 3), corpus{}.matrix(1, 3)} {
			ix := NewIndex(rows, m)
			if err := ix.Open(); err != nil {
				t.Fatal(err)
			}
			checkSearch(t, ix, queries, 2)
		}
	}
	checkSearch(t, wideIndexes(t)["text"], queries, 0)
}

func TestOpenRefusesPartsThatDoNotFit(t *testing.T) {
	for name, ix := range wideIndexes(t) {
		if err := ix.Open(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	shorten := func(slice any) { part := reflect.ValueOf(slice).Elem(); part.SetLen(part.Len() - 1) }
	for i, c := range []struct {
		index  string
		damage func(*Index)
	}{
		{"text", func(ix *Index) { ix.Metric = "manhattan" }},
		{"text", func(ix *Index) { ix.Metric = Euclidean }},
		{"text", func(ix *Index) { ix.Inverted = nil }},
		{"text", func(ix *Index) { shorten(&ix.Rows.Cols) }},
		{"text", func(ix *Index) { shorten(&ix.Inverted.Starts) }},
		{"text", func(ix *Index) { shorten(&ix.Inverted.Runs) }},
		{"text", func(ix *Index) { shorten(&ix.Inverted.Levels) }},
		{"text", func(ix *Index) { shorten(&ix.Inverted.Steps) }},
		{"text", func(ix *Index) { shorten(&ix.Inverted.Reach) }},
		{"signed", func(ix *Index) { shorten(&ix.Postings.Columns.Values) }},
		{"euclidean", func(ix *Index) { shorten(&ix.Postings.Squares) }},
	} {
		ix := wideIndexes(t)[c.index]
		if c.damage(ix); ix.Open() == nil {
			t.Errorf("damage %d was accepted", i)
		}
	}
}
