package selection

import (
	"cmp"
	"context"
	"slices"

	"example.com/kith/internal/parallel"
	"example.com/kith/pipeline/internal/classifier"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/parts"
	"example.com/kith/pipeline/internal/settings"
	"example.com/kith/pipeline/metrics"
)

// sweep is what a search over a grid leaves, besides the neighbours.
type sweep struct {
	ks        []int
	curve     []Trial           // over k, for the best rule and balance
	predicted []int32           // by case, at the best k
	targets   []dataset.Targets // by fold: of the rows that were searched
}

// fillGrid chooses the values of k and balance that were not given.
func (t *Tuner) fillGrid(g classifier.Grid) *classifier.Grid {
	train := t.Folds[0].Train
	if g.Ks == nil {
		g.Ks = t.ks(len(train.Labels))
	}
	if g.Balances == nil {
		g.Balances = t.balances(train.Sizes)
	}
	return &g
}

func (t *Tuner) ks(rows int) []int {
	const defaultMaxK = 256
	if len(t.Options.Ks) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(t.Options.Ks)))
	}
	// Near the number of rows the curve is flat noise, on which an early stop would end.
	return ladder(min(cmp.Or(t.Options.MaxK, min(defaultMaxK, rows/4+1)), rows))
}

func (t *Tuner) balances(sizes []int) []float64 {
	// Among classes of about one size, balancing would only fit noise.
	const aboutEqual = 1.05
	if !t.Resampled && float64(slices.Max(sizes)) <= aboutEqual*float64(slices.Min(sizes)+1) {
		return []float64{0}
	}
	return []float64{0, 0.25, 0.5, 0.75, 1}
}

// entrant is some settings whose first folds are swept.
type entrant struct {
	*outOfFold
	member parts.Member
	grid   classifier.Grid
	folds  int
	cells  []cell // of the grid
}

type cell struct {
	k         int
	predicted []int32 // by case
	score     float64
}

func (s *search) newEntrant(candidate settings.Settings) *entrant {
	m := parts.Alone(candidate, s.Shape).Members[0]
	e := &entrant{outOfFold: s.newOutOfFold(m.Settings), member: m, grid: *s.grid, cells: make([]cell, s.grid.Len())}
	for i := range e.cells {
		e.cells[i].k = e.grid.K(i)
	}
	e.sweep = &sweep{ks: s.grid.Ks, targets: make([]dataset.Targets, len(s.Folds))}
	return e
}

// sweepTo searches each fold up to some number once, at the largest k, which serves the whole grid.
func (s *search) sweepTo(ctx context.Context, e *entrant, folds int) error {
	if folds == e.folds {
		return nil
	}
	cases, cells := s.starts[folds], e.cells
	for i, c := range cells {
		cells[i].predicted = slices.Grow(c.predicted, cases-len(c.predicted))[:cases]
	}
	err := s.eachFold(ctx, e.member, e.outOfFold, e.folds, folds, func(fold int, v Vectors) error {
		e.sweep.targets[fold] = v.Y
		first := s.starts[fold]
		return e.member.Estimator.(classifier.Sweeper).Sweep(ctx, v.X, v.Y, v.Held, e.grid, e.scores[first:], func(row int, classes []int32) {
			if v.Held.Known[row] == 0 {
				classes = slices.Repeat([]int32{metrics.None}, len(classes))
			}
			for i, class := range classes {
				cells[i].predicted[first+row] = class
			}
		})
	})
	if err != nil {
		return err
	}
	e.folds = folds
	return parallel.For(ctx, len(cells), 1, func(i, _ int) { cells[i].score = s.score(cells[i].predicted) })
}

// limitK drops the values of k above some from the grid.
func (e *entrant) limitK(most int) {
	n, _ := slices.BinarySearch(e.grid.Ks, most+1)
	e.grid.Ks, e.cells = e.grid.Ks[:n], slices.DeleteFunc(e.cells, func(c cell) bool { return c.k > most })
}

// chooseCell walks down k for each rule and balance, and keeps the curve with the point of most merit.
func (s *search) chooseCell(e *entrant) {
	o, grid, used := e.outOfFold, e.grid, e.Settings
	cost := func(k int) float64 { return s.price.of(o.work, k) }
	for r, rule := range grid.Rules {
		for b, balance := range grid.Balances {
			at := func(k int) cell { return e.cells[grid.Cell(r, k, b)] }
			curve, best := s.Options.Search.walk(grid.Ks, func(k int) float64 { return at(k).score }, cost)
			if gain := best.Score - cost(best.K) - s.price.merit(o); o.sweep.curve != nil && (gain < 0 || gain == 0 && best.K >= o.K) {
				continue
			}
			used.Vote, used.Power, used.Balance, used.K = rule.Vote, rule.Power, &balance, best.K
			o.Trial, o.sweep.curve, o.sweep.predicted = Trial{used, best.Score}, nil, at(slices.Index(grid.Ks, best.K)).predicted
			for _, p := range curve {
				used.K = p.K
				o.sweep.curve = append(o.sweep.curve, Trial{used, p.Score})
			}
		}
	}
}

// rescore counts the neighbours that a sweep found under the settings that it chose.
func (t *Tuner) rescore(ctx context.Context, o *outOfFold) error {
	sweeper := parts.Alone(o.Settings, t.Shape).Members[0].Estimator.(classifier.Sweeper)
	return parallel.For(ctx, len(t.Folds), 1, func(fold, next int) {
		sweeper.Rescore(o.sweep.targets[fold], o.scores[t.starts[fold]:t.starts[next]])
	})
}
