package pipeline

import (
	"context"
	"slices"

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

// Reduce fits a kNN model to what the steps leave of the rows. Its vectors are
// those of the unreduced model. Its vote and confidence are tuned again, on
// rows that a reduction of the other rows did not see.
func (d *Dataset) Reduce(ctx context.Context, steps []reduce.Step) (*Model, error) {
	chains := [][]reduce.Step{steps}
	plans, err := d.planReductions(ctx, nil, chains)
	if err != nil {
		return nil, err
	}
	var reduced *Model
	err = d.eachReduction(ctx, nil, chains, plans, func(_ int, m *Model) error { reduced = m; return nil })
	return reduced, err
}

// planReductions tunes the unreduced model and then a model for each chain.
func (d *Dataset) planReductions(ctx context.Context, rows []int32, chains [][]reduce.Step) ([]plan, error) {
	if err := d.options.checkReduction(chains...); err != nil {
		return nil, err
	}
	whole, _, err := d.newTuner(ctx, rows, nil).plan(KNN)
	if err != nil {
		return nil, err
	}
	plans := []plan{whole}
	for _, steps := range chains {
		p, _, err := d.newTuner(ctx, rows, steps).planFor(d.options.withVectorsOf(whole.Settings))
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	return plans, nil
}

func (s Settings) checkReduction(chains ...[]reduce.Step) error {
	if s.Model != "" && s.Model != KNN {
		return optionErrorf("model", "must be knn to reduce")
	}
	for _, steps := range chains {
		if err := reduce.Check(steps); err != nil {
			return &OptionError{Problem: err.Error()}
		}
	}
	return nil
}

// withVectorsOf fixes all that tuning chose about the vectors, and leaves the vote open.
func (s Settings) withVectorsOf(tuned Settings) Settings {
	tuned.K, tuned.Vote, tuned.Power, tuned.Balance = s.K, s.Vote, s.Power, s.Balance
	return tuned
}

// eachReduction passes on the model of each of the plans, the unreduced one first.
func (d *Dataset) eachReduction(ctx context.Context, rows []int32, chains [][]reduce.Step, plans []plan, use func(i int, m *Model) error) error {
	step := d.progress("reducing", len(chains))
	whole, err := d.fit(ctx, plans[0], rows)
	if err != nil {
		return err
	}
	if err := use(0, whole); err != nil {
		return err
	}
	for i, steps := range chains {
		reduced, err := whole.reduced(ctx, plans[i+1], steps)
		if err != nil {
			return err
		}
		if err := use(i+1, reduced); err != nil {
			return err
		}
		step()
	}
	return nil
}

func (m *Model) reduced(ctx context.Context, p plan, steps []reduce.Step) (*Model, error) {
	s, index := *m.state, m.state.Members[0].Index
	kept, err := reduce.Apply(ctx, reduce.Set{Rows: &index.Rows, Labels: s.Rows.Labels}, len(s.Classes), index.Metric, steps, s.Seed)
	if err != nil {
		return nil, err
	}
	s.Plan, s.Rows = p, s.Rows.subset(append([]int32{}, kept.Source...)) // nil would mean all
	s.Members = []member{{Index: knn.NewIndex(kept.Rows, index.Metric)}}
	s.Reduction = &reduction{Methods: reduce.Name(steps), Condensing: steps[len(steps)-1].Method == reduce.IB2}
	if slices.ContainsFunc(steps, func(step reduce.Step) bool { return step.Method.MakesPrototypes() }) {
		s.Reduction.Prototypes = s.Rows.len()
	}
	return newModel(&s)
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
