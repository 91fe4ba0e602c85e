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

// adder is one goroutine's scratch memory for summing rows. A row that it
// gives ends the sum, and is valid until the next.
type adder struct {
	sums   []float64 // by column; all 0 between sums
	cols   []uint32
	ranked []uint64
	out    vector.Sparse
}

func newAdder(width int) *adder { return &adder{sums: make([]float64, width)} }

func (a *adder) add(row vector.Row, times float64) {
	for i, col := range row.Cols {
		if a.sums[col] == 0 {
			a.cols = append(a.cols, col) // twice, if the sum passes through 0
		}
		a.sums[col] += float64(times * float64(row.Values[i]))
	}
}

func (a *adder) over(divisor float64) vector.Row {
	slices.Sort(a.cols)
	a.out.Reset()
	for _, col := range a.cols {
		a.out.Add(col, float32(a.sums[col]/divisor))
		a.sums[col] = 0
	}
	a.out.EndRow()
	a.cols = a.cols[:0]
	return a.out.Row(0)
}

// heaviest gives the largest of the positive sums, a tie going to the lower column.
func (a *adder) heaviest(terms int) vector.Row {
	ranked, floor := a.ranked[:0], uint64(math.MaxUint32)
	trim := func() {
		slices.Sort(ranked)
		ranked = slices.Delete(ranked, 0, max(len(ranked)-terms, 0))
	}
	for _, col := range a.cols {
		// Floats that are not negative order as their bits.
		if key := uint64(math.Float32bits(float32(max(a.sums[col], 0))))<<32 | uint64(^col); key > floor {
			if ranked = append(ranked, key); len(ranked) == 2*terms {
				trim()
				floor = ranked[0]
			}
		}
		a.sums[col] = 0
	}
	if len(ranked) > terms {
		trim()
	}
	a.cols, a.ranked = a.cols[:0], ranked
	for _, key := range ranked {
		col := ^uint32(key)
		a.cols, a.sums[col] = append(a.cols, col), float64(math.Float32frombits(uint32(key>>32)))
	}
	return a.over(1)
}

func (a *adder) addAll(m *vector.Sparse, rows []int32) {
	for _, row := range rows {
		a.add(m.Row(int(row)), 1)
	}
}

func unit(row vector.Row) vector.Row {
	row.Normalize()
	return row
}

// addUp makes a matrix of n sums, on all cores.
func addUp(ctx context.Context, n, width int, sum func(a *adder, i int) vector.Row) (*vector.Sparse, error) {
	const grain = 64
	parts := make([]vector.Sparse, (n+grain-1)/grain)
	err := parallel.Ranges(ctx, n, grain, func() func(lo, hi int) {
		a := newAdder(width)
		return func(lo, hi int) {
			for i := lo; i < hi; i++ {
				parts[lo/grain].Append(sum(a, i))
			}
		}
	})
	size := 0
	for _, part := range parts {
		size += len(part.Cols)
	}
	out := &vector.Sparse{Width: width, Cols: make([]uint32, 0, size), Values: make([]float32, 0, size)}
	for _, part := range parts {
		for i := range part.Len() {
			out.Append(part.Row(i))
		}
	}
	return out, err
}

// means gives each group's mean, of length 1 unless the metric is Euclidean.
// If terms is not 0 each keeps only that many of its heaviest.
func (r reducer) means(ctx context.Context, rows *vector.Sparse, groups [][]int32, terms int) (*vector.Sparse, error) {
	return addUp(ctx, len(groups), rows.Width, func(a *adder, i int) vector.Row {
		a.addAll(rows, groups[i])
		if terms > 0 {
			return unit(a.heaviest(terms))
		}
		mean := a.over(float64(len(groups[i])))
		if r.metric == knn.Euclidean {
			return mean
		}
		return unit(mean)
	})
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
		both = narrow(both, places)
		return nearest(ctx, both.Select(places[:len(rows)]), both.Select(places[len(rows):]), r.metric, func(j int, n knn.Neighbour) {
			source[group[j]] = rows[n.Row]
		})
	})
}
