package textproc

import (
	"math"
	"slices"
)

// Fitting says which rows to learn weights from, and how.
type Fitting struct {
	Rows      []int32 // nil means all
	Labels    []int32 // by corpus row; needed for contrast and selection
	Classes   int
	Weighting Weighting
	Select    Selection
}

// Fit gives a weight for each term, from f.Rows alone. It is 0 for a term that
// they lack or that is not selected.
func (c *Counts) Fit(f Fitting) []float32 {
	if f.Weighting.Contrast == 0 && f.Select.Keep == 0 {
		n, row := c.subset(f.Rows)
		s := statistics{rows: n, holding: make([]uint32, c.width())}
		for i := range n {
			previous := uint32(absent)
			for _, col := range c.terms.row(row(i)) {
				s.holding[col] += uint32(one(col != previous))
				previous = col
			}
		}
		return s.weights(f.Weighting)
	}
	byClass := c.rowsByClass(f)
	sizes := make([]int, len(byClass))
	for class, rows := range byClass {
		sizes[class] = len(rows)
	}
	s := newStatistics(c.width(), sizes, f.Weighting, f.Select)
	holding := make([]uint32, c.width())
	var cols []uint32
	for _, rows := range byClass {
		cols = c.countHolding(rows, holding, cols[:0])
		s.addClass(len(rows), cols, holding)
	}
	return s.selected(s.weights(f.Weighting), &c.vocabulary)
}

func (c *Counts) rowsByClass(f Fitting) [][]int32 {
	n, row := c.subset(f.Rows)
	sizes := make([]int, f.Classes)
	for i := range n {
		sizes[f.Labels[row(i)]]++
	}
	byClass, free := make([][]int32, f.Classes), make([]int32, n)
	for class, size := range sizes {
		byClass[class], free = free[:0:size], free[size:]
	}
	for i := range n {
		class := f.Labels[row(i)]
		byClass[class] = append(byClass[class], int32(row(i)))
	}
	return byClass
}

// countHolding counts the rows that hold each term, and appends the terms met to cols.
func (c *Counts) countHolding(rows []int32, holding, cols []uint32) []uint32 {
	for _, row := range rows {
		terms := c.terms.row(int(row))
		n, previous := len(cols), uint32(absent)
		cols = slices.Grow(cols, len(terms))[:n+len(terms)]
		for _, col := range terms {
			count := holding[col]
			cols[n] = col
			n += one(count == 0)
			holding[col], previous = count+uint32(one(col != previous)), col
		}
		cols = cols[:n]
	}
	return cols
}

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
	s := &statistics{holding: make([]uint32, width), selection: selection}
	for _, size := range sizes {
		s.rows += size
		s.classes += one(size > 0)
	}
	if w.Contrast != 0 && s.classes > 1 {
		s.spreads = make([]spread, width)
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

func (s *statistics) weights(w Weighting) []float32 {
	weights := make([]float32, len(s.holding))
	idfs := make([]float64, s.rows+1)
	contrast := s.contrasts(w.Contrast)
	for col, count := range s.holding {
		if count == 0 {
			continue
		}
		if idfs[count] == 0 {
			idfs[count] = power(math.Log(float64(1+s.rows)/float64(1+count))+1, w.IDF)
		}
		weight := idfs[count]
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
