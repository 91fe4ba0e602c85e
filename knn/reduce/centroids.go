package reduce

import (
	"cmp"
	"context"
	"slices"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

// centroids runs k-means inside each class.
func (r reducer) centroids(ctx context.Context, set Set, step Step) (Set, error) {
	classes := byClass(findable(set.Rows, r.metric), set.Labels)
	budgets := share(step.Keep.of(r.rows), classes)
	terms := 0
	if r.metric != knn.Euclidean {
		terms = cmp.Or(step.Terms, max(int(2.4*float64(len(set.Rows.Cols))/float64(max(set.Rows.Len(), 1))), 1))
	}
	means := make([]*vector.Sparse, len(classes))
	err := parallel.Each(ctx, len(classes), func(i int) (err error) {
		rows, columns := narrow(set.Rows, classes[i])
		if means[i], err = r.cluster(ctx, rows, budgets[i], terms, cmp.Or(step.Passes, 5)); err == nil {
			for j, col := range means[i].Cols {
				means[i].Cols[j] = columns[col]
			}
		}
		return err
	})
	if err != nil {
		return Set{}, err
	}
	out := Set{Rows: &vector.Sparse{Width: set.Rows.Width}}
	for i, class := range classes {
		for j := range means[i].Len() {
			out.Rows.Append(means[i].Row(j))
			out.Labels = append(out.Labels, set.Labels[class[0]])
		}
	}
	return out, nil
}

// share gives each class one prototype, and the rest of total by its size.
func share(total int, classes [][]int32) []int {
	spare := 0
	for _, class := range classes {
		spare += len(class) - 1
	}
	left := min(max(total-len(classes), 0), spare)
	budgets := make([]int, len(classes))
	for i, class := range classes {
		extra := left * (len(class) - 1) / max(spare, 1)
		budgets[i], left, spare = 1+extra, left-extra, spare-(len(class)-1)
	}
	return budgets
}

func (r reducer) cluster(ctx context.Context, rows *vector.Sparse, k, terms, passes int) (*vector.Sparse, error) {
	home := make([]int32, rows.Len())
	for i := range home {
		home[i] = int32(i % k)
	}
	means, adder := rows.Select(upTo(k)), newAdder(rows.Width)
	for range passes {
		before := slices.Clone(home)
		if err := nearest(ctx, means, rows, r.metric, func(row int, n knn.Neighbour) { home[row] = n.Row }); err != nil {
			return nil, err
		}
		means = &vector.Sparse{Width: rows.Width}
		for _, members := range byClass(upTo(len(home)), home) {
			for _, row := range members {
				home[row] = int32(means.Len())
			}
			means.Append(adder.mean(rows, members, r.metric, terms))
		}
		if slices.Equal(before, home) {
			break
		}
	}
	return means, nil
}
