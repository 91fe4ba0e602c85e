package textproc

import (
	"math"

	"example.com/kith/internal/parallel"
)

// statistics sums, a class at a time, what the weights depend on. Only the
// classes that hold a term add to its sums, so many classes cost no more than few.
type statistics struct {
	rows, classes int
	holding       []uint32 // by term: the rows that hold it
	spreads       []spread // by term; nil without contrast

	selection Selection
	merits    []float64 // by term; nil without selection
}

// spread is a term's sums over classes: of its row count x, scaled to the mean
// class size, and of what x adds to (x+prior) ln(x+prior).
type spread struct{ mass, information float64 }

func newStatistics(width int, sizes []int, w Weighting, selection Selection) *statistics {
	s := &statistics{holding: parallel.Zeros[uint32](width), selection: selection}
	for _, size := range sizes {
		s.rows += size
		s.classes += one(size > 0)
	}
	if w.Contrast != 0 && s.classes > 1 {
		s.spreads = parallel.Zeros[spread](width)
	}
	if selection.Keep > 0 {
		s.merits = make([]float64, width)
	}
	return s
}

// priorMass is shared among the classes before a term's entropy is taken.
const priorMass = 2

func xLogX(x float64) float64 {
	if x == 0 {
		return 0
	}
	return float64(x * math.Log(x))
}

// addClass takes in the terms of one class, and clears their counts in holding.
func (s *statistics) addClass(size int, cols, holding []uint32) {
	prior := priorMass / float64(s.classes)
	toMeanSize := float64(s.rows) / float64(s.classes) / float64(size)
	byCount := make([]spread, size+1)
	for _, col := range cols {
		count := holding[col]
		holding[col] = 0
		s.holding[col] += count
		if s.spreads != nil {
			add := &byCount[count]
			if add.mass == 0 {
				x := float64(float64(count) * toMeanSize)
				*add = spread{x, xLogX(x+prior) - xLogX(prior)}
			}
			s.spreads[col].mass += add.mass
			s.spreads[col].information += add.information
		}
		if s.merits != nil {
			s.merits[col] += s.selection.classPart(float64(count), float64(size))
		}
	}
}

// leastContrast keeps a term that is spread quite evenly from vanishing.
const leastContrast = 1e-6

func (s *statistics) weights(w Weighting, v *vocabulary) []float32 {
	weights := make([]float32, len(s.holding))
	idfs := make([]float64, s.rows+1)
	contrast := s.contrasts(w.Contrast)
	firstPair, firstGram := v.firstPair(), v.firstGram()
	for col, count := range s.holding {
		if count == 0 {
			continue
		}
		if idfs[count] == 0 {
			idfs[count] = power(math.Log(float64(1+s.rows)/float64(1+count))+1, w.IDF)
			if count == 1 {
				idfs[count] *= 1 - w.LoneDiscount
			}
		}
		weight := idfs[count]
		if uint32(col) >= firstPair && uint32(col) < firstGram {
			weight *= 1 - w.PairDiscount
		}
		if s.spreads != nil {
			weight *= contrast(s.spreads[col])
		}
		weights[col] = float32(weight)
	}
	return weights
}

// contrasts gives the function for contrast^exponent. Most terms are rare and
// share their sums with many others, so it remembers recent answers.
func (s *statistics) contrasts(exponent float64) func(spread) float64 {
	classes := float64(s.classes)
	ofPriors, mostEntropy := float64(classes*xLogX(priorMass/classes)), math.Log(classes)
	var recent [1024]struct {
		spread
		contrast float64
	}
	return func(of spread) float64 {
		known := &recent[mix(math.Float64bits(of.information))%uint64(len(recent))]
		if known.spread != of {
			total := of.mass + priorMass
			entropy := math.Log(total) - (of.information+ofPriors)/total
			known.spread, known.contrast = of, power(max(1-entropy/mostEntropy, leastContrast), exponent)
		}
		return known.contrast
	}
}

func power(x, exponent float64) float64 {
	if exponent == 0.25 { // math.Pow has short cuts only for 0, 0.5 and 1
		return math.Sqrt(math.Sqrt(x))
	}
	return math.Pow(x, exponent)
}
