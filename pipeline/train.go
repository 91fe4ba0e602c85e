package pipeline

import (
	"cmp"
	"context"
	"slices"
)

// Train fits a model to the examples, tuning every setting that is not given.
// A fault in one example is a *RowError, and one in the options an *OptionError.
func Train(ctx context.Context, examples []Example, options Options) (*Model, error) {
	data, err := Prepare(ctx, examples, options)
	if err != nil {
		return nil, err
	}
	model, _, err := data.Train(ctx)
	return model, err
}

// Training is the account of how a model was made.
type Training struct {
	Intake
	Classes    map[string]int `json:"classes"` // the rows of each
	Settings   Settings       `json:"settings"`
	Calibrated bool           `json:"calibrated"`
	Tuning     *Tuning        `json:"tuning,omitempty"` // nil without cross-validation
}

// Train tunes and fits the model that the options ask for.
func (d *Dataset) Train(ctx context.Context) (*Model, *Training, error) {
	t := d.newTuner(ctx, nil, nil)
	p, tuning, err := t.plan(d.kind())
	if err != nil {
		return nil, nil, err
	}
	defer d.progress("fitting", 1)()
	model, err := d.fit(ctx, p, nil)
	if err != nil {
		return nil, nil, err
	}
	return model, d.training(model, tuning), nil
}

// Tune chooses the settings by cross-validation, without fitting the final model.
func (d *Dataset) Tune(ctx context.Context) (*Tuning, error) {
	if d.options.NoTune {
		return nil, optionErrorf("no-tune", "leaves nothing to tune")
	}
	_, tuning, err := d.newTuner(ctx, nil, nil).plan(d.kind())
	if err == nil && tuning == nil {
		err = errTooFewRows
	}
	return tuning, err
}

func (d *Dataset) kind() Kind { return cmp.Or(d.options.Model, KNN) }

func (d *Dataset) training(m *Model, tuning *Tuning) *Training {
	t := &Training{
		Intake: d.intake, Classes: sizesByName(m.state.Rows.Labels, m.state.Classes),
		Settings: m.Settings(), Calibrated: m.state.Plan.Calibration != nil, Tuning: tuning,
	}
	t.Notices = slices.Clone(t.Notices)
	if tuning == nil && !d.options.NoTune {
		t.Notices = append(t.Notices, errTooFewRows.Error()+": the settings are the defaults, and confidence is the bare vote share")
	}
	if len(d.classes) == 1 {
		t.Notices = append(t.Notices, "every row has the same label, so the model can give no other")
	}
	return t
}
