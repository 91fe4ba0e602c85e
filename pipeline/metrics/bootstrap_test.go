package metrics

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

// guesses makes predictions that are right with the given chance.
func guesses(rows, classes int, chance float64) (truth, predicted []int32) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range rows {
		class := i % classes
		truth = append(truth, int32(class))
		if random.Float64() >= chance {
			class = (class + 1 + random.IntN(classes-1)) % classes
		}
		predicted = append(predicted, int32(class))
	}
	return truth, predicted
}

func unnamed(classes int) Classes { return Classes{Labels: make([]string, classes)} }

func TestIntervalMatchesTheNormalApproximationAndIgnoresCopies(t *testing.T) {
	const rows = 1000
	truth, predicted := guesses(rows, 3, 0.8)
	accuracy := unnamed(3).Report(truth, predicted).Accuracy
	half := 1.96 * math.Sqrt(accuracy*(1-accuracy)/rows)
	groups := make([]int32, 4*rows)
	for i := range groups {
		groups[i] = int32(i % rows * 1000)
	}
	for name, r := range map[string]*Resamples{
		"plain":  unnamed(3).Bootstrap(Accuracy, truth, [][]int32{predicted}, nil, 1),
		"copies": unnamed(3).Bootstrap(Accuracy, slices.Repeat(truth, 4), [][]int32{slices.Repeat(predicted, 4)}, groups, 1),
	} {
		near(t, name+" low", r.Interval(0).Low, accuracy-half, 0.003)
		near(t, name+" high", r.Interval(0).High, accuracy+half, 0.003)
	}
}

func TestGapIsPaired(t *testing.T) {
	truth, worse := guesses(1000, 2, 0.7)
	better, barely := slices.Clone(worse), slices.Clone(worse)
	copy(better, truth[:40])
	barely[0] = 1 - barely[0]
	r := unnamed(2).Bootstrap(MacroF1, truth, [][]int32{worse, better, barely}, nil, 1)
	if r.Interval(1).Low > r.Interval(0).High {
		t.Fatal("the test needs intervals that overlap")
	}
	if gap := r.Gap(1, 0); gap.Low <= 0 || !gap.ExcludesZero() || !r.Gap(0, 1).ExcludesZero() {
		t.Errorf("a steady gain has the gap %v", gap)
	}
	if gap := r.Gap(2, 0); gap.ExcludesZero() {
		t.Errorf("one changed row has the gap %v", gap)
	}
}

func TestIntervalHoldsTheScoreWithTinyClasses(t *testing.T) {
	truth, predicted := guesses(3000, 1500, 0.5)
	score := unnamed(1500).Report(truth, predicted).Macro.F1
	if in := unnamed(1500).Bootstrap(MacroF1, truth, [][]int32{predicted}, nil, 1).Interval(0); in.Low >= score || in.High <= score {
		t.Errorf("%v misses %v", in, score)
	}
}

func TestIntervalOfAFlawlessRunIsClopperPearsons(t *testing.T) {
	truth := slices.Repeat([]int32{0, 1}, 15)
	r := unnamed(2).Bootstrap(Accuracy, truth, [][]int32{truth, slices.Repeat([]int32{1, 0}, 15)}, nil, 1)
	near(t, "30 of 30", r.Interval(0).Low, 0.8843, 1e-4)
	near(t, "0 of 30", r.Interval(1).High, 0.1157, 1e-4)
}

func TestBootstrapOnAnyNumberOfThreads(t *testing.T) {
	truth, predicted := guesses(100, 3, 0.8)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := unnamed(3).Bootstrap(MacroF1, truth, [][]int32{predicted}, nil, 1)
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(unnamed(3).Bootstrap(MacroF1, truth, [][]int32{predicted}, nil, 1), want) {
		t.Error("the resamples differ")
	}
}

func TestBootstrapWithoutRows(t *testing.T) {
	if got := unnamed(2).Bootstrap(MacroF1, nil, [][]int32{nil}, nil, 1).Interval(0); got != (Interval{0, 1}) {
		t.Errorf("got %v", got)
	}
}

func BenchmarkBootstrap(b *testing.B) {
	truth, predicted := guesses(100_000, 2500, 0.5)
	for b.Loop() {
		unnamed(2500).Bootstrap(MacroF1, truth, slices.Repeat([][]int32{predicted}, 5), nil, 1)
	}
}
