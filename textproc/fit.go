package textproc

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
		return s.weights(f.Weighting, &c.vocabulary)
	}
	sizes, byClass := c.termsByClass(f)
	s := newStatistics(c.width(), sizes, f.Weighting, f.Select)
	holding := make([]uint32, c.width())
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
		sizes[f.Labels[r]]++
		room[f.Labels[r]] += len(c.terms.row(r))
	}
	for class := range byClass {
		byClass[class] = make([]uint32, 0, room[class])
	}
	for i := range n {
		r := row(i)
		list := byClass[f.Labels[r]]
		end, previous := len(list), uint32(absent)
		list = list[:cap(list)]
		for _, col := range c.terms.row(r) {
			list[end] = col
			end, previous = end+one(col != previous), col
		}
		byClass[f.Labels[r]] = list[:end]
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
