package textproc

import (
	"maps"
	"math"
	"strings"
	"testing"
	"unicode"

	"example.com/kith/internal/testkit"
)

// namedRows gives each text's vector by term name.
func namedRows(counts *Counts, f Fitting) []map[string]float64 {
	weights := counts.Fit(f)
	vectors := counts.Transform(weights, nil).Vectors
	rows := make([]map[string]float64, vectors.Len())
	for i := range rows {
		rows[i] = map[string]float64{}
		for j, col := range vectors.Row(i).Cols {
			rows[i][counts.term(col)] = float64(vectors.Row(i).Values[j])
		}
	}
	return rows
}

func nearlyEqual(a, b map[string]float64) bool {
	return maps.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 2e-7 })
}

func TestSklearnReference(t *testing.T) {
	counts := mustCount(t, []string{"good phone", "good good battery", "bad phone"}, Analysis{}, Sklearn)
	got := namedRows(counts, Fitting{Weighting: Weighting{IDF: 1}})[1]
	if want := map[string]float64{"battery": 0.549351231026, "good": 0.835591541945}; !nearlyEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func compareWithSklearn(t *testing.T, texts []string) {
	var want []map[string]float64
	testkit.AskPython(t, texts, &want, "testdata/tfidf.py")
	for i, got := range namedRows(mustCount(t, texts, Analysis{}, Sklearn), Fitting{Weighting: Weighting{IDF: 1}}) {
		if !nearlyEqual(got, want[i]) {
			t.Fatalf("%q: got %v, want %v", texts[i], got, want[i])
		}
	}
}

func TestSklearnOnReviews(t *testing.T) {
	texts, _ := testkit.Split(t, "mr", "train")
	compareWithSklearn(t, texts)
}

// Each character is tried inside a word, alone, and on each side of a sigma,
// whose lower case depends on its neighbours.
func TestSklearnOnUnicode(t *testing.T) {
	var texts []string
	var text strings.Builder
	for r := range rune(0x20000) {
		if (r < 0x3500 || r%16 == 0) && unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cc, unicode.Cf) {
			text.WriteString(strings.ReplaceAll("a?b ? aaΣ?b 11?Σ ", "?", string(r)))
		}
		if text.Len() > 200 {
			texts = append(texts, text.String())
			text.Reset()
		}
	}
	compareWithSklearn(t, texts)
}
