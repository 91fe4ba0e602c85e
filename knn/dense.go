package knn

// The dense scan rules out nearly all of a leaf's points from 8-bit codes.
//
// Take a point r and a query v, both relative to the leaf's centre. Then r is
// within distance T of v only if |r|²/2 − v·r ≤ (T² − |v|²)/2. Each is rounded to
// whole numbers of a step of its own: r = s(R + e) and v = a(V + f), where e and f
// are what rounding lost. By Cauchy–Schwarz,
//
//	v·r = s(a V·R + a f·R + v·e) ≤ s(a V·R + margin),  margin = a|f| max|R| + |v| max|e|
//
// so |r|²/2 − s(a V·R + margin) is a lower bound that needs only an integer dot
// product. The steps are chosen so that over a chunk of 32 columns V·R fits 16
// bits, which lets one instruction do 32 multiplications. Lengths are in units of
// the leaf's size, so float32 neither overflows nor underflows at any scale.

import "math"

const (
	blockRows  = 64
	chunkWidth = 32

	// Rounding lengthens a chunk's code by √32/2 at most, and (178 + 2.83)² < 2¹⁵.
	chunkLength = 178
	// A query's codes are stored plus 128. Two products then fit 16 bits: 2·255·63 < 2¹⁵.
	queryLevels, pointLevels, codeShift = 127, 63, 128

	finestStep, coarsestStep = 1e-12, 1e20 // in a leaf's units

	// wideSlack is well above the relative error of a float64 sum over maxTreeWidth columns.
	wideSlack = 1e-11
	// narrowSlack is twice the relative error of a float32 operation.
	narrowSlack = 1.0 / (1 << 23)
)

// strideOf pads a width to whole vectors of four float64s.
func strideOf(width int) int  { return (width + 3) &^ 3 }
func chunksOf(stride int) int { return (stride + chunkWidth - 1) / chunkWidth }

// A frame is what the bound needs to know about a leaf.
const (
	frameUnit    = iota // its size
	frameLongest        // max|R|
	frameLoss           // max|e|
	frameSize
)

// A coding describes a vector that was rounded to codes.
type coding struct {
	step    float64
	length2 float64 // the vector's squared length
	loss2   float64 // the squared length of the rounding error, in steps
}

// blockScan is a coded query and the blocks of one leaf. Within a block the codes
// go by pair of columns, then by lane; the offsets by chunk, then by lane.
type blockScan struct {
	query          []uint32 // for each pair of columns, their two codes, twice
	codes          []int8
	offsets        []int16 // cancel codeShift, modulo 2¹⁶
	scales, biases []float32
	step, margin   float32
	base, scale    float64 // for boundOf
	limit          float32
	bounds         [blockRows]float32 // of the block last returned
}

// laneOf places the rows of a block so that the even 16-bit lanes of a vector
// hold eight rows in order, and the odd lanes the next eight.
func laneOf(row int) int { return row&^15 | row&7<<1 | row>>3&1 }

// encodeLeaf fills in the frame of a leaf, and the codes of its points.
func (t *Tree) encodeLeaf(leaf int32, points []float32, stride int) {
	frame, box := t.Frames[int(leaf)*frameSize:][:frameSize], t.box(leaf, stride)
	unit := 0.0
	for col := range stride {
		unit = max(unit, float64(box[stride+col])-float64(box[col]))
	}
	if unit == 0 {
		unit = 1
	}
	frame[frameUnit] = unit
	wide, pairs := make([]float64, stride), make([]uint32, stride/2)
	for slot := int(t.FirstBlock[leaf]) * blockRows; slot < int(t.FirstBlock[leaf+1])*blockRows; slot++ {
		if len(points) == 0 {
			t.Biases[slot] = float32(math.Inf(1))
			continue
		}
		for col := range wide {
			wide[col] = float64(points[col])
		}
		points = points[stride:]
		c := quantize(wide, t.centre(leaf, stride), pointLevels, unit*finestStep, pairs)
		t.storeCodes(slot, pairs)
		t.Scales[slot] = float32(c.step / unit)
		t.Biases[slot] = float32(c.length2 / (unit * unit) * (0.5 * (1 - 4*narrowSlack)))
		loss := math.Sqrt(c.loss2)
		frame[frameLongest] = max(frame[frameLongest], math.Sqrt(c.length2)/c.step+loss)
		frame[frameLoss] = max(frame[frameLoss], loss)
	}
}

func (t *Tree) storeCodes(slot int, pairs []uint32) {
	first, lane := slot&^(blockRows-1), laneOf(slot%blockRows)
	codes, offsets := t.Codes[first*2*len(pairs)+2*lane:], t.Offsets[first*chunksOf(2*len(pairs))+lane:]
	for i, pair := range pairs {
		a, b := int8(pair-codeShift), int8(pair>>8-codeShift)
		codes[i*2*blockRows], codes[i*2*blockRows+1] = a, b
		offsets[i/(chunkWidth/2)*blockRows] -= codeShift * (int16(a) + int16(b))
	}
}

// boundOf turns a squared distance into a bound. It is finite, so that empty slots never pass.
func (s *blockScan) boundOf(distance2 float64) float32 {
	bound := (distance2 - s.base) * s.scale
	if math.Abs(bound) > math.MaxFloat32 {
		bound = math.Copysign(math.MaxFloat32, bound)
	}
	return float32(bound)
}

// aim readies the scan of a leaf.
func (s *blockScan) aim(t *Tree, leaf int32, query []float64) {
	stride, chunks := len(query), chunksOf(len(query))
	lo, hi := int(t.FirstBlock[leaf])*blockRows, int(t.FirstBlock[leaf+1])*blockRows
	s.codes, s.offsets = t.Codes[lo*stride:hi*stride], t.Offsets[lo*chunks:hi*chunks]
	s.scales, s.biases = t.Scales[lo:hi], t.Biases[lo:hi]
	frame := t.Frames[int(leaf)*frameSize:][:frameSize]
	unit := frame[frameUnit]
	c := quantize(query, t.centre(leaf, stride), queryLevels, unit*finestStep, s.query)
	if c.step > unit*coarsestStep {
		s.step, s.margin, s.base, s.scale = 0, 0, math.Inf(-1), 1 // from so far away, nothing is ruled out
		return
	}
	lost := c.step*math.Sqrt(c.loss2)*frame[frameLongest] + math.Sqrt(c.length2)*frame[frameLoss]
	// The scan's own float32 arithmetic errs in proportion to its largest sum.
	rounding := (c.step*float64(chunks<<15) + lost) * float64(chunks+6) * narrowSlack
	s.step, s.margin = float32(c.step/unit), float32((lost+rounding)/unit)
	s.base, s.scale = c.length2*(1-wideSlack), 0.5/(unit*unit)
}
