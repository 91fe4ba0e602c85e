// Package condense makes reduced kNN models, in memory or from a stream, and measures what they lose.
package condense

import (
	"context"
	"errors"
	"slices"

	"example.com/kith/knn/reduce"
	"example.com/kith/pipeline/internal/classifier"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/feature"
	"example.com/kith/pipeline/internal/model"
	"example.com/kith/pipeline/internal/parts"
	"example.com/kith/pipeline/internal/selection"
	"example.com/kith/pipeline/internal/settings"
)

// checkReducible refuses a model that is more than a vote of its rows.
func checkReducible(given settings.Settings, chains ...[]reduce.Step) error {
	if err := CheckSparse(given, false); err != nil {
		return err
	}
	members := parts.Build(given, parts.Shape{}).Members
	if _, votes := members[0].Estimator.(classifier.KNN); !votes || len(members) > 1 {
		return settings.Errorf("model", "must be knn to reduce")
	}
	for _, steps := range chains {
		if err := reduce.Check(steps); err != nil {
			return &settings.Error{Problem: err.Error()}
		}
	}
	return nil
}

// CheckSparse refuses embeddings.
func CheckSparse(given settings.Settings, hasVectors bool) error {
	const problem = "does not go with reduce, whose methods work on words or columns alone"
	if parts.EncoderName(given.Encoder) != "" {
		return settings.Errorf("encoder", problem)
	}
	if hasVectors {
		return settings.Errorf("vectors", problem)
	}
	return nil
}

// knnOf is for a member of settings that have passed checkReducible.
func knnOf(m parts.Member) classifier.KNN { return m.Estimator.(classifier.KNN) }

// plans tunes the unreduced model on the chosen rows, and then a model for each chain. Those
// keep its vectors, and tune their vote and confidence on rows that the reduction did not see.
func plans(ctx context.Context, t *selection.Trainer, rows []int32, chains [][]reduce.Step) ([]model.Plan, error) {
	given := t.Options().Settings
	if err := CheckSparse(given, t.Shape().HasVectors); err != nil {
		return nil, err
	}
	if t.Shape().SeveralLabels {
		return nil, errors.New("the rows have several labels, and the methods of reduction need one label a row")
	}
	whole, _, err := t.Tuner(rows, t.MaxHeld(given.Model, rows)).Plan(ctx, given)
	if err != nil {
		return nil, err
	}
	all := []model.Plan{whole}
	for _, steps := range chains {
		const fewestHeld = 2_000
		tuner := t.Tuner(rows, aboutOneFold(t, rows, fewestHeld))
		reduceFolds(tuner, steps)
		plan, _, err := tuner.Plan(ctx, selection.WithVote(whole.Settings, given))
		if err != nil {
			return nil, err
		}
		all = append(all, plan)
	}
	return all, nil
}

// aboutOneFold is how many rows to hold out, where every fold scored is one more reduction.
func aboutOneFold(t *selection.Trainer, rows []int32, fewest int) int {
	const most = 10_000
	n := t.Count(rows)
	return min(max(fewest, n/t.Options().Folds+n/100), most)
}

// reduceFolds applies the steps to the training rows of each fold.
func reduceFolds(tuner *selection.Tuner, steps []reduce.Step) {
	tuner.Resampled = true
	for i, whole := range tuner.Folds {
		tuner.Folds[i].Vectors = func(ctx context.Context, m parts.Member) (selection.Vectors, error) {
			v, err := whole.Vectors(ctx, m)
			if err != nil {
				return v, err
			}
			kept, err := reduce.Apply(ctx, reduce.Set{Rows: &v.X.Vectors, Labels: v.Y.Labels}, v.Y.Classes(), knnOf(m).Metric, steps, tuner.Options.Seed, tuner.Progress)
			if err != nil {
				return v, err
			}
			v.X, v.Y = &feature.Batch{Vectors: *kept.Rows, WordLengths: v.X.WordLengths}, dataset.NewTargets(kept.Labels, v.Y.Classes())
			return v, nil
		}
	}
}

// eachModel passes on the model of each of the plans, the unreduced one first.
func eachModel(ctx context.Context, t *selection.Trainer, rows []int32, chains [][]reduce.Step, plans []model.Plan, use func(i int, m *model.Model) error) error {
	step := t.Progress("reducing", len(chains))
	whole, err := t.Fit(ctx, plans[0], rows)
	if err != nil {
		return err
	}
	if err := use(0, whole); err != nil {
		return err
	}
	for i, steps := range chains {
		m, err := reduced(ctx, whole, plans[i+1], steps, t.Progress)
		if err != nil {
			return err
		}
		if err := use(i+1, m); err != nil {
			return err
		}
		step()
	}
	return nil
}

func reduced(ctx context.Context, whole *model.Model, plan model.Plan, steps []reduce.Step, progress reduce.Progress) (*model.Model, error) {
	s := *whole.State()
	member := parts.Build(plan.Settings, whole.Shape()).Members[0]
	vectors, err := whole.Vectors()
	if err != nil {
		return nil, err
	}
	kept, err := reduce.Apply(ctx, reduce.Set{Rows: vectors, Labels: s.Rows.Labels}, len(s.Classes), knnOf(member).Metric, steps, s.Seed, progress)
	if err != nil {
		return nil, err
	}
	s.Plan, s.Rows = plan, s.Rows.Subset(append([]int32{}, kept.Source...)) // nil would mean all
	s.Reduction = &model.Reduction{Methods: reduce.Name(steps), Condensing: steps[len(steps)-1].Method == reduce.IB2}
	if slices.ContainsFunc(steps, func(step reduce.Step) bool { return step.Method.MakesPrototypes() }) {
		s.Reduction.Prototypes = s.Rows.Len()
	}
	return model.Refit(ctx, s, member, kept.Rows)
}
