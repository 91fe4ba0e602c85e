package pipeline

import (
	"context"
	"time"
)

// Run is one kind of model, made and tested.
type Run struct {
	*Evaluation
	Bytes    int64         // of the model's file
	Training time.Duration // tuning included; under cross-validation, the mean of the folds
}

// CrossValidate scores the model that the options ask for by nested
// cross-validation: all tuning is repeated inside each fold.
func (d *Dataset) CrossValidate(ctx context.Context) (*Evaluation, error) {
	runs, err := d.CrossValidateKinds(ctx, []Kind{d.kind()})
	if err != nil {
		return nil, err
	}
	return runs[0].Evaluation, nil
}

// CrossValidateKinds is CrossValidate for several kinds of model, on the same folds.
func (d *Dataset) CrossValidateKinds(ctx context.Context, kinds []Kind) ([]Run, error) {
	folds := d.split(nil, 0)
	if folds == nil {
		return nil, errTooFewRows
	}
	runs, cards := make([]Run, len(kinds)), make([]scorecard, len(kinds))
	firstModels, firstTunings := make([]*Model, len(kinds)), make([]*Tuning, len(kinds))
	step := d.progress("cross-validating", len(folds))
	for _, fold := range folds {
		tested := d.examples(fold.Held)
		err := d.eachKind(ctx, kinds, fold.Train, false, func(i int, model *Model, tuning *Tuning, took time.Duration) error {
			if firstModels[i] == nil {
				firstModels[i], firstTunings[i] = model, tuning
			}
			cards[i].Labels, cards[i].Groups = d.classes, append(cards[i].Groups, pick(d.groups, fold.Held)...)
			runs[i].Training += took / time.Duration(len(folds))
			return cards[i].test(ctx, model, tested, pick(d.rows.Labels, fold.Held))
		})
		if err != nil {
			return nil, err
		}
		step()
	}
	for i, model := range firstModels {
		e := cards[i].evaluation(model, d.intake)
		e.Folds, e.Tuning, e.Plane = len(folds), firstTunings[i], model.Plane(ctx)
		runs[i].Evaluation, runs[i].Bytes = e, model.Size()
	}
	return runs, ctx.Err()
}

// TestKinds trains several kinds of model on all the rows, and scores each on the examples.
func (d *Dataset) TestKinds(ctx context.Context, kinds []Kind, examples []Example) ([]Run, error) {
	runs := make([]Run, len(kinds))
	return runs, d.eachKind(ctx, kinds, nil, true, func(i int, model *Model, tuning *Tuning, took time.Duration) error {
		e, err := model.Evaluate(ctx, examples)
		if err != nil {
			return err
		}
		e.Tuning = tuning
		runs[i] = Run{Evaluation: e, Bytes: model.Size(), Training: took}
		return nil
	})
}

// eachKind trains the kinds on the rows, tuning what they share once.
func (d *Dataset) eachKind(ctx context.Context, kinds []Kind, rows []int32, showTuning bool, use func(int, *Model, *Tuning, time.Duration) error) error {
	t := d.newTuner(ctx, rows, nil)
	t.quiet = !showTuning
	for i, kind := range kinds {
		start := time.Now()
		t.reused = 0
		p, tuning, err := t.plan(kind)
		if err != nil {
			return err
		}
		model, err := d.fit(ctx, p, rows)
		if err != nil {
			return err
		}
		if err := use(i, model, tuning, time.Since(start)+t.reused); err != nil {
			return err
		}
	}
	return nil
}
