package reduce

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

const classes = 3

// texts has copies, ties and empty rows. With a template every row shares a term.
func texts(n int, seed uint64, template bool) Set {
	random := rand.New(rand.NewPCG(seed, 1))
	set := Set{Rows: &vector.Sparse{Width: 60}, Source: upTo(n)}
	for i := range n {
		label := random.Int32N(classes)
		for col := range uint32(set.Rows.Width) {
			chance := 0.3 / float64(col+2)
			if col%classes == uint32(label) {
				chance *= 6
			}
			if random.Float64() < chance || template && col == 7 {
				set.Rows.Add(col, float32(1+random.IntN(2)))
			}
		}
		set.Rows.EndRow()
		set.Rows.Row(i).Normalize()
		set.Labels = append(set.Labels, label)
	}
	return set
}

// points are overlapping clouds. On a grid many of their distances tie.
func points(n int, seed uint64, grid bool) Set {
	random := rand.New(rand.NewPCG(seed, 2))
	set := Set{Rows: &vector.Sparse{Width: classes}, Source: upTo(n)}
	for range n {
		label := random.Int32N(classes)
		for col := range uint32(classes) {
			value := random.NormFloat64()
			if col == uint32(label) {
				value += 2
			}
			if grid {
				value = math.Round(value)
			}
			set.Rows.Add(col, float32(value))
		}
		set.Rows.EndRow()
		set.Labels = append(set.Labels, label)
	}
	return set
}

func samples(n int) map[string]naive {
	return map[string]naive{
		"cosine":   {texts(n, 1, false), knn.Cosine},
		"chord":    {texts(n, 2, false), knn.Chord},
		"template": {texts(n, 3, true), knn.Cosine},
		"points":   {points(n, 4, false), knn.Euclidean},
		"grid":     {points(n, 5, true), knn.Euclidean},
	}
}

const testSeed = 7

