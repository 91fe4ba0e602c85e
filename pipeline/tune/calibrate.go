package tune

import (
	"math"
	"slices"
)

// Signs is what a model knows about one of its answers.
type Signs struct {
	Share, RunnerUp float64 // of the vote, for the best two classes
	// Familiarity is Known times the top similarity, if the model has neighbours.
	Familiarity float64
	Known       float64 // the part of a text's length, or of a row's cells, that the model can read
	Terms       int     // in the text; 0 for a table's row
}

// likeness is Familiarity less the edge that a short text has in finding a near row.
func (s Signs) likeness() float64 { return s.Familiarity * math.Sqrt(math.Sqrt(float64(s.Terms+1))) }

const signalCount = 5

func (s Signs) signals() [signalCount]float64 {
	const edge = 0.002 // keeps the odds of a unanimous vote finite
	odds := math.Log((s.Share + edge) / (1 - s.Share + edge))
	margin := s.Share - s.RunnerUp
	return [signalCount]float64{1, odds, margin, s.Familiarity, margin * s.Familiarity}
}

// Calibration maps Signs to the chance that the answer is right.
type Calibration struct {
	Weights []float64
	// Usual is the familiarity that all but the strangest held-out rows reached.
	// There is nothing to learn from below it, so there confidence fades to 0.
	Usual float64
	// UsualKnown does the same for Known: one known word among many unseen ones can find a near row.
	UsualKnown float64
	// Likenesses are evenly spaced quantiles over the held-out rows.
	Likenesses []float64
}

// The parts of the held-out rows that fall below Usual and below UsualKnown. The
// second is small, as a short text with an unseen name is often labelled rightly.
const strangest, leastKnown = 0.02, 0.002

// Calibrate fits a logistic model to held-out answers.
func Calibrate(signs []Signs, correct []bool) *Calibration {
	choices := Choices{Options: 2, Right: make([]int32, len(signs)), Signals: make([][]float32, signalCount)}
	for s := range choices.Signals {
		choices.Signals[s] = make([]float32, 2*len(signs))
	}
	familiarities, likenesses := make([]float64, len(signs)), make([]float64, len(signs))
	known := make([]float64, len(signs))
	for i, sign := range signs {
		for s, x := range sign.signals() {
			choices.Signals[s][2*i+1] = float32(x)
		}
		if correct[i] {
			choices.Right[i] = 1
		}
		familiarities[i], known[i], likenesses[i] = sign.Familiarity, sign.Known, sign.likeness()
	}
	c := &Calibration{Weights: choices.Fit([]float64{0, 0.5, 0, 0, 0}, 0.5)}
	if len(signs) > 0 {
		slices.Sort(familiarities)
		slices.Sort(known)
		c.Usual, c.UsualKnown = familiarities[int(strangest*float64(len(signs)))], known[int(leastKnown*float64(len(signs)))]
		const quantiles = 32
		slices.Sort(likenesses)
		for q := range quantiles {
			c.Likenesses = append(c.Likenesses, likenesses[(2*q+1)*len(signs)/(2*quantiles)])
		}
	}
	return c
}

// Fits reports whether a calibration read from a file has the expected shape.
func (c *Calibration) Fits() bool { return len(c.Weights) == signalCount }

// Confidence is the chance that an answer with these signs is right.
func (c *Calibration) Confidence(s Signs) float64 {
	odds := 0.0
	for i, x := range s.signals() {
		odds += float64(c.Weights[i] * x)
	}
	return min(fade(s.Familiarity, c.Usual), fade(s.Known, c.UsualKnown)) / (1 + math.Exp(-odds))
}

func fade(value, usual float64) float64 {
	if value < usual {
		return value / usual
	}
	return 1
}

// Typicality is the part of the held-out rows that were less like the training
// rows than an input with these signs is. Ties count half.
func (c *Calibration) Typicality(s Signs) float64 {
	likeness := s.likeness()
	below, _ := slices.BinarySearch(c.Likenesses, likeness)
	notAbove, _ := slices.BinarySearch(c.Likenesses, math.Nextafter(likeness, math.Inf(1)))
	return float64(below+notAbove+1) / float64(2*len(c.Likenesses)+2)
}
