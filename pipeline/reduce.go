package pipeline

import (
	"context"
	"slices"
	"strings"

	"example.com/kith/knn"
	"example.com/kith/knn/reduce"
)

// reduction marks a model whose vocabulary and weights are frozen.
type reduction struct {
	Methods    string
	Prototypes int  // the first rows are means; each stands beside its nearest real row
	Condensing bool // added rows go through ib2
	// Declined holds the identity of each row that an update offered and ib2 did not keep.
	Declined []uint64
}

func (r *reduction) isPrototype(row int) bool { return r != nil && row < r.Prototypes }

// Reduce fits a kNN model to what the steps leave of the rows. The settings and
// the confidence are tuned for the reduced set, on rows that a reduction of the
// other rows did not see.
func (d *Dataset) Reduce(ctx context.Context, steps []reduce.Step) (*Model, *Training, error) {
	if d.kind() != KNN {
		return nil, nil, optionErrorf("model", "must be knn to reduce")
	}
	if err := reduce.Check(steps); err != nil {
		return nil, nil, &OptionError{Option: "method", Problem: err.Error()}
	}
	p, tuning, err := d.newTuner(ctx, nil, steps).plan(KNN)
	if err != nil {
		return nil, nil, err
	}
	model, err := d.fitReduced(ctx, p, nil, steps)
	if err != nil {
		return nil, nil, err
	}
	return model, d.training(model, tuning), nil
}

// fitReduced is fit for the rows that the steps keep.
func (d *Dataset) fitReduced(ctx context.Context, p plan, rows []int32, steps []reduce.Step) (*Model, error) {
	defer d.progress("reducing", 1)()
	fitted, err := d.fitSpace(ctx, p.Settings.spaceFor(KNN), rows)
	if err != nil {
		return nil, err
	}
	metric := p.Settings.searchMetric()
	whole := reduce.Set{Rows: &fitted.vectors(rows).Vectors, Labels: pick(d.rows.Labels, rows)}
	kept, err := reduce.Apply(ctx, whole, len(d.classes), metric, steps, d.options.Seed)
	if err != nil {
		return nil, err
	}
	sources := append([]int32{}, kept.Source...)
	if rows != nil {
		sources = pick(rows, sources)
	}
	s := d.newState(p, d.rows.subset(sources))
	s.Rows.Labels = kept.Labels
	s.Spaces, s.Members = []space{fitted.standalone()}, []member{{Index: knn.NewIndex(kept.Rows, metric)}}
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.String()
	}
	s.Reduction = &reduction{Methods: strings.Join(names, ","), Condensing: steps[len(steps)-1].Method == reduce.IB2}
	if slices.ContainsFunc(steps, func(step reduce.Step) bool { return step.Method.MakesPrototypes() }) {
		s.Reduction.Prototypes = len(sources)
	}
	return newModel(s)
}

// RowNumbers lists the record numbers of the model's rows, ascending. For a
// prototype it gives the nearest real row's.
func (m *Model) RowNumbers() []int {
	numbers := make([]int, m.state.Rows.len())
	for i, number := range m.state.Rows.Numbers {
		numbers[i] = int(number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}
