package textproc

import (
	"context"
	"sync"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn/vector"
)

// Counts holds the terms of each text of a corpus. It is safe for concurrent use.
type Counts struct {
	vocabulary
	terms    lists   // ascending, a column for each occurrence
	distinct []int32 // by text: its number of terms
	blank    []bool

	measureOnce sync.Once
	lengths     []uint8
}

// Batch is the vectors of some texts.
type Batch struct {
	Vectors vector.Sparse
	// Known is the share of each vector's length that is left when each unseen
	// word counts as a term of the highest weight. It is 0 when the text shares
	// no word or emoji with the fitted rows.
	Known []float32
	// Unseen sums the squares of the lengths of a text's unseen words, as WordLengths measures them.
	Unseen []float32
	Empty  []bool // the text is blank
}

// Width counts the terms.
func (c *Counts) Width() int { return c.width() }

// WordLengths is as for a Vectorizer.
func (c *Counts) WordLengths() []uint8 {
	c.measureOnce.Do(func() { c.lengths = c.wordLengths() })
	return c.lengths
}

// subset resolves a row subset, in which nil means every row.
func (c *Counts) subset(rows []int32) (n int, row func(i int) int) {
	if rows == nil {
		return c.terms.rows, func(i int) int { return i }
	}
	return len(rows), func(i int) int { return int(rows[i]) }
}

// Transform gives unit vectors for the rows, or for all if rows is nil. They
// are bit for bit those of a Vectorizer with the same weights.
func (c *Counts) Transform(weights []float32, rows []int32) *Batch {
	const grain = 2048
	n, row := c.subset(rows)
	b := &Batch{Known: make([]float32, n), Unseen: make([]float32, n), Empty: make([]bool, n)}
	// Each part of the rows fills its own stretch of the matrix, which has room for all their terms.
	var starts []int
	terms := 0
	for i := range n {
		if i%grain == 0 {
			starts = append(starts, terms)
		}
		terms += int(c.distinct[row(i)])
	}
	parts := make([]vector.Sparse, len(starts))
	m := &b.Vectors
	m.Width, m.Starts = len(weights), make([]int64, 1, n+1)
	m.Cols, m.Values = make([]uint32, 0, terms), make([]float32, 0, terms)
	highest := highestWeight(weights)
	_ = parallel.Ranges(context.Background(), n, grain, func() func(int, int) { // never cancelled
		w := weigher{vocabulary: &c.vocabulary, weights: weights, highest: highest}
		return func(lo, hi int) {
			at := starts[lo/grain]
			part := vector.Sparse{Starts: make([]int64, 1, hi-lo+1), Cols: m.Cols[at:at], Values: m.Values[at:at]}
			for i := lo; i < hi; i++ {
				b.Known[i], b.Unseen[i] = w.weigh(c.terms.row(row(i)), unseenWords{}, &part)
				b.Empty[i] = c.blank[row(i)]
			}
			parts[lo/grain] = part
		}
	})
	for _, part := range parts { // unless some term had no weight, each is in its place already
		for _, end := range part.Starts[1:] {
			m.Starts = append(m.Starts, int64(len(m.Cols))+end)
		}
		m.Cols, m.Values = append(m.Cols, part.Cols...), append(m.Values, part.Values...)
	}
	return b
}

// Vectorizer gives what is needed to transform new texts. It keeps weights.
func (c *Counts) Vectorizer(weights []float32) *Vectorizer {
	return newVectorizer(&c.vocabulary, weights)
}
