package pipeline

import "example.com/kith/pipeline/tune"

// eachCase replays what a member made of each case, under its best settings.
func (t *tuner) eachCase(h *heldOut, do func(i int, o *opinions)) {
	for fold := range t.folds {
		for held := range t.folds[fold].Held {
			i := t.starts[fold] + held
			o := opinions{inputFacts: h.facts[i], which: i}
			if h.found != nil {
				o.found = h.found[i][:min(h.K, len(h.found[i]))]
				o.votes = h.tallies[fold].Count(h.rule(), h.searchMetric(), o.found)
			}
			do(i, &o)
		}
	}
}

// calibrate fits the plan's confidence to its held-out verdicts, and gives their score.
func (t *tuner) calibrate(p *plan, first *heldOut, signals tune.Choices) float64 {
	d := decider{settings: p.Settings, mix: p.Mix}
	predicted := make([]int32, len(t.truth))
	var signs []tune.Signs
	var correct []bool
	t.eachCase(first, func(i int, o *opinions) {
		o.signals = signals
		v := d.decide(o)
		if predicted[i] = v.class; v.status == OK {
			signs, correct = append(signs, v.signs), append(correct, v.class == t.truth[i])
		}
	})
	p.Calibration = tune.Calibrate(signs, correct)
	p.HeldConfidence, p.HeldCorrect = make([]float64, len(signs)), make([]uint8, len(signs))
	for i, sign := range signs {
		if p.HeldConfidence[i] = p.Calibration.Confidence(sign); correct[i] {
			p.HeldCorrect[i] = 1
		}
	}
	return t.score(predicted)
}
