package selection

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/kith/internal/parallel"
	"example.com/kith/pipeline/internal/settings"
)

// wary times the price is about what luck adds to a score on the first folds.
const wary = 4

// race sweeps the candidates, and dismisses those that trail the best after the first folds.
// The one that leads there goes first, so that usually no other needs all the folds.
func (s *search) race(ctx context.Context, candidates []settings.Settings) error {
	checks := s.checks()
	entrants, leads := make([]*entrant, len(candidates)), map[*entrant]float64{}
	for i, candidate := range candidates {
		entrants[i] = s.newEntrant(candidate)
	}
	first := len(s.Folds)
	if len(checks) > 0 {
		first = checks[0]
	}
	if err := s.start(ctx, entrants, first); err != nil {
		return err
	}
	s.setPrice(entrants[0].cells[s.grid.Cell(0, len(s.grid.Ks)/2, 0)].score)
	if len(checks) > 0 {
		for _, e := range entrants {
			leads[e] = e.mostMerit(wary * s.price) // a costly leader is the dearest mistake
		}
		slices.SortStableFunc(entrants, func(a, b *entrant) int { return cmp.Compare(leads[b], leads[a]) })
	}
	for _, e := range entrants {
		if err := s.finish(ctx, e, checks); err != nil {
			return err
		}
	}
	return nil
}

// start sweeps the first folds. Few rows take several entrants to fill the cores; with many, that would only take memory.
func (s *search) start(ctx context.Context, entrants []*entrant, folds int) error {
	const manyRows = 50_000
	atOnce := len(entrants)
	if s.Rows > manyRows {
		atOnce = 1
	}
	for group := range slices.Chunk(entrants, max(atOnce, 1)) {
		last := len(group) - 1 // it takes longest, so it goes first
		if err := parallel.Each(ctx, len(group), func(i int) error { return s.sweepTo(ctx, group[last-i], folds) }); err != nil {
			return err
		}
	}
	return nil
}

// checks are the numbers of folds after which there are enough cases to judge by.
func (s *search) checks() []int {
	const enough = 750
	return slices.DeleteFunc([]int{1, 3}, func(folds int) bool { return folds >= len(s.Folds) || s.starts[folds] < enough })
}

// finish sweeps the other folds, unless the entrant falls behind. It drops values of k that are far above any with a chance.
func (s *search) finish(ctx context.Context, e *entrant, checks []int) error {
	for _, folds := range checks {
		if err := s.sweepTo(ctx, e, folds); err != nil {
			return err
		}
		// Having the pick of all cells is the margin that a challenger gets.
		most := e.mostMerit(s.price)
		if s.best != nil && most < s.score(s.best.sweep.predicted[:s.starts[folds]])-s.price.of(s.best.work, s.best.K) {
			s.dismissed = append(s.dismissed, WithVote(e.Settings, settings.Settings{})) // no vote would do
			return nil
		}
		if s.price > 0 && s.Options.Search == Early && len(s.Options.Ks) == 0 {
			e.limitK(2 * e.largestK(s.price, most-wary*float64(s.price)))
		}
	}
	if err := s.sweepTo(ctx, e, len(s.Folds)); err != nil {
		return err
	}
	s.chooseCell(e)
	s.consider(e.outOfFold)
	return nil
}

// mostMerit is that of the best cell of the grid, on the folds swept so far.
func (e *entrant) mostMerit(p price) float64 {
	most := math.Inf(-1)
	for _, c := range e.cells {
		most = max(most, c.score-p.of(e.work, c.k))
	}
	return most
}

// largestK is the largest among the cells that reach some merit.
func (e *entrant) largestK(p price, merit float64) (largest int) {
	for _, c := range e.cells {
		if c.score-p.of(e.work, c.k) >= merit {
			largest = max(largest, c.k)
		}
	}
	return largest
}
