// Package linear fits the two linear classifiers: multinomial Naive Bayes and
// a one-vs-rest support vector machine.
package linear

import (
	"errors"
	"math"
	"slices"

	"example.com/kith/internal/bounds"
	"example.com/kith/knn/vector"
)

const (
	// absentGap is how far a class without training rows scores below all others.
	absentGap = 10
	// negligibleLog is the log of a probability too small to change a sum of them.
	negligibleLog = -30
)

// Model gives each class a bias plus a weighted sum of a row's values. The
// tagged fields are its stored form: call Open after filling them in.
type Model struct {
	Width  int       `kith:"width"`
	Bias   []float64 `kith:"bias"`              // by class
	Absent []int32   `kith:"absent"`            // the classes without training rows, ascending
	Bayes  bool      `kith:"log_probabilities"` // scores are normalised to log-probabilities

	// The weights are in whichever form is smaller: Dense, by column and then
	// class, or Sparse, with a row for each column. There, every column that
	// has any weights also has Shared, by class, added to them. Its row may hold zeros.
	Dense  []float32     `kith:"dense"`
	Sparse vector.Sparse `kith:"sparse"`
	Shared []float64     `kith:"shared"`
}

// Open checks that the parts of a stored model fit together.
func (m *Model) Open() error {
	classes := len(m.Bias)
	fits := len(m.Absent) < classes &&
		!slices.ContainsFunc(m.Absent, func(class int32) bool { return class < 0 || int(class) >= classes })
	if m.isDense() {
		fits = fits && len(m.Dense)%classes == 0 && len(m.Dense)/classes == m.Width
	} else {
		fits = fits && m.Sparse.Len() == m.Width && m.Sparse.Width == classes && len(m.Shared) == classes
	}
	if !fits || !bounds.Finite(m.Bias, m.Shared) || !bounds.Finite(m.Dense, m.Sparse.Values) {
		return errors.New("the parts of a linear model do not fit together")
	}
	return m.Sparse.Check()
}

func (m *Model) isDense() bool { return m.Sparse.Len() == 0 }

// Scores fills dst with a score for each class: margins for an SVM, and
// log-probabilities for Naive Bayes. Columns unseen in training count for
// nothing. A class without training rows scores well below all others.
func (m *Model) Scores(row vector.Row, dst []float64) {
	dst = dst[:len(m.Bias)]
	copy(dst, m.Bias)
	known, _ := slices.BinarySearch(row.Cols, uint32(m.Width))
	row.Cols = row.Cols[:known]
	if m.isDense() {
		m.addDense(row, dst)
	} else {
		m.addSparse(row, dst)
	}
	fill(dst, m.Absent, math.Inf(-1))
	if m.Bayes {
		normalise(dst)
	}
	if len(m.Absent) > 0 {
		fill(dst, m.Absent, math.Inf(1))
		fill(dst, m.Absent, slices.Min(dst)-absentGap)
	}
}

func fill(scores []float64, classes []int32, score float64) {
	for _, class := range classes {
		scores[class] = score
	}
}

func (m *Model) addDense(row vector.Row, dst []float64) {
	for i, col := range row.Cols {
		addScaledGeneric(dst, m.Dense[int(col)*len(dst):], float64(row.Values[i]))
	}
}

func (m *Model) addSparse(row vector.Row, dst []float64) {
	mass := 0.0
	for i, col := range row.Cols {
		value, weights := float64(row.Values[i]), m.Sparse.Row(int(col))
		switch len(weights.Cols) {
		case 0:
			continue
		case len(dst):
			addScaled(dst, weights.Values, value)
		default:
			addRow(dst, weights, value)
		}
		mass += value
	}
	for class, weight := range m.Shared {
		dst[class] += float64(mass * weight)
	}
}

func addRow(dst []float64, row vector.Row, scale float64) {
	values := row.Values[:len(row.Cols)]
	for i, col := range row.Cols {
		dst[col] += float64(scale * float64(values[i]))
	}
}

// normalise turns log-likelihoods into log-probabilities.
func normalise(scores []float64) {
	top := math.Inf(-1)
	for _, score := range scores {
		if score > top {
			top = score
		}
	}
	sum := 0.0
	for _, score := range scores {
		if score-top > negligibleLog {
			sum += smallExp(score - top)
		}
	}
	total := top + math.Log(sum)
	for class := range scores {
		scores[class] -= total
	}
}

// smallExp is math.Exp from negligibleLog to 0, to within 1e-12, and faster. With
// thousands of classes it is most of the work of scoring.
func smallExp(x float64) float64 {
	x *= 1.0 / 256
	y := 1.0/120 + float64(x*(1.0/720))
	y = 1.0/24 + float64(x*y)
	y = 1.0/6 + float64(x*y)
	y = 1.0/2 + float64(x*y)
	y = 1 + float64(x*y)
	y = 1 + float64(x*y)
	y = (y * y) * (y * y)
	y = (y * y) * (y * y)
	y = (y * y) * (y * y)
	return float64((y * y) * (y * y))
}

// Pull is how much one unit of a column favours a class over the average class.
func (m *Model) Pull(col uint32, class int32) float64 {
	if int(col) >= m.Width || slices.Contains(m.Absent, class) {
		return 0
	}
	classes := len(m.Bias)
	var own, total float64
	if m.isDense() {
		weights := m.Dense[int(col)*classes:][:classes]
		own, total = float64(weights[class]), sum(weights)
	} else if weights := m.Sparse.Row(int(col)); len(weights.Cols) > 0 {
		own, total = m.Shared[class], sum(m.Shared)+sum(weights.Values)
		if i, found := slices.BinarySearch(weights.Cols, uint32(class)); found {
			own += float64(weights.Values[i])
		}
	}
	return own - total/float64(classes-len(m.Absent))
}

func sum[T float32 | float64](values []T) float64 {
	total := 0.0
	for _, value := range values {
		total += float64(value)
	}
	return total
}
