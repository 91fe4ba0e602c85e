package pipeline

import (
	"math"

	"example.com/kith/knn"
	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/tune"
)

// plan is what tuning decides, and all that fitting needs besides the rows.
type plan struct {
	Settings Settings
	// Mix weighs each member's scores and, last, the log class sizes. Plain kNN has none.
	Mix         []float64
	Calibration *tune.Calibration // nil if there was no cross-validation
	// The held-out answers, from which a precision gives a threshold.
	HeldConfidence []float64
	HeldCorrect    []uint8
}

// untunedMix puts the members' scores on roughly the scale of log-odds.
func untunedMix(s Settings) []float64 {
	if s.Model == KNN {
		return nil
	}
	weights := map[Kind]float64{SVM: 2, Bayes: 1}
	if recipes := float64(max(len(s.BlendRecipes), 1)); s.Model == Blend {
		weights = map[Kind]float64{KNN: 0.3, SVM: 1.2 / recipes, Bayes: 0.15 / recipes}
	}
	var mix []float64
	for _, member := range s.members() {
		mix = append(mix, weights[member.Model])
	}
	return append(mix, 0)
}

// inputFacts is what a verdict needs to know of an input's vector.
type inputFacts struct {
	known float32
	terms int32
	empty bool
}

func factsOf(b *batch, i int) inputFacts {
	return inputFacts{b.Known[i], int32(len(b.Vectors.Row(i).Cols)), b.Empty[i]}
}

// opinions is what the members of a model make of one input.
type opinions struct {
	inputFacts
	found []knn.Neighbour
	votes []knn.Share
	// For a mix: each member's score for each class, then the log class sizes.
	signals tune.Choices
	which   int // the case in signals
}

// verdict is a model's answer before any threshold.
type verdict struct {
	status Status
	class  int32
	signs  tune.Signs
	shares []knn.Share // valid until the decider's next verdict
	found  []knn.Neighbour
}

// decider reaches verdicts on one goroutine, in tuning and in use alike.
type decider struct {
	settings Settings
	mix      []float64
	scores   []float64
	shares   []knn.Share
}

func (d *decider) decide(o *opinions) verdict {
	v := verdict{class: metrics.None, found: o.found, shares: o.votes}
	switch {
	case o.empty:
		v.status = Empty
		return v
	case o.known == 0 || d.mix == nil && len(o.found) == 0:
		v.status = Unknown
		return v
	}
	if d.mix != nil {
		v.shares = d.mixed(o)
	}
	best, runnerUp := knn.Winner(v.shares)
	v.status, v.class = OK, best.Class
	v.signs = tune.Signs{Share: best.Share, RunnerUp: runnerUp, Familiarity: float64(o.known), Known: float64(o.known)}
	if d.settings.Recipe != "" {
		v.signs.Terms = int(o.terms)
	}
	if len(o.found) > 0 {
		v.signs.Familiarity *= d.settings.searchMetric().Similarity(o.found[0].Score)
	}
	return v
}

func (d *decider) mixed(o *opinions) []knn.Share {
	if d.scores == nil {
		d.scores, d.shares = make([]float64, o.signals.Options), make([]knn.Share, o.signals.Options)
	}
	o.signals.Scores(d.mix, o.which, d.scores)
	tune.Softmax(d.scores)
	for class, share := range d.scores {
		d.shares[class] = knn.Share{Class: int32(class), Share: share}
	}
	return d.shares
}

// voteSignal writes the log of each class's share of a vote.
func voteSignal(votes []knn.Share, dst []float32) {
	const floor = 0.01 // a class without a neighbour is unlikely, not impossible
	none := float32(math.Log(floor))
	for class := range dst {
		dst[class] = none
	}
	for _, vote := range votes {
		dst[vote.Class] = float32(math.Log(vote.Share + floor))
	}
}

func sizeSignal(sizes []int) []float32 {
	signal := make([]float32, len(sizes))
	for class, size := range sizes {
		signal[class] = float32(math.Log(float64(max(size, 1))))
	}
	return signal
}

func (p *plan) confidence(v *verdict) float64 {
	if v.status != OK {
		return 0
	}
	if p.Calibration == nil {
		return min(v.signs.Share, 1)
	}
	return p.Calibration.Confidence(v.signs)
}
