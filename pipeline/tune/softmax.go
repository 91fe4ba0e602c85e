package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Softmax turns scores into shares that sum to 1, in place.
func Softmax(scores []float64) {
	top, sum := slices.Max(scores), 0.0
	for i, s := range scores {
		scores[i] = math.Exp(s - top)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

// Choices is a set of cases, in each of which one of several options was right.
// A blend's options are the classes; a calibration's are "wrong" and "right".
type Choices struct {
	Options int
	Right   []int32     // by case
	Signals [][]float32 // by signal, then case × option
}

// Scores writes the weighted sum of the signals for each option of a case.
func (c Choices) Scores(weights []float64, i int, dst []float64) {
	clear(dst)
	for s, signal := range c.Signals {
		for option, x := range signal[i*c.Options:][:c.Options] {
			dst[option] += float64(weights[s] * float64(x))
		}
	}
}

// Fit finds the weights under which a softmax of Scores best predicts the right
// options, by Newton's method. The weights are drawn toward prior with the
// given strength, which keeps them sane when the cases are few or all alike.
func (c Choices) Fit(prior []float64, strength float64) []float64 {
	const maxSteps, maxHalvings, settled = 50, 20, 1e-6
	weights := slices.Clone(prior)
	now := c.measure(weights, prior, strength)
	for range maxSteps {
		step := solve(now.curvature, now.slope)
		tried, next := make([]float64, len(weights)), now
		for halving := 0; next.loss >= now.loss; halving++ {
			if halving == maxHalvings {
				return weights
			}
			for s := range tried {
				tried[s] = weights[s] - math.Ldexp(step[s], -halving)
			}
			next = c.measure(tried, prior, strength)
		}
		gain := now.loss - next.loss
		if weights, now = tried, next; gain < settled*float64(len(c.Right)) {
			break
		}
	}
	return weights
}

type objective struct {
	loss      float64
	slope     []float64
	curvature [][]float64 // the lower triangle
}

func (c Choices) measure(weights, prior []float64, strength float64) objective {
	n := len(weights)
	o := objective{slope: make([]float64, n), curvature: make([][]float64, n)}
	for s := range n {
		gap := weights[s] - prior[s]
		o.loss += strength * gap * gap / 2
		o.slope[s] = strength * gap
		o.curvature[s] = make([]float64, s+1)
		o.curvature[s][s] = strength
	}
	shares, means := make([]float64, c.Options), make([]float64, n)
	for i, right := range c.Right {
		c.Scores(weights, i, shares)
		Softmax(shares)
		o.loss -= math.Log(max(shares[right], math.SmallestNonzeroFloat64))
		for s, signal := range c.Signals {
			xs := signal[i*c.Options:][:c.Options]
			means[s] = 0
			for option, x := range xs {
				means[s] += float64(shares[option] * float64(x))
			}
			o.slope[s] += means[s] - float64(xs[right])
			for t := range s + 1 {
				moment := 0.0
				for option, y := range c.Signals[t][i*c.Options:][:c.Options] {
					moment += float64(shares[option] * float64(xs[option]) * float64(y))
				}
				o.curvature[s][t] += moment - float64(means[s]*means[t])
			}
		}
	}
	return o
}

// solve gives the Newton step, or no step if the curvature has lost its rank.
func solve(lower [][]float64, slope []float64) []float64 {
	n := len(slope)
	curvature := mat.NewSymDense(n, nil)
	for s, row := range lower {
		for t, v := range row {
			curvature.SetSym(s, t, v)
		}
	}
	step := make([]float64, n)
	if err := mat.NewVecDense(n, step).SolveVec(curvature, mat.NewVecDense(n, slope)); err != nil {
		clear(step)
	}
	return step
}
