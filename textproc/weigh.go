package textproc

import (
	"math"
	"slices"
	"unicode/utf8"

	"example.com/kith/knn/vector"
)

// A weight of plain 0 belongs to a term that the fitted rows lack. A term that
// they have but selection left out weighs -0, and so is not taken for unseen.
func seen(weight float32) bool { return math.Float32bits(weight) != 0 }

func leftOut() float32 { return float32(math.Copysign(0, -1)) }

func highestWeight(weights []float32) float32 {
	var highest float32
	for _, w := range weights {
		if w > highest {
			highest = w
		}
	}
	return highest
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

const tabledCounts = 64

// frequencies gives what a term weighs for occurring so many times.
type frequencies struct {
	of    func(count float64) float64
	table [tabledCounts]float64
}

func newFrequencies(of func(count float64) float64) *frequencies {
	f := &frequencies{of: of}
	for count := 1; count < tabledCounts; count++ {
		f.table[count] = of(float64(count))
	}
	return f
}

var (
	rawCounts    = newFrequencies(func(count float64) float64 { return count })
	dampedCounts = newFrequencies(func(count float64) float64 { return 1 + math.Log(count) })
)

// weigher turns sorted terms into a vector, for training and classifying alike.
type weigher struct {
	*vocabulary
	weights []float32
	highest float32

	cols   []uint32
	counts []uint32
	values []float64
}

// unseenWords counts a text's telling words that the fitted rows lack.
type unseenWords struct{ count, squaredLengths int }

func (u *unseenWords) add(word []byte, times int) {
	length := wordLength(word)
	u.count += times
	u.squaredLengths += times * length * length
}

// wordLength stops at the number of letters beyond which a word says no more of its topic.
func wordLength(word []byte) int { return min(utf8.RuneCount(word), 6) }

// weigh appends a row to m, and returns the text's Batch.Known and Batch.Unseen.
// It is given the text's words that have no column.
func (w *weigher) weigh(terms []uint32, unseen unseenWords, m *vector.Sparse) (known, squaredLengths float32) {
	cols, counts := w.runs(terms)
	shared := w.sharedKinds(cols, counts, &unseen)
	cols, values := w.weighted(cols, counts)
	start := len(m.Cols)
	m.Cols, m.Values = append(m.Cols, cols...), slices.Grow(m.Values, len(cols))[:start+len(cols)]
	squares := w.normalize(vector.Row{Cols: cols, Values: m.Values[start:]}, values)
	m.EndRow()
	if shared&telling == 0 {
		return 0, float32(unseen.squaredLengths)
	}
	highest := float64(w.highest)
	return float32(math.Sqrt(squares / (squares + float64(float64(unseen.count)*highest*highest)))), float32(unseen.squaredLengths)
}

// sharedKinds joins the kinds of the words that have a weight, and counts the unseen ones.
func (w *weigher) sharedKinds(cols, counts []uint32, unseen *unseenWords) (shared kind) {
	kinds, weights := w.Kinds, w.weights
	for i, col := range cols {
		if int(col) >= len(kinds) {
			break
		}
		if weights[col] != 0 {
			shared |= kinds[col]
		} else if kinds[col]&telling != 0 && !seen(weights[col]) {
			unseen.add(w.Words.key(col), int(counts[i]))
		}
	}
	return shared
}

// weighted keeps, in place, the columns that have a weight, and gives their values.
func (w *weigher) weighted(cols, counts []uint32) ([]uint32, []float64) {
	w.values = slices.Grow(w.values[:0], len(cols))
	values, weights, tf := w.values[:len(cols)], w.weights, dampedCounts
	if w.analyzer.sklearn {
		tf = rawCounts
	}
	n := 0
	for i, count := range counts[:len(cols)] {
		col := cols[i]
		cols[n], values[n] = col, tf.table[count%tabledCounts]*float64(weights[col])
		if count >= tabledCounts {
			values[n] = tf.of(float64(count)) * float64(weights[col])
		}
		n += one(weights[col] > 0)
	}
	return cols[:n], values[:n]
}

// runs gives the distinct terms and their counts, without a branch that repeats would upset.
func (w *weigher) runs(terms []uint32) (cols, counts []uint32) {
	w.cols, w.counts = slices.Grow(w.cols[:0], len(terms)), slices.Grow(w.counts[:0], len(terms))
	cols, counts = w.cols[:len(terms)], w.counts[:len(terms)]
	last, count, previous := -1, 0, uint32(absent)
	for _, col := range terms {
		isNew := one(col != previous)
		last, count = last+isNew, count&(isNew-1)+1
		cols[last], counts[last], previous = col, uint32(count), col
	}
	return cols[:last+1], counts[:last+1]
}

// gramShare is the n-grams' part of a vector's squared length.
const gramShare = 1.0 / 3

// normalize gives the row length 1, shared between the n-grams and the other
// terms, and returns the squared length that those others had.
func (w *weigher) normalize(row vector.Row, values []float64) float64 {
	grams, ofGrams, ofOthers := len(values), 1.0, 1.0
	if w.Recipe == Chars {
		if grams, _ = slices.BinarySearch(row.Cols, w.firstGram()); 0 < grams && grams < len(values) {
			ofGrams, ofOthers = gramShare, 1-gramShare
		}
		scale(row.Values[grams:], values[grams:], ofGrams)
	}
	return scale(row.Values[:grams], values[:grams], ofOthers)
}

func scale(dst []float32, values []float64, squaredLength float64) (squares float64) {
	for _, v := range values {
		squares += float64(v * v)
	}
	factor := math.Sqrt(squaredLength / squares)
	for i, v := range values {
		dst[i] = float32(v * factor)
	}
	return squares
}
