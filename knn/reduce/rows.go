package reduce

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

func upTo(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

func gather[T any](values []T, rows []int32) []T {
	out := make([]T, len(rows))
	for i, row := range rows {
		out[i] = values[row]
	}
	return out
}

// without gives the rows whose mark is not set.
func without(rows []int32, marks []bool) []int32 {
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return marks[row] })
}

// findable lists the rows that can be a neighbour: an empty one is similar to nothing.
func findable(rows *vector.Sparse, metric knn.Metric) []int32 {
	return slices.DeleteFunc(upTo(rows.Len()), func(row int32) bool {
		return metric != knn.Euclidean && len(rows.Row(int(row)).Cols) == 0
	})
}

// narrow copies some rows without the columns that none of them has, so that
// work on a few rows does not pay for the whole vocabulary. Columns keep their
// order, and so sums keep their bits.
func narrow(m *vector.Sparse, rows []int32) *vector.Sparse {
	out := m.Select(rows)
	used := make([]uint64, (m.Width+63)/64)
	for _, col := range out.Cols {
		used[col/64] |= 1 << (col % 64)
	}
	out.Width = 0
	before := make([]uint32, len(used))
	for i, word := range used {
		before[i] = uint32(out.Width)
		out.Width += bits.OnesCount64(word)
	}
	for i, col := range out.Cols {
		out.Cols[i] = before[col/64] + uint32(bits.OnesCount64(used[col/64]&(1<<(col%64)-1)))
	}
	return out
}

// nearest calls each, on all cores, for every query that has a neighbour among rows.
func nearest(ctx context.Context, rows, queries *vector.Sparse, metric knn.Metric, each func(query int, n knn.Neighbour)) error {
	if rows.Len() == 0 || queries.Len() == 0 {
		return ctx.Err()
	}
	return knn.NewIndex(rows, metric).Search(ctx, queries, 1, func() func(int, []knn.Neighbour) {
		return func(query int, found []knn.Neighbour) {
			if len(found) > 0 {
				each(query, found[0])
			}
		}
	})
}

func hasNegative(rows *vector.Sparse) bool {
	return slices.ContainsFunc(rows.Values, func(v float32) bool { return v < 0 })
}

// contentKeys hashes each row.
func contentKeys(rows *vector.Sparse, seed uint64) []uint64 {
	keys := slices.Repeat([]uint64{seed}, rows.Len())
	for i := range keys {
		row := rows.Row(i)
		for j, col := range row.Cols {
			keys[i] = scramble(keys[i] + uint64(col)<<32 + uint64(math.Float32bits(row.Values[j])))
		}
	}
	return keys
}

// scramble is the finalizer of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
