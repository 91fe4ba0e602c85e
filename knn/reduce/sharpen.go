package reduce

import (
	"context"
	"math"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

const (
	sharpenRounds = 4
	sharpenVoters = 16
	// A prototype remembers this many times its final terms, so that a light one can still rise.
	spareTerms = 2
	// Weaker pulls would cost more time than they add.
	faintestPull = 0.01
)

// pull is how much of a row is added to a prototype.
type pull struct {
	row, prototype int32
	weight         float32
}

// sharpen makes a prototype of each cluster of non-negative unit rows. It starts
// from the cluster's sum, and learns as learning vector quantization does: the
// prototypes near a row vote on it, and as far as the vote is wrong, those of the
// row's class move toward it and the others away.
func (r reducer) sharpen(ctx context.Context, set Set, clusters [][]int32, labels []int32, terms int) (*vector.Sparse, error) {
	home := make([]int32, len(set.Labels))
	sums, err := addUp(ctx, len(clusters), set.Rows.Width, func(a *adder, i int) vector.Row {
		a.addAll(set.Rows, clusters[i])
		for _, row := range clusters[i] {
			home[row] = int32(i)
		}
		return a.heaviest(spareTerms * terms)
	})
	for round := 0; err == nil; round++ {
		var prototypes *vector.Sparse
		prototypes, err = addUp(ctx, len(clusters), sums.Width, func(a *adder, i int) vector.Row {
			a.add(sums.Row(i), 1)
			return unit(a.heaviest(terms))
		})
		if err != nil || round == sharpenRounds {
			return prototypes, err
		}
		var pulls [][]pull
		if pulls, err = r.pulls(ctx, set, Set{Rows: prototypes, Labels: labels}, home); err != nil {
			break
		}
		before := sums
		sums, err = addUp(ctx, len(clusters), sums.Width, func(a *adder, i int) vector.Row {
			a.add(before.Row(i), 1)
			for _, p := range pulls[i] {
				a.add(set.Rows.Row(int(p.row)), float64(p.weight))
			}
			if moved := a.heaviest(spareTerms * terms); len(moved.Cols) > 0 {
				return moved
			}
			return before.Row(i)
		})
	}
	return nil, err
}

// pulls lists for each prototype the rows that move it, in order. A row's own
// prototype has no vote on it: that one knows its rare terms, as none will a new text's.
func (r reducer) pulls(ctx context.Context, set, prototypes Set, home []int32) ([][]pull, error) {
	balance := make([]float64, r.classes)
	for _, label := range prototypes.Labels {
		balance[label]++
	}
	for class, size := range balance {
		balance[class] = math.Sqrt(float64(len(prototypes.Labels)) / float64(r.classes) / max(size, 1))
	}
	byRow := make([][]pull, len(home))
	err := knn.NewIndex(prototypes.Rows, r.metric).Search(ctx, set.Rows, sharpenVoters, func() func(int, []knn.Neighbour) {
		var votes [sharpenVoters]float64
		var pulls []pull
		return func(row int, found []knn.Neighbour) {
			label, all, right := set.Labels[row], 0.0, 0.0
			for i, n := range found {
				votes[i] = 0
				if n.Row != home[row] {
					votes[i] = float64(n.Score * n.Score * n.Score * balance[prototypes.Labels[n.Row]])
				}
				all += votes[i]
				if prototypes.Labels[n.Row] == label {
					right += votes[i]
				}
			}
			if right == 0 {
				return
			}
			pulls = pulls[:0]
			for i, n := range found {
				weight := -votes[i] / all
				if prototypes.Labels[n.Row] == label {
					weight += votes[i] / right
				}
				if weight *= (1 - right/all) * balance[label]; math.Abs(weight) > faintestPull {
					pulls = append(pulls, pull{int32(row), n.Row, float32(weight)})
				}
			}
			byRow[row] = slices.Clone(pulls)
		}
	})
	byPrototype := make([][]pull, len(prototypes.Labels))
	for _, pulls := range byRow {
		for _, p := range pulls {
			byPrototype[p.prototype] = append(byPrototype[p.prototype], p)
		}
	}
	return byPrototype, err
}
