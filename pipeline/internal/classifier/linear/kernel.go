package linear

import "example.com/kith/knn/vector"

// A block has 1, narrowLanes or wideLanes lanes, and its weights are by column
// and then lane. The functions here define the results, which the assembly
// matches bit for bit: each product is rounded before it is added.
const (
	narrowLanes = 8
	wideLanes   = 16
)

// dotGeneric sets each lane's product with the row. It sums the even and the
// odd postings apart, so that two additions can be under way at once.
func dotGeneric(weights []float32, row vector.Row, products []float32) {
	lanes := len(products)
	if lanes == 1 {
		products[0] = dotOne(weights, row)
		return
	}
	var sums [2][wideLanes]float32
	for i, col := range row.Cols {
		value, sum := row.Values[i], sums[i&1][:lanes]
		for lane, w := range weights[int(col)*lanes:][:lanes] {
			sum[lane] += float32(w * value)
		}
	}
	for lane := range products {
		products[lane] = sums[0][lane] + sums[1][lane]
	}
}

func dotOne(weights []float32, row vector.Row) float32 {
	var even, odd float32
	cols, values := row.Cols, row.Values[:len(row.Cols)]
	for i := 1; i < len(cols); i += 2 {
		even += float32(weights[cols[i-1]] * values[i-1])
		odd += float32(weights[cols[i]] * values[i])
	}
	if last := len(cols) - 1; last&1 == 0 {
		even += float32(weights[cols[last]] * values[last])
	}
	return even + odd
}

// updateGeneric adds the row, times each lane's step, to that lane's weights.
func updateGeneric(weights []float32, row vector.Row, steps []float32) {
	lanes, values := len(steps), row.Values[:len(row.Cols)]
	for lane, step := range steps {
		if step == 0 {
			continue
		}
		for i, col := range row.Cols {
			weights[int(col)*lanes+lane] += float32(step * values[i])
		}
	}
}

// addScaledGeneric adds the first values, times scale, to dst.
func addScaledGeneric(dst []float64, values []float32, scale float64) {
	for i, value := range values[:len(dst)] {
		dst[i] += float64(scale * float64(value))
	}
}
