package pipeline

import (
	"errors"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn/reduce"
)

// errBehind ends the trial of settings that trail their rival after the first folds.
var errBehind = errors.New("behind after the first folds")

// foldWork is what a member does with one fold's vectors.
type foldWork func(fold int, train reduce.Set, held *batch) error

// eachFold fits the space of the settings inside each fold, and does the work
// on the fold's vectors. Once there are cases enough to judge by, it asks
// keepsUp, if set, whether the other folds are worth their time.
func (t *tuner) eachFold(s Settings, keepsUp func(cases int) bool, do foldWork) ([]inputFacts, error) {
	facts := make([]inputFacts, len(t.truth))
	use := func(fold int, train reduce.Set, held *batch) error {
		for row := range held.Known {
			facts[t.starts[fold]+row] = factsOf(held, row)
		}
		return do(fold, train, held)
	}
	if t.ready != nil {
		return facts, use(0, t.ready.train, t.ready.held)
	}
	step := func() {}
	if !t.quiet {
		step = t.data.progress("tuning "+string(s.Model)+" "+string(s.Recipe), len(t.folds))
	}
	run := func(lo, hi int) error {
		return parallel.Each(t.ctx, hi-lo, func(i int) error {
			defer step()
			return t.inFold(s, lo+i, use)
		})
	}
	const casesToJudge = 1500
	first := len(t.folds) * 3 / 10
	if keepsUp == nil || t.starts[first] < casesToJudge {
		return facts, run(0, len(t.folds))
	}
	if err := run(0, first); err != nil {
		return nil, err
	}
	if !keepsUp(t.starts[first]) {
		return nil, errBehind
	}
	return facts, run(first, len(t.folds))
}

func (t *tuner) inFold(s Settings, number int, do foldWork) error {
	fold := t.folds[number]
	fitted, err := t.data.fitSpace(t.ctx, s.spaceDesign(), fold.Train)
	if err != nil {
		return err
	}
	train := reduce.Set{Rows: &fitted.vectors(fold.Train).Vectors, Labels: pick(t.data.rows.Labels, fold.Train)}
	return do(number, train, fitted.vectors(fold.Held))
}
