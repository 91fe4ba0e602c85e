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

// centroids runs k-means inside each class. On text it then trains the means
// against the other classes, and cuts them to their heaviest terms.
func (r reducer) centroids(ctx context.Context, set Set, step Step) (Set, error) {
	set = set.pick(findable(set.Rows, r.metric))
	if len(set.Labels) == 0 {
		return set, nil
	}
	size, terms := min(step.Keep.Of(r.rows), len(set.Labels)), 0
	if r.metric != knn.Euclidean && !hasNegative(set.Rows) {
		terms = cmp.Or(step.Terms, defaultTerms(set.Rows, float64(size)/float64(r.rows)))
	}
	classes := byClass(upTo(len(set.Labels)), set.Labels)
	budgets, seed := share(size, classes), r.random.Uint64()
	byLabel := make([][][]int32, len(classes))
	err := parallel.Each(ctx, len(classes), func(i int) (err error) {
		rows := narrow(set.Rows, classes[i])
		byLabel[i], err = r.cluster(ctx, rows, distinctRows(rows, budgets[i], seed), terms, cmp.Or(step.Passes, 3))
		for j, places := range byLabel[i] {
			byLabel[i][j] = gather(classes[i], places)
		}
		return err
	})
	if err != nil {
		return Set{}, err
	}
	clusters := slices.Concat(byLabel...)
	out := Set{Labels: make([]int32, len(clusters))}
	for i, members := range clusters {
		out.Labels[i] = set.Labels[members[0]]
	}
	if terms == 0 {
		out.Rows, err = r.means(ctx, set.Rows, clusters, 0)
	} else {
		out.Rows, err = r.sharpen(ctx, set, clusters, out.Labels, terms)
	}
	return out, err
}

// defaultTerms lets the mean of more rows be longer. A tenth of the rows gets
// at most 24% of the postings.
func defaultTerms(rows *vector.Sparse, keptShare float64) int {
	meanLength := float64(len(rows.Cols)) / float64(rows.Len())
	return int(max(0.76*meanLength/math.Sqrt(keptShare), math.Ceil(meanLength)))
}

// share gives each class one prototype, and the rest of total by its size.
func share(total int, classes [][]int32) []int {
	spare := 0
	for _, class := range classes {
		spare += len(class) - 1
	}
	left := max(total-len(classes), 0)
	budgets := make([]int, len(classes))
	for i, class := range classes {
		extra := left * (len(class) - 1) / max(spare, 1)
		budgets[i], left, spare = 1+extra, left-extra, spare-(len(class)-1)
	}
	return budgets
}

// distinctRows draws up to n rows, no two of them equal.
func distinctRows(rows *vector.Sparse, n int, seed uint64) *vector.Sparse {
	keys, order := contentKeys(rows, seed), upTo(rows.Len())
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
	order = slices.CompactFunc(order, func(a, b int32) bool { return keys[a] == keys[b] })
	return rows.Select(order[:min(n, len(order))])
}

// cluster is k-means from the given means. It gives the rows of each cluster that has any.
func (r reducer) cluster(ctx context.Context, rows, means *vector.Sparse, terms, passes int) ([][]int32, error) {
	home := make([]int32, rows.Len())
	for row := range home {
		home[row] = int32(row % means.Len()) // where it stays if it shares no term with a mean
	}
	for pass := 1; ; pass++ {
		before := slices.Clone(home)
		err := nearest(ctx, means, rows, r.metric, func(row int, n knn.Neighbour) { home[row] = n.Row })
		clusters := byClass(upTo(len(home)), home)
		if err != nil || pass == passes || pass > 1 && slices.Equal(before, home) {
			return clusters, err
		}
		if means, err = r.means(ctx, rows, clusters, terms); err != nil {
			return nil, err
		}
		for i, members := range clusters {
			for _, row := range members {
				home[row] = int32(i)
			}
		}
	}
}
