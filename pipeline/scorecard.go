package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/kith/pipeline/metrics"
)

// scorecard collects the answers of one model, or of one per fold.
type scorecard struct {
	Outcomes
	statuses []Status
	// For the rows with an answer, even one below the threshold.
	confidence []float64
	correct    []bool
	mistakes   []Mistake
}

// test needs the model's classes to be the first of the card's labels.
func (c *scorecard) test(ctx context.Context, m *Model, tested []Example, truth []int32) error {
	inputs := inputsOf(tested)
	results, guesses := make([]Result, len(tested)), make([]int32, len(tested))
	start := time.Now()
	err := m.judgeAll(ctx, inputs, func(j *judge, first, i int, v *verdict) {
		results[first+i], guesses[first+i] = m.result(j, i, v, false), v.class
	})
	if err != nil {
		return err
	}
	c.Took += time.Since(start)
	var wrong []int
	for i, r := range results {
		if guesses[i] != metrics.None {
			c.confidence, c.correct = append(c.confidence, r.Confidence), append(c.correct, guesses[i] == truth[i])
		}
		if r.Status != OK {
			guesses[i] = metrics.None
		} else if guesses[i] != truth[i] {
			wrong = append(wrong, i)
		}
		c.statuses = append(c.statuses, r.Status)
	}
	c.Truth, c.Predicted = append(c.Truth, truth...), append(c.Predicted, guesses...)
	slices.SortStableFunc(wrong, func(a, b int) int { return cmp.Compare(results[b].Confidence, results[a].Confidence) })
	for _, i := range wrong[:min(len(wrong), mistakesShown)] {
		explained, err := m.Explain(inputs[i])
		if err != nil {
			return err
		}
		explained.Neighbours = explained.Neighbours[:min(len(explained.Neighbours), neighboursShown)]
		c.mistakes = append(c.mistakes, Mistake{tested[i].Row, tested[i].ID, describe(inputs[i], m.state.Features), c.Labels[truth[i]], explained})
	}
	return nil
}

func inputsOf(examples []Example) []Input {
	inputs := make([]Input, len(examples))
	for i := range examples {
		inputs[i] = examples[i].input()
	}
	return inputs
}

func (c *scorecard) evaluation(m *Model, intake Intake) *Evaluation {
	e := &Evaluation{
		Report: metrics.NewReport(c.Labels, c.Truth, c.Predicted), Outcomes: c.Outcomes,
		Statuses: map[Status]int{}, Skipped: intake.Skipped, Dropped: intake.Dropped, Notices: intake.Notices,
		Settings: m.Settings(), Calibrated: m.state.Plan.Calibration != nil,
		Coverage: metrics.Coverage(c.confidence, c.correct, len(c.Truth)),
	}
	e.MacroF1Interval = metrics.Bootstrap(metrics.MacroF1, len(c.Labels), c.Truth, [][]int32{c.Predicted}, c.Groups, m.state.Seed).Interval(0)
	e.Reliability, e.CalibrationError = metrics.Reliability(c.confidence, c.correct)
	for _, status := range Statuses() {
		e.Statuses[status] = 0
	}
	for _, status := range c.statuses {
		e.Statuses[status]++
	}
	slices.SortStableFunc(c.mistakes, func(a, b Mistake) int { return cmp.Compare(b.Confidence, a.Confidence) })
	e.Mistakes = append([]Mistake{}, c.mistakes[:min(len(c.mistakes), mistakesShown)]...)
	return e
}
