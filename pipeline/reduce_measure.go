package pipeline

import (
	"context"

	"example.com/kith/knn/reduce"
	"example.com/kith/pipeline/metrics"
)

// Measure is a model's size, and how it did on rows that it was not made from.
type Measure struct {
	Info
	Outcomes Outcomes
	Model    *Model // nil if it was never held whole
}

// MacroF1 is 0 if no row was tested.
func (o Outcomes) MacroF1() float64 {
	return metrics.MacroF1.Of(len(o.Labels), o.Truth, o.Predicted)
}

// answeringAll keeps a confidence threshold from hiding what a reduction costs.
func (m *Model) answeringAll() *Model {
	other := *m
	other.threshold = 0
	return &other
}

// MeasureReductions measures the unreduced model, and then what each chain
// makes of it. All are made from every row. Without test examples, the outcomes
// are those of the same models made, and tuned, without some rows, on those rows.
// A *RowError is in test.
func (d *Dataset) MeasureReductions(ctx context.Context, chains [][]reduce.Step, test []Example, use func(Measure)) error {
	cards := make([]scorecard, 1+len(chains))
	var plans []plan
	var err error
	if test == nil {
		plans, err = d.holdOutReductions(ctx, chains, cards)
	}
	if err == nil && plans == nil {
		plans, err = d.planReductions(ctx, nil, chains)
	}
	if err != nil {
		return err
	}
	return d.eachReduction(ctx, nil, chains, plans, func(i int, m *Model) error {
		if test != nil {
			e, err := m.answeringAll().Evaluate(ctx, test)
			if err != nil {
				return err
			}
			cards[i].Outcomes = e.Outcomes
		}
		use(Measure{m.Info(), cards[i].Outcomes, m})
		return nil
	})
}

// holdOutReductions fills the cards. Each fold costs one more reduction, so it
// takes several only where one is small. It gives the first fold's plans, if there is a fold.
func (d *Dataset) holdOutReductions(ctx context.Context, chains [][]reduce.Step, cards []scorecard) (first []plan, err error) {
	const fewest, most = 500, 10_000
	n := d.rows.len()
	for _, fold := range d.split(nil, min(max(fewest, n/d.options.Folds+n/100), most)) {
		plans, err := d.planReductions(ctx, fold.Train, chains)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first = plans
		}
		tested, truth := d.examples(fold.Held), pick(d.rows.Labels, fold.Held)
		err = d.eachReduction(ctx, fold.Train, chains, plans, func(i int, m *Model) error {
			cards[i].Labels = d.classes
			return cards[i].test(ctx, m.answeringAll(), tested, truth)
		})
		if err != nil {
			return nil, err
		}
	}
	return first, nil
}
