package knn

import (
	"encoding/binary"
	"math"
	"unsafe"
)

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
	const chunkPairs = chunkWidth / 2
	for block = from; block < len(s.scales)/blockRows; block++ {
		var sums [blockRows]float32
		for pair := 0; pair < len(s.query); pair += chunkPairs {
			chunk := s.query[pair:min(pair+chunkPairs, len(s.query))]
			addDots(&sums, s.step, chunk, s.codes[(block*len(s.query)+pair)*2*blockRows:])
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

// addDots adds step times a chunk's dot product to each row's sum. One uint64
// multiplication serves four lanes. Lanes carry into each other on the way, but
// each final sum fits 16 bits, so the carries cancel.
func addDots(sums *[blockRows]float32, step float32, query []uint32, codes []int8) {
	const ones, lowBytes, signs = 0x0001000100010001, 0x00ff00ff00ff00ff, 0x8080808080808080
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&codes[0])), len(codes))
	var dots [blockRows / 4]uint64
	start := uint64(1 << 15) // makes each sum positive
	for i, pair := range query {
		a, b := uint64(uint8(pair))-codeShift, uint64(uint8(pair>>8))-codeShift
		start -= codeShift * (a + b) // undoes the flip of the signs
		words := (*[2 * blockRows]byte)(bytes[i*2*blockRows:])
		for j := range dots {
			word := binary.LittleEndian.Uint64(words[8*j:8*j+8]) ^ signs
			dots[j] += a*(word&lowBytes) + b*(word>>8&lowBytes)
		}
	}
	for j, four := range dots {
		four += start * ones
		row := j&^3*4 + j&3*2 // its lanes hold this row, and those 8, 1 and 9 later
		for _, later := range [...]int{0, 8, 1, 9} {
			sums[(row+later)&(blockRows-1)] += step * float32(int(uint16(four))-1<<15)
			four >>= 16
		}
	}
}
