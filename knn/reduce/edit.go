package reduce

import (
	"cmp"
	"context"
	"slices"

	"example.com/kith/knn"
)

// edit is enn and allknn. A row without neighbours loses no vote, and stays.
func (r reducer) edit(ctx context.Context, set Set, step Step) ([]int32, error) {
	k := cmp.Or(step.K, 3)
	ks := []int{k}
	for step.Method == AllKNN && ks[0] > 1 {
		ks = slices.Insert(ks, 0, ks[0]-1)
	}
	dropped := make([]bool, set.Rows.Len())
	sizes, noBalance := make([]int, r.classes), []float64{0}
	err := knn.NewIndex(set.Rows, r.metric).Search(ctx, set.Rows, k+1, func() func(int, []knn.Neighbour) {
		tally, winners := knn.NewTally(set.Labels, sizes), make([]int32, len(ks))
		var others []knn.Neighbour
		return func(row int, found []knn.Neighbour) {
			others = slices.DeleteFunc(append(others[:0], found...), func(n knn.Neighbour) bool { return int(n.Row) == row })
			if len(others) > 0 {
				tally.Sweep(knn.Uniform, 0, r.metric, others, ks, noBalance, winners)
				dropped[row] = slices.ContainsFunc(winners, func(class int32) bool { return class != set.Labels[row] })
			}
		}
	})
	return without(upTo(len(dropped)), dropped), err
}

func (r reducer) multiedit(ctx context.Context, set Set, step Step) ([]int32, error) {
	kept, dropped := upTo(set.Rows.Len()), make([]bool, set.Rows.Len())
	for quiet := 0; quiet < cmp.Or(step.Passes, 2); quiet++ {
		subsets := r.deal(kept, cmp.Or(step.Subsets, 3))
		for i, subset := range subsets {
			judges := subsets[(i+1)%len(subsets)]
			err := r.markWrong(ctx, set, judges, subset, dropped)
			if err != nil {
				return nil, err
			}
		}
		if left := without(kept, dropped); len(left) < len(kept) {
			kept, quiet = left, -1
		}
	}
	return kept, nil
}

// markWrong marks the rows whose nearest judge has another label.
func (r reducer) markWrong(ctx context.Context, set Set, judges, rows []int32, wrong []bool) error {
	return nearest(ctx, set.Rows.Select(judges), set.Rows.Select(rows), r.metric, func(i int, n knn.Neighbour) {
		wrong[rows[i]] = set.Labels[judges[n.Row]] != set.Labels[rows[i]]
	})
}

// deal makes n random subsets of even size, each in ascending order.
func (r reducer) deal(rows []int32, n int) [][]int32 {
	subsets := make([][]int32, n)
	for i, place := range r.random.Perm(len(rows)) {
		subsets[place%n] = append(subsets[place%n], rows[i])
	}
	return subsets
}
