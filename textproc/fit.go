package textproc

import "example.com/kith/internal/parallel"

// Fitting says which rows to learn weights from, and how.
type Fitting struct {
	Rows    []int32 // nil means all
	Labels  []int32 // by corpus row; needed for contrast and selection
	Classes int
	// Sets, where rows have several labels, has those of each entry of Labels. Classes then counts the labels, and Select is not used.
	Sets      [][]int32
	Weighting Weighting
	Select    Selection
}

func (f *Fitting) classesOf(row int) []int32 {
	if f.Sets == nil {
		return f.Labels[row : row+1]
	}
	return f.Sets[f.Labels[row]]
}

// Fit gives a weight for each term, from f.Rows alone. It is 0 for a term that
// they lack or that is not selected.
func (c *Counts) Fit(f Fitting) []float32 {
	if f.Weighting.Contrast == 0 && f.Select.Keep == 0 || f.Sets != nil {
		n, row := c.subset(f.Rows)
		s := statistics{rows: n, holding: parallel.Zeros[uint32](c.width())}
		for i := range n {
			previous := uint32(absent)
			for _, col := range c.terms.row(row(i)) {
				s.holding[col] += uint32(one(col != previous))
				previous = col
			}
		}
		weights := s.weights(f.Weighting, &c.vocabulary)
		if f.Weighting.Contrast != 0 {
			c.contrastOfSets(f, s.holding, weights)
		}
		return weights
	}
	sizes, byClass := c.termsByClass(f)
	s := newStatistics(c.width(), sizes, f.Weighting, f.Select)
	holding := parallel.Zeros[uint32](c.width())
	for class, terms := range byClass {
		s.addClass(sizes[class], countDistinct(terms, holding), holding)
	}
	return s.selected(s.weights(f.Weighting, &c.vocabulary), &c.vocabulary)
}

// termsByClass counts the rows of each class, and lists the distinct terms of
// each of those rows. Copying the terms costs less than visiting the rows out of order.
func (c *Counts) termsByClass(f Fitting) (sizes []int, byClass [][]uint32) {
	n, row := c.subset(f.Rows)
	sizes, byClass = make([]int, f.Classes), make([][]uint32, f.Classes)
	room := make([]int, f.Classes)
	for i := range n {
		r := row(i)
		for _, class := range f.classesOf(r) {
			sizes[class]++
			room[class] += len(c.terms.row(r))
		}
	}
	for class := range byClass {
		byClass[class] = make([]uint32, 0, room[class])
	}
	for i := range n {
		r := row(i)
		for _, class := range f.classesOf(r) {
			list := byClass[class]
			end, previous := len(list), uint32(absent)
			list = list[:cap(list)]
			for _, col := range c.terms.row(r) {
				list[end] = col
				end, previous = end+one(col != previous), col
			}
			byClass[class] = list[:end]
		}
	}
	return sizes, byClass
}

// countDistinct counts each term in counts, and overwrites terms with the distinct ones.
func countDistinct(terms, counts []uint32) []uint32 {
	n := 0
	for _, col := range terms {
		terms[n] = col
		n += one(counts[col] == 0)
		counts[col]++
	}
	return terms[:n]
}
