package textproc

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// classCounts gives, for each class that has fitted rows, how many hold the term and how many there are.
func classCounts(c *Counts, f Fitting, col uint32) (holding, sizes []float64) {
	for class := range int32(f.Classes) {
		var n, size float64
		for _, row := range f.Rows {
			if f.Labels[row] == class {
				size++
				n += float64(one(slices.Contains(c.terms.row(int(row)), col)))
			}
		}
		if size > 0 {
			holding, sizes = append(holding, n), append(sizes, size)
		}
	}
	return holding, sizes
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func weightByDefinition(holding, sizes []float64, w Weighting) float64 {
	rows, classes := sum(sizes), float64(len(sizes))
	if sum(holding) == 0 {
		return 0
	}
	contrast := 1.0
	if classes > 1 {
		var masses []float64
		for i, n := range holding {
			masses = append(masses, n*rows/classes/sizes[i]+2/classes)
		}
		for _, mass := range masses {
			p := mass / sum(masses)
			contrast += p * math.Log(p) / math.Log(classes)
		}
	}
	return math.Pow(math.Log((1+rows)/(1+sum(holding)))+1, w.IDF) * math.Pow(max(contrast, leastContrast), w.Contrast)
}

func meritByDefinition(holding, sizes []float64, method string) (merit float64) {
	rows, all := sum(sizes), sum(holding)
	for i, size := range sizes {
		for _, cell := range [][2]float64{{holding[i], all}, {size - holding[i], rows - all}} {
			observed, expected := cell[0], cell[1]*size/rows
			if method == "chi2" && expected > 0 {
				merit += (observed - expected) * (observed - expected) / expected
			} else if observed > 0 {
				merit += observed * math.Log(observed/expected)
			}
		}
	}
	return merit
}

func TestFitFollowsDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		counts, f := mustCount(t, s.texts, s.analysis, s.recipe), s.fitting
		kept, held, worstKept, bestLeft := 0, 0, math.Inf(1), math.Inf(-1)
		for col, got := range counts.Fit(f) {
			holding, sizes := classCounts(counts, f, uint32(col))
			want, merit := weightByDefinition(holding, sizes, f.Weighting), meritByDefinition(holding, sizes, f.Select.Method)
			held += one(want > 0)
			if got == 0 && want > 0 {
				bestLeft = max(bestLeft, merit)
			} else if math.Abs(float64(got)-want) > 1e-6 {
				t.Fatalf("%q weighs %v, want %v", counts.term(uint32(col)), got, want)
			} else if got > 0 {
				kept, worstKept = kept+1, min(worstKept, merit)
			}
		}
		if f.Select.Keep > 0 {
			held = min(held, f.Select.Keep)
		}
		if kept != held || bestLeft > worstKept+1e-9 {
			t.Fatalf("kept %d of %d; left a merit of %v and kept one of %v", kept, held, bestLeft, worstKept)
		}
	})
}

func TestPairsAndDampedCounts(t *testing.T) {
	got := namedRows(mustCount(t, []string{"Not good, not"}, Analysis{}, Pairs), Fitting{})[0]
	twice := 1 + math.Ln2
	once := 1 / math.Sqrt(twice*twice+4)
	want := map[string]float64{"not": twice * once, "good": once, "^ not": once, "not good": once, "good not": once}
	if !nearlyEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDiscounts(t *testing.T) {
	got := namedRows(mustCount(t, []string{"a b", "a"}, Analysis{}, Pairs), Fitting{Weighting: Weighting{PairDiscount: 0.5, LoneDiscount: 0.8}})[0]
	unit := 1 / math.Sqrt(1+0.25+0.04+0.01)
	want := map[string]float64{"a": unit, "^ a": 0.5 * unit, "b": 0.2 * unit, "a b": 0.1 * unit}
	if !nearlyEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGramsAreAThirdOfChars(t *testing.T) {
	got := namedRows(mustCount(t, []string{"Né"}, Analysis{}, Chars), Fitting{})[0]
	word, gram := math.Sqrt(1.0/3), 1.0/3
	want := map[string]float64{"né": word, "^ né": word, "~_né": gram, "~né_": gram, "~_né_": gram}
	if !nearlyEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestKnownAndEmpty(t *testing.T) {
	counts := mustCount(t, []string{"good battery! 😀 :) http://a.b"}, Analysis{}, Chars)
	var b Batch
	texts := []string{"good", "😀", ":)", "battery zzz", "battering! http://c.d", " \u00a0", ","}
	counts.Vectorizer(counts.Fit(Fitting{})).Transform(texts, &b)
	if want := []float32{1, 1, 1, math.Sqrt2 / 2, 0, 0, 0}; !slices.Equal(b.Known, want) {
		t.Errorf("known: got %v, want %v", b.Known, want)
	}
	if want := []bool{false, false, false, false, false, true, false}; !slices.Equal(b.Empty, want) {
		t.Errorf("empty: got %v, want %v", b.Empty, want)
	}
}
