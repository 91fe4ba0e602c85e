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
				tally.Sweep([]knn.Rule{{Vote: knn.Uniform}}, r.metric, others, ks, noBalance, winners)
				dropped[row] = slices.ContainsFunc(winners, func(class int32) bool { return class != set.Labels[row] })
			}
		}
	})
	return without(upTo(len(dropped)), dropped), err
}
