package reduce

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

// adder is one goroutine's scratch memory for summing rows.
type adder struct {
	sums []float64 // by column; all 0 between sums
	cols []uint32
	out  vector.Sparse
}

func newAdder(width int) *adder { return &adder{sums: make([]float64, width)} }

func (a *adder) add(row vector.Row, times float64) {
	for i, col := range row.Cols {
		if a.sums[col] == 0 {
			a.cols = append(a.cols, col)
		}
		a.sums[col] += float64(times * float64(row.Values[i]))
	}
}

// mean has length 1 unless the metric is Euclidean, and is valid until the next call.
// If terms is not 0 it keeps only that many of its heaviest.
func (a *adder) mean(m *vector.Sparse, rows []int32, metric knn.Metric, terms int) vector.Row {
	for _, row := range rows {
		a.add(m.Row(int(row)), 1)
	}
	mean := a.take(float64(len(rows)), terms)
	if metric != knn.Euclidean {
		mean.Normalize()
	}
	return mean
}

// take gives the sum over divisor, and starts a new sum.
func (a *adder) take(divisor float64, terms int) vector.Row {
	slices.Sort(a.cols)
	a.cols = slices.Compact(a.cols) // a sum that passed through 0 is listed twice
	kept := a.cols
	if terms > 0 && len(kept) > terms {
		kept = slices.Clone(kept)
		slices.SortFunc(kept, func(x, y uint32) int {
			return cmp.Or(cmp.Compare(math.Abs(a.sums[y]), math.Abs(a.sums[x])), cmp.Compare(x, y))
		})
		kept = kept[:terms]
		slices.Sort(kept)
	}
	a.out.Reset()
	for _, col := range kept {
		a.out.Add(col, float32(a.sums[col]/divisor))
	}
	a.out.EndRow()
	for _, col := range a.cols {
		a.sums[col] = 0
	}
	a.cols = a.cols[:0]
	return a.out.Row(0)
}

// byClass groups rows by label, the lowest label first. Rows keep their order.
func byClass(rows, labels []int32) [][]int32 {
	rows = slices.Clone(rows)
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Or(cmp.Compare(labels[a], labels[b]), cmp.Compare(a, b)) })
	var groups [][]int32
	for start, i := 0, 1; i <= len(rows); i++ {
		if i == len(rows) || labels[rows[i]] != labels[rows[start]] {
			groups, start = append(groups, rows[start:i]), i
		}
	}
	return groups
}

// nearestRows finds for each prototype the nearest real row of its class.
func (r reducer) nearestRows(ctx context.Context, prototypes, input Set) ([]int32, error) {
	members := make([][]int32, r.classes)
	for row, label := range input.Labels {
		members[label] = append(members[label], int32(row))
	}
	source := make([]int32, len(prototypes.Labels))
	groups := byClass(upTo(len(source)), prototypes.Labels)
	return source, parallel.Each(ctx, len(groups), func(i int) error {
		group, rows := groups[i], members[prototypes.Labels[groups[i][0]]]
		both := input.Rows.Select(rows)
		for _, prototype := range group {
			both.Append(prototypes.Rows.Row(int(prototype)))
			source[prototype] = rows[0] // for one that shares no term with its class
		}
		places := upTo(both.Len())
		both, _ = narrow(both, places)
		return nearest(ctx, both.Select(places[:len(rows)]), both.Select(places[len(rows):]), r.metric, func(j int, n knn.Neighbour) {
			source[group[j]] = rows[n.Row]
		})
	})
}
