package pipeline

import (
	"context"
	"errors"
	"runtime"

	"example.com/kith/internal/parallel"
)

// Classify labels one input.
func (m *Model) Classify(in Input) (Result, error) { return m.classifyOne(in, false) }

// Explain is Classify with the Evidence.
func (m *Model) Explain(in Input) (Result, error) { return m.classifyOne(in, true) }

func (m *Model) classifyOne(in Input, explain bool) (result Result, err error) {
	j := m.judges.Get().(*judge)
	defer m.judges.Put(j)
	err = j.each([]Input{in}, func(i int, v *verdict) { result = m.result(j, i, v, explain) })
	if fault, ok := errors.AsType[*RowError](err); ok {
		err = fault.Err
	}
	return result, err
}

// ClassifyAll labels the inputs on all cores, much faster than one at a time.
// A fault in one of them is a *RowError.
func (m *Model) ClassifyAll(ctx context.Context, inputs []Input) ([]Result, error) {
	return m.classifyAll(ctx, inputs, false)
}

// ExplainAll is ClassifyAll with the Evidence.
func (m *Model) ExplainAll(ctx context.Context, inputs []Input) ([]Result, error) {
	return m.classifyAll(ctx, inputs, true)
}

func (m *Model) classifyAll(ctx context.Context, inputs []Input, explain bool) ([]Result, error) {
	results := make([]Result, len(inputs))
	err := m.judgeAll(ctx, inputs, func(j *judge, first, i int, v *verdict) { results[first+i] = m.result(j, i, v, explain) })
	if err != nil {
		return nil, err
	}
	return results, nil
}

// judgeAll calls each, on any core, with the verdict on inputs[first+i], which is the judge's input i.
func (m *Model) judgeAll(ctx context.Context, inputs []Input, each func(j *judge, first, i int, v *verdict)) error {
	// Large batches share more of the index's memory traffic; small ones keep the cores even.
	grain := min(max(len(inputs)/(4*runtime.GOMAXPROCS(0)), 32), 256)
	return parallel.Each(ctx, (len(inputs)+grain-1)/grain, func(part int) error {
		j := m.judges.Get().(*judge)
		defer m.judges.Put(j)
		first := part * grain
		err := j.each(inputs[first:min(first+grain, len(inputs))], func(i int, v *verdict) { each(j, first, i, v) })
		if fault, ok := errors.AsType[*RowError](err); ok {
			fault.Index += first
		}
		return err
	})
}

func (m *Model) result(j *judge, i int, v *verdict, explain bool) Result {
	p := &m.state.Plan
	r := Result{Status: v.status, Confidence: p.confidence(v)}
	switch {
	case v.status != OK:
		r.Unfamiliar = v.status == Unknown
	case p.Calibration == nil:
		r.Typicality = 0.5
	default:
		r.Unfamiliar, r.Typicality = v.signs.Familiarity < p.Calibration.Usual, p.Calibration.Typicality(v.signs)
	}
	if v.status == OK && r.Confidence < m.threshold {
		r.Status = Unsure
	}
	if r.Status == OK {
		r.Predicted = m.state.Classes[v.class]
	}
	if explain {
		r.Evidence = j.evidence(i, v, len(v.found))
	}
	return r
}
