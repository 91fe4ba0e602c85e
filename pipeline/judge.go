package pipeline

import (
	"example.com/kith/knn"
	"example.com/kith/pipeline/tune"
)

// judge runs a model on one goroutine, in memory that it reuses.
type judge struct {
	*state
	decider
	scratch []vectorScratch // by space
	batches []*batch        // the current inputs, by space
	tally   *knn.Tally
	signals tune.Choices
	linear  []float64
	verdict verdict
}

func (m *Model) newJudge() *judge {
	s := m.state
	j := &judge{
		state: s, decider: decider{settings: s.Plan.Settings, mix: s.Plan.Mix},
		scratch: make([]vectorScratch, len(s.Spaces)), batches: make([]*batch, len(s.Spaces)),
		tally: knn.NewTally(s.Rows.Labels, m.sizes),
	}
	if j.mix != nil {
		j.linear, j.signals.Options = make([]float64, len(s.Classes)), len(s.Classes)
		for range s.Members {
			j.signals.Signals = append(j.signals.Signals, make([]float32, len(s.Classes)))
		}
		j.signals.Signals = append(j.signals.Signals, sizeSignal(m.sizes))
	}
	return j
}

func (j *judge) each(inputs []Input, each func(i int, v *verdict)) (err error) {
	for i := range inputs {
		if err := inputs[i].fits(j.Features); err != nil {
			return &RowError{Index: i, Err: err}
		}
	}
	for s := range j.Spaces {
		if j.batches[s], err = j.Spaces[s].transform(inputs, &j.scratch[s]); err != nil {
			return err
		}
	}
	conclude := func(i int, found []knn.Neighbour) {
		o := j.opinions(i, found)
		j.verdict = j.decide(&o)
		each(i, &j.verdict)
	}
	if index := j.Members[0].Index; index != nil {
		index.SearchRange(&j.batches[0].Vectors, 0, len(inputs), j.settings.K, conclude)
		return nil
	}
	for i := range inputs {
		conclude(i, nil)
	}
	return nil
}

func (j *judge) opinions(i int, found []knn.Neighbour) opinions {
	o := opinions{inputFacts: factsOf(j.batches[0], i), found: found, signals: j.signals}
	for at, m := range j.Members {
		if m.Linear != nil {
			m.Linear.Scores(j.batches[m.Space].Vectors.Row(i), j.linear)
			narrow(j.linear, j.signals.Signals[at])
			continue
		}
		o.votes = j.tally.Count(j.settings.rule(), m.Index.Metric, found)
		if j.mix != nil {
			voteSignal(o.votes, j.signals.Signals[at])
		}
	}
	return o
}

func narrow(scores []float64, dst []float32) {
	for class, score := range scores {
		dst[class] = float32(score)
	}
}
