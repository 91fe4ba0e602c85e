package knn

import "math"

// These are the definitions of the dense kernels. Vectors are a multiple of 4 long.

// boxGapGeneric is the squared distance from a point to a box.
func boxGapGeneric(point []float64, box []float32) float64 {
	low, high := box[:len(point)], box[len(point):][:len(point)]
	sum := 0.0
	for col, value := range point {
		gap := max(float64(low[col])-value, value-float64(high[col]), 0)
		sum += gap * gap
	}
	return sum
}

// quantizeGeneric rounds point − centre to the finest step, no less than finest,
// that keeps each code within ±levels and each chunk within chunkLength. It sums
// in the assembly's order, since the result is saved in the model.
func quantizeGeneric(point []float64, centre []float32, levels, finest float64, pairs []uint32) (c coding) {
	var peak2, chunk2 float64
	for lo := 0; lo < len(point); lo += chunkWidth {
		var sums [4]float64
		for col := lo; col < min(lo+chunkWidth, len(point)); col++ {
			gap := point[col] - float64(centre[col])
			square := float64(gap * gap)
			sums[col%4] += square
			peak2 = max(peak2, square)
		}
		sum := (sums[0] + sums[2]) + (sums[1] + sums[3])
		c.length2, chunk2 = c.length2+sum, max(chunk2, sum)
	}
	c.step = max(math.Sqrt(max(peak2/(levels*levels), chunk2/(chunkLength*chunkLength))), finest)
	perStep := 1 / c.step
	var losses [4]float64
	clear(pairs)
	for col, value := range point {
		steps := float64((value - float64(centre[col])) * perStep)
		code := math.RoundToEven(steps)
		losses[col%4] += float64((steps - code) * (steps - code))
		pairs[col/2] |= uint32(code+codeShift) * 0x10001 << (col % 2 * 8)
	}
	c.loss2 = (losses[0] + losses[2]) + (losses[1] + losses[3])
	return c
}

// nextGeneric finds the first block, from the given one on, in which a bound is
// within the limit, and marks such rows. At the end of the leaf no row is marked.
func (s *blockScan) nextGeneric(from int) (block int, rows uint64) {
	chunks := chunksOf(2 * len(s.query))
	for block = from; block < len(s.scales)/blockRows; block++ {
		var sums [blockRows]float32
		for chunk := range chunks {
			dots := [blockRows]int16(s.offsets[(block*chunks+chunk)*blockRows:])
			for pair := chunk * chunkWidth / 2; pair < min((chunk+1)*chunkWidth/2, len(s.query)); pair++ {
				a, b := int16(uint8(s.query[pair])), int16(uint8(s.query[pair]>>8))
				codes := (*[2 * blockRows]int8)(s.codes[(block*len(s.query)+pair)*2*blockRows:])
				for lane := range blockRows {
					dots[lane] += a*int16(codes[2*lane]) + b*int16(codes[2*lane+1])
				}
			}
			for row := range sums {
				sums[row] += s.step * float32(dots[laneOf(row)])
			}
		}
		for row, sum := range sums {
			slot := block*blockRows + row
			if s.bounds[row] = s.biases[slot] - s.scales[slot]*(sum+s.margin); s.bounds[row] <= s.limit {
				rows |= 1 << row
			}
		}
		if rows != 0 {
			break
		}
	}
	return block, rows
}
