package classifier

import (
	"context"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/feature"
	"example.com/kith/pipeline/internal/settings"
)

// Sweeper is an Estimator for which one search serves a whole Grid of settings.
type Sweeper interface {
	// Sweep finds the neighbours of each held-out row among x, and leaves them in into.
	// It calls each, on any core, with the class that wins under each cell of the grid.
	Sweep(ctx context.Context, x *feature.Batch, y dataset.Targets, held *feature.Batch, grid Grid, into []Scores, each func(row int, winners []int32)) error
	// Rescore makes of what Sweep left the scores that its own Scorer would give.
	Rescore(y dataset.Targets, scores []Scores)
}

// Grid is the ways to count the neighbours that one search finds.
type Grid struct {
	Rules    []knn.Rule // their Balance is unset
	Ks       []int      // ascending
	Balances []float64
}

// Cell numbers the cells of the grid.
func (g Grid) Cell(rule, k, balance int) int { return (rule*len(g.Ks)+k)*len(g.Balances) + balance }

// K is the k of a cell.
func (g Grid) K(cell int) int { return g.Ks[cell/len(g.Balances)%len(g.Ks)] }

// Len counts the cells.
func (g Grid) Len() int { return g.Cell(len(g.Rules), 0, 0) }

// openGrid leaves Ks and Balances, unless they are given, for tuning to choose by the rows.
func openGrid(given settings.Settings, vote knn.Vote, powers []int) Grid {
	var g Grid
	switch {
	case vote == knn.Similarity && given.Power == 0:
		for _, power := range powers {
			g.Rules = append(g.Rules, knn.Rule{Vote: vote, Power: power})
		}
	case vote == knn.Similarity || given.Vote != "":
		g.Rules = []knn.Rule{{Vote: vote, Power: given.Power}}
	default:
		g.Rules = []knn.Rule{{Vote: knn.Inverse}, {Vote: knn.Uniform}, {Vote: knn.Reverse}, {Vote: knn.Centroid}}
	}
	if given.K != 0 {
		g.Ks = []int{given.K}
	}
	if given.Balance != nil {
		g.Balances = []float64{*given.Balance}
	}
	return g
}

// Sweep implements Sweeper.
func (e KNN) Sweep(ctx context.Context, x *feature.Batch, y dataset.Targets, held *feature.Batch, grid Grid, into []Scores, each func(int, []int32)) error {
	k := max(min(slices.Max(grid.Ks), x.Len()), 1)
	kept := make([]knn.Neighbour, held.Len()*k)
	start := func() func(int, []knn.Neighbour) {
		tally, winners := knn.NewTally(y.Labels, y.Sizes), make([]int32, grid.Len())
		return func(row int, found []knn.Neighbour) {
			into[row].Neighbours = append(kept[row*k:row*k], found...)
			tally.Sweep(grid.Rules, e.Metric, found, grid.Ks, grid.Balances, winners)
			each(row, winners)
		}
	}
	if x.Dense.Width > 0 {
		return e.fusedIndex(x).Search(ctx, &held.Vectors, &held.Dense, k, start)
	}
	return knn.NewIndex(&x.Vectors, e.Metric).Search(ctx, &held.Vectors, k, start)
}

// Rescore implements Sweeper.
func (e KNN) Rescore(y dataset.Targets, scores []Scores) {
	tally := knn.NewTally(y.Labels, y.Sizes)
	for i := range scores {
		s := &scores[i]
		s.Neighbours = s.Neighbours[:min(e.K, len(s.Neighbours))]
		e.vote(tally, s)
	}
}
