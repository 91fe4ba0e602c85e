package linear

import (
	"errors"
	"fmt"
	"slices"

	"example.com/kith/knn/vector"
)

// entry is one non-zero weight. A fit makes lists of them, in which each
// column's classes ascend from the first list to the last.
type entry struct {
	col, class uint32
	weight     float32
}

func checkSetting(name string, value float64) error {
	const least, most = 1e-10, 1e10
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s must be from %g to %g, not %g", name, least, most, value)
}

// newModel starts a model without weights, and counts the rows of each class.
func newModel(rows *vector.Sparse, labels []int32, classes int) (m *Model, sizes []int, err error) {
	if rows.Len() == 0 {
		return nil, nil, errors.New("there are no rows to learn from")
	}
	if len(labels) != rows.Len() {
		return nil, nil, fmt.Errorf("there are %d labels for %d rows", len(labels), rows.Len())
	}
	sizes = make([]int, classes)
	for _, class := range labels {
		sizes[class]++
	}
	m = &Model{Width: rows.Width, Bias: make([]float64, classes), Shared: make([]float64, classes)}
	for class, size := range sizes {
		if size == 0 {
			m.Absent = append(m.Absent, int32(class))
		}
	}
	return m, sizes, nil
}

// rowWeight is the weight of a class's rows at which every class weighs the same, and the mean is 1.
func rowWeight(size, rows, classes int) float64 {
	return float64(rows) / (float64(classes) * float64(max(size, 1)))
}

// columnSizes counts each column's entries.
func columnSizes(width int, lists [][]entry) []int32 {
	sizes := make([]int32, width)
	for _, list := range lists {
		for _, e := range list {
			sizes[e.col]++
		}
	}
	return sizes
}

// store keeps the weights in the smaller form.
func (m *Model) store(lists [][]entry, sizes []int32) {
	classes, starts := len(m.Bias), make([]int64, m.Width+1)
	for col, size := range sizes {
		if 2*int(size) > classes { // such columns are few but make most of the work, and a full one adds quickest
			size = int32(classes)
		}
		starts[col+1] = starts[col] + int64(size)
	}
	if denseBytes, sparseBytes := 4*m.Width*classes, 8*(m.Width+int(starts[m.Width])); denseBytes <= sparseBytes {
		m.storeDense(lists, sizes)
	} else {
		m.storeSparse(lists, starts)
	}
}

func (m *Model) storeDense(lists [][]entry, sizes []int32) {
	classes := len(m.Bias)
	m.Dense = make([]float32, m.Width*classes)
	for col, size := range sizes {
		if size > 0 {
			for class, weight := range m.Shared {
				m.Dense[col*classes+class] = float32(weight)
			}
		}
	}
	m.Shared = nil
	for _, list := range lists {
		for _, e := range list {
			m.Dense[int(e.col)*classes+int(e.class)] += e.weight
		}
	}
}

func (m *Model) storeSparse(lists [][]entry, starts []int64) {
	classes, weights := make([]uint32, starts[m.Width]), make([]float32, starts[m.Width])
	m.Sparse = vector.Sparse{Width: len(m.Bias), Starts: starts, Cols: classes, Values: weights}
	isFull := func(col int) bool { return int(starts[col+1]-starts[col]) == len(m.Bias) }
	next := slices.Clone(starts)
	for _, list := range lists {
		for _, e := range list {
			at := next[e.col]
			next[e.col]++
			if isFull(int(e.col)) {
				at = starts[e.col] + int64(e.class)
			}
			classes[at], weights[at] = e.class, e.weight
		}
	}
	for col := range m.Width {
		if isFull(col) {
			for class := range m.Bias {
				classes[int(starts[col])+class] = uint32(class)
			}
		}
	}
}
