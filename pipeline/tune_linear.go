package pipeline

import (
	"slices"

	"example.com/kith/knn/reduce"
	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/tune"
)

func (t *tuner) tuneLinear(given Settings) (*heldOut, error) {
	c := t.bestSpace(given, func(s Settings, _ *heldOut) (*heldOut, error) { return t.once(s, t.tryLinear) })
	// On the unit vectors of texts, no other cost scores measurably better than the default.
	if given.Model == SVM && given.Cost == 0 && t.data.rows.Table != nil {
		c.vary([]float64{0.05, 3, 20}, func(s *Settings) *float64 { return &s.Cost })
	}
	if given.Model == Bayes && given.Alpha == 0 {
		c.vary([]float64{0.03, 0.3, 1}, func(s *Settings) *float64 { return &s.Alpha })
	}
	return c.winner()
}

// tryLinear scores settings by the classifier's best showing, with its offset for class size.
func (t *tuner) tryLinear(s Settings) (*heldOut, error) {
	classes := len(t.data.classes)
	h := &heldOut{Trial: Trial{Settings: s}, signal: make([]float32, len(t.truth)*classes)}
	var err error
	h.facts, err = t.eachFold(s, nil, func(fold int, train reduce.Set, held *batch) error {
		model, err := t.data.fitLinear(t.ctx, s, train.Rows, train.Labels)
		if err != nil {
			return err
		}
		scores := make([]float64, classes)
		for i := range held.Vectors.Len() {
			model.Scores(held.Vectors.Row(i), scores)
			narrow(scores, h.signal[(t.starts[fold]+i)*classes:])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	_, h.Score = t.fitMix(s, h, t.signals(s.Model, []*heldOut{h}))
	return h, nil
}

// The offsets tried for the weight of the log class sizes, the mildest first.
var sizeOffsets = []float64{0, -0.25, -0.5, -0.75, -1}

// signals lays out the members' held-out scores, then the log class sizes. Plain kNN has none.
func (t *tuner) signals(kind Kind, members []*heldOut) tune.Choices {
	classes := len(t.data.classes)
	choices := tune.Choices{Options: classes, Right: t.truth}
	if kind == KNN {
		return choices
	}
	for _, m := range members {
		signal := m.signal
		if signal == nil {
			signal = make([]float32, len(t.truth)*classes)
			t.eachCase(m, func(i int, o *opinions) { voteSignal(o.votes, signal[i*classes:][:classes]) })
		}
		choices.Signals = append(choices.Signals, signal)
	}
	var sizes []float32
	for _, fold := range t.folds {
		sizes = append(sizes, slices.Repeat(sizeSignal(classSizes(pick(t.data.rows.Labels, fold.Train), classes)), len(fold.Held))...)
	}
	choices.Signals = append(choices.Signals, sizes)
	return choices
}

// fitMix weighs the signals for likelihood, then shifts the class sizes' weight for the score.
func (t *tuner) fitMix(s Settings, first *heldOut, signals tune.Choices) (mix []float64, score float64) {
	const priorStrength = 2
	fitted := signals.Fit(untunedMix(s), priorStrength)
	predicted, scores := make([]int32, len(t.truth)), make([]float64, signals.Options)
	for _, offset := range sizeOffsets {
		tried := slices.Clone(fitted)
		tried[len(tried)-1] += offset
		for i := range predicted {
			signals.Scores(tried, i, scores)
			if predicted[i] = int32(slices.Index(scores, slices.Max(scores))); first.facts[i].known == 0 {
				predicted[i] = metrics.None
			}
		}
		if scored := t.score(predicted); mix == nil || scored > score {
			mix, score = tried, scored
		}
	}
	return mix, score
}