func apply(t testing.TB, n naive, chain, keep string) Set {
	t.Helper()
	steps, err := Parse(chain, keep)
	if err != nil {
		t.Fatal(err)
	}
	out, err := Apply(t.Context(), n.Set, classes, n.metric, steps, testSeed, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(out.Labels) != out.Rows.Len() || len(out.Source) != len(out.Labels) {
		t.Fatalf("%s: %d rows, %d labels, %d sources", chain, out.Rows.Len(), len(out.Labels), len(out.Source))
	}
	return out
}

func sameRows(a, b Set) bool {
	return slices.Equal(a.Labels, b.Labels) && slices.Equal(a.Rows.Starts, b.Rows.Starts) &&
		slices.Equal(a.Rows.Cols, b.Rows.Cols) && slices.Equal(a.Rows.Values, b.Rows.Values)
}

func TestSelectionFollowsTheDefinitions(t *testing.T) {
	for name, n := range samples(300) {
		edited := naive{n.pick(n.edit(3)), n.metric}
		for chain, want := range map[string][]int32{
			"enn":                          n.edit(3),
			"enn:k=6":                      n.edit(6),
			"allknn:kmax=4":                n.edit(1, 2, 3, 4),
			"multiedit":                    n.multiedit(3, 2, testSeed),
			"multiedit:subsets=5,passes=3": n.multiedit(5, 3, testSeed),
			"ib2":                          n.condense(false),
			"cnn":                          n.condense(true),
			"enn,cnn":                      gather(edited.Source, edited.condense(true)),
		} {
			got := apply(t, n, chain, "")
			if !slices.Equal(got.Source, want) || !sameRows(got, n.pick(want)) {
				t.Errorf("%s on %s kept\n%v, want\n%v", chain, name, got.Source, want)
			}
		}
	}
}

func TestPrototypesFollowTheDefinitions(t *testing.T) {
	for name, n := range samples(250) {
		if name == "grid" { // the definition does not say which of equally distant pairs to take
			continue
		}
		for _, subsets := range []int{1, 9, 60, 200, 1000} {
			for _, method := range []Method{CJA, RSP1, RSP2} {
				step := Step{Method: method, Subsets: subsets}
				if !sameRows(apply(t, n, step.String(), ""), n.partition(method, subsets)) {
					t.Errorf("%s on %s differs from the definition", step, name)
				}
			}
		}
		if !sameRows(apply(t, n, "rsp3", ""), n.partition(RSP3, 0)) {
			t.Errorf("rsp3 on %s differs from the definition", name)
		}
	}
}

func TestCondensedSetClassifiesEveryRow(t *testing.T) {
	for name, n := range samples(600) {
		kept := apply(t, n, "cnn", "").Source
		for _, row := range findable(n.Rows, n.metric) {
			if !slices.Contains(kept, row) && n.vote(row, kept, 1) != n.Labels[row] {
				t.Errorf("%s: row %d is classified wrongly", name, row)
			}
		}
	}
}

func TestExtendContinuesThePass(t *testing.T) {
	for name, n := range samples(500) {
		kept, all := []int32{}, upTo(500)
		for part := range slices.Chunk(all, 170) {
			added, err := Extend(t.Context(), n.pick(kept), n.pick(part), n.metric)
			if err != nil {
				t.Fatal(err)
			}
			kept = append(kept, gather(part, added)...)
		}
		if want := n.condense(false); !slices.Equal(kept, want) {
			t.Errorf("%s: kept %v, want %v", name, kept, want)
		}
	}
}

func TestPartitionsIgnoreRowOrder(t *testing.T) {
	for name, n := range samples(300) {
		order := upTo(300)
		slices.Reverse(order)
		for _, method := range []Method{CJA, RSP1, RSP2, RSP3} {
			if !sameRows(apply(t, n, string(method), ""), apply(t, naive{n.pick(order), n.metric}, string(method), "")) {
				t.Errorf("%s on %s depends on the order of the rows", method, name)
			}
		}
	}
}

func TestSizeIsAShareOfTheWholeChain(t *testing.T) {
	n := samples(400)["points"]
	for _, method := range []Method{CJA, RSP1, RSP2, Centroids} {
		for _, keep := range []string{"10%", "40"} {
			if got := apply(t, n, "enn,"+string(method), keep).Rows.Len(); got > 40 || got <= 40-classes {
				t.Errorf("%s to %s of 400 gave %d rows", method, keep, got)
			}
		}
	}
}

func TestPrototypeNamesTheNearestRowOfItsClass(t *testing.T) {
	for name, n := range samples(200) {
		for _, chain := range []string{"enn,rsp3", "cja", "centroids", "centroids,cnn"} {
			out := apply(t, n, chain, "")
			both := naive{n.pick(upTo(200)), n.metric}
			for i, source := range out.Source {
				both.Rows.Append(out.Rows.Row(i))
				prototype := int32(200 + i)
				for row, label := range n.Labels {
					if n.Labels[source] != out.Labels[i] || label == out.Labels[i] && both.far(prototype, int32(row)) < both.far(prototype, source) {
						t.Fatalf("%s on %s: row %d is not the nearest to prototype %d", chain, name, source, i)
					}
				}
			}
		}
	}
}

func TestDegenerateSets(t *testing.T) {
	build := func(n, labels int, col func(row int) int) Set {
		set := Set{Rows: &vector.Sparse{Width: n + 1}}
		for i := range n {
			if col != nil {
				set.Rows.Add(uint32(col(i)), 1)
			}
			set.Rows.EndRow()
			set.Labels = append(set.Labels, int32(i%labels))
		}
		return set
	}
	const n = 600
	for name, set := range map[string]Set{
		"equal":     build(n, 2, func(int) int { return 0 }),
		"apart":     build(n, 2, func(row int) int { return row }),
		"one class": build(n, 1, func(row int) int { return row % 7 }),
		"empty":     build(n, 2, nil),
		"one row":   build(1, 1, func(int) int { return 0 }),
		"no rows":   build(0, 1, nil),
	} {
		for _, metric := range []knn.Metric{knn.Cosine, knn.Euclidean} {
			for _, method := range Methods() {
				out := apply(t, naive{set, metric}, string(method), "")
				what := fmt.Sprintf("%s on %s, %s", method, name, metric)
				if slices.ContainsFunc(out.Rows.Values, func(v float32) bool { return !(v > 0 && v <= 1) }) {
					t.Errorf("%s: values %v", what, out.Rows.Values)
				}
				if out.Rows.Len() > set.Rows.Len() || out.Rows.Len() == 0 && name == "one class" {
					t.Errorf("%s: %d rows", what, out.Rows.Len())
				}
				if name == "apart" && metric == knn.Cosine && method.Edits() && out.Rows.Len() != n {
					t.Errorf("%s dropped a row that has no neighbour", what)
				}
			}
		}
	}
}

func TestThreadsDoNotChangeTheResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, n := range samples(700) {
		for _, method := range Methods() {
			runtime.GOMAXPROCS(1)
			one := apply(t, n, string(method), "")
			runtime.GOMAXPROCS(5)
			if !reflect.DeepEqual(one, apply(t, n, string(method), "")) {
				t.Errorf("%s on %s depends on the thread count", method, name)
			}
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, n := range samples(300) {
		for _, method := range Methods() {
			if _, err := Apply(ctx, n.Set, classes, n.metric, []Step{{Method: method}}, 0, nil); !errors.Is(err, context.Canceled) {
				t.Errorf("%s on %s: %v", method, name, err)
			}
		}
	}
}

func TestPartitioningTellsItsProgress(t *testing.T) {
	for metric, set := range map[knn.Metric]Set{knn.Cosine: texts(600, 1, true), knn.Euclidean: points(600, 1, false)} {
		var done atomic.Int64
		_, err := Apply(t.Context(), set, classes, metric, []Step{{Method: RSP3}}, 0, func(string, int) func() { return func() { done.Add(1) } })
		if err != nil || done.Load() < meterSteps/2 || done.Load() > meterSteps {
			t.Errorf("%s: %d of %d steps, and %v", metric, done.Load(), meterSteps, err)
		}
	}
}
