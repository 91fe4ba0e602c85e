package textproc

import (
	"slices"

	"example.com/kith/internal/parallel"
)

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
	sizes, byClass := c.rowsByClass(f)
	s := newStatistics(c.width(), sizes, f.Weighting, f.Select)
	counter := c.newTermCounter()
	for class, rows := range byClass {
		s.addClass(sizes[class], counter.count(rows), counter.holding)
	}
	return s.selected(s.weights(f.Weighting, &c.vocabulary), &c.vocabulary)
}

func (c *Counts) rowsByClass(f Fitting) (sizes []int, byClass [][]int32) {
	n, row := c.subset(f.Rows)
	sizes, byClass = make([]int, f.Classes), make([][]int32, f.Classes)
	for i := range n {
		for _, class := range f.classesOf(row(i)) {
			sizes[class]++
			byClass[class] = append(byClass[class], int32(row(i)))
		}
	}
	return sizes, byClass
}

// termCounter counts the rows of one class at a time that hold each term.
type termCounter struct {
	terms         *lists
	holding       []uint32 // by term; its user clears it between classes
	found, copied []uint32
}

func (c *Counts) newTermCounter() *termCounter {
	return &termCounter{terms: &c.terms, holding: parallel.Zeros[uint32](c.width() + 1), found: make([]uint32, c.width()+1)}
}

// count gives the terms that the rows hold, valid until the next call.
func (t *termCounter) count(rows []int32) []uint32 {
	const rowsAtOnce = 64
	holding, found, n := t.holding, t.found, 0
	gap := uint32(len(holding) - 1) // a term between rows, which counts as found already
	holding[gap] = 1
	for rows := range slices.Chunk(rows, rowsAtOnce) {
		t.copied = t.copied[:0]
		for _, row := range rows { // in a loop of their own, the cache misses overlap
			t.copied = append(append(t.copied, t.terms.row(int(row))...), gap)
		}
		previous := gap
		for _, col := range t.copied {
			found[n] = col
			n += one(holding[col] == 0)
			holding[col] += uint32(one(col != previous))
			previous = col
		}
	}
	return found[:n]
}
