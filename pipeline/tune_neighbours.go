package pipeline

import (
	"cmp"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/knn/reduce"
	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/tune"
)

// voteGrid is every way to count the neighbours that one search finds.
type voteGrid struct {
	votes    []knn.Rule // their Balance is unset
	ks       []int
	balances []float64
}

func (t *tuner) tuneNeighbours(given Settings) (*heldOut, error) {
	grid := voteGrid{t.votes(given), t.ks(given), t.balances(given)}
	return t.bestSpace(given, func(s Settings, rival *heldOut) (*heldOut, error) { return t.tryNeighbours(s, grid, rival) }).winner()
}

func (t *tuner) ks(given Settings) []int {
	o := t.data.options
	switch {
	case given.K != 0:
		return []int{given.K}
	case len(o.Ks) > 0:
		return slices.Compact(slices.Sorted(slices.Values(o.Ks)))
	}
	// Near the number of rows the curve is flat noise, on which an early stop would end.
	rows := len(t.folds[0].Train)
	return tune.Ladder(min(cmp.Or(o.MaxK, min(defaultMaxK, rows/4+1)), rows))
}

func (t *tuner) votes(given Settings) []knn.Rule {
	switch vote := t.data.complete(given).Vote; {
	case vote == knn.Similarity && given.Power == 0:
		return []knn.Rule{{Vote: vote, Power: 1}, {Vote: vote, Power: 2}, {Vote: vote, Power: 4}}
	case vote == knn.Similarity || given.Vote != "":
		return []knn.Rule{{Vote: vote, Power: given.Power}}
	}
	return []knn.Rule{{Vote: knn.Inverse}, {Vote: knn.Uniform}, {Vote: knn.Reverse}, {Vote: knn.Centroid}}
}

func (t *tuner) balances(given Settings) []float64 {
	if given.Balance != nil {
		return []float64{*given.Balance}
	}
	// Among classes of about one size, balancing would only fit noise.
	const aboutEqual = 1.05
	sizes := classSizes(pick(t.data.rows.Labels, t.folds[0].Train), len(t.data.classes))
	if t.steps == nil && float64(slices.Max(sizes)) <= aboutEqual*float64(slices.Min(sizes)+1) {
		return []float64{0}
	}
	return []float64{0, 0.25, 0.5, 0.75, 1}
}

// tryNeighbours searches each fold once, at the largest k, which serves the whole grid.
func (t *tuner) tryNeighbours(s Settings, grid voteGrid, rival *heldOut) (*heldOut, error) {
	cases, perVote := len(t.truth), len(grid.ks)*len(grid.balances)
	h := &heldOut{found: make([][]knn.Neighbour, cases), tallies: make([]*knn.Tally, len(t.folds))}
	winners := make([]int32, len(grid.votes)*perVote*cases) // by vote, k, balance and case
	metric := s.searchMetric()
	var err error
	h.facts, err = t.eachFold(s, t.keepsUpWith(rival, winners), func(fold int, train reduce.Set, held *batch) (err error) {
		if t.steps != nil {
			if train, err = reduce.Apply(t.ctx, train, len(t.data.classes), metric, t.steps, t.data.options.Seed); err != nil {
				return err
			}
		}
		sizes := classSizes(train.Labels, len(t.data.classes))
		h.tallies[fold] = knn.NewTally(train.Labels, sizes)
		k := max(min(slices.Max(grid.ks), len(train.Labels)), 1)
		kept := make([]knn.Neighbour, held.Vectors.Len()*k)
		return knn.NewIndex(train.Rows, metric).Search(t.ctx, &held.Vectors, k, func() func(int, []knn.Neighbour) {
			tally, swept := knn.NewTally(train.Labels, sizes), make([]int32, perVote)
			return func(query int, found []knn.Neighbour) {
				i := t.starts[fold] + query
				h.found[i] = append(kept[query*k:query*k], found...)
				for v, rule := range grid.votes {
					tally.Sweep(rule.Vote, rule.Power, metric, found, grid.ks, grid.balances, swept)
					for cell, class := range swept {
						if held.Known[query] == 0 {
							class = metrics.None
						}
						winners[(v*perVote+cell)*cases+i] = class
					}
				}
			}
		})
	})
	if err != nil {
		return nil, err
	}
	t.chooseVote(h, s, grid, winners)
	return h, nil
}

// keepsUpWith asks whether any cell of the grid matches the rival on the first
// cases. Having the pick of all cells is the margin that a challenger gets.
func (t *tuner) keepsUpWith(rival *heldOut, winners []int32) func(cases int) bool {
	if rival == nil {
		return nil
	}
	return func(cases int) bool {
		toMatch := t.score(rival.predicted[:cases])
		for predicted := range slices.Chunk(winners, len(t.truth)) {
			if t.score(predicted[:cases]) >= toMatch {
				return true
			}
		}
		return false
	}
}

// chooseVote walks down k for each vote and balance, and keeps the best curve.
func (t *tuner) chooseVote(h *heldOut, s Settings, grid voteGrid, winners []int32) {
	cases := len(t.truth)
	for v, rule := range grid.votes {
		for b, balance := range grid.balances {
			predicted := func(k int) []int32 { return winners[((v*len(grid.ks)+k)*len(grid.balances)+b)*cases:][:cases] }
			curve, best := t.data.options.Search.Walk(grid.ks, func(k int) float64 { return t.score(predicted(k)) })
			if h.curve != nil && (best.Score < h.Score || best.Score == h.Score && best.K >= h.K) {
				continue
			}
			s.Vote, s.Power, s.Balance, s.K = rule.Vote, rule.Power, &balance, best.K
			h.Trial, h.curve, h.predicted = Trial{s, best.Score}, nil, predicted(slices.Index(grid.ks, best.K))
			for _, point := range curve {
				s.K = point.K
				h.curve = append(h.curve, Trial{s, point.Score})
			}
		}
	}
}
