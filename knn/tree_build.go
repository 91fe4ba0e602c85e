package knn

import (
	"context"
	"hash/maphash"
	"math/bits"
	"slices"
	"unsafe"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn/vector"
)

type treeBuilder struct {
	*Tree
	stride  int
	cells   []float32 // every row, with its zeros
	members [][]int32 // by leaf: the first row of each of its points
}

func newTree(rows *vector.Sparse) *Tree {
	b := &treeBuilder{Tree: &Tree{FirstBlock: []int32{0}}, stride: strideOf(rows.Width)}
	b.split(b.distinct(b.fillIn(rows)))
	nodes, slots := len(b.Right), int(b.FirstBlock[len(b.Right)])*blockRows
	b.FirstRows = slices.Repeat([]int32{-1}, slots)
	b.Boxes, b.Centres = make([]float32, 2*nodes*b.stride), make([]float32, nodes*b.stride)
	b.Frames, b.Points = make([]float64, nodes*frameSize), make([]float32, slots*b.stride)
	b.Codes, b.Offsets = make([]int8, slots*b.stride), make([]int16, slots*chunksOf(b.stride))
	b.Scales, b.Biases = make([]float32, slots), make([]float32, slots)
	_ = parallel.For(context.Background(), nodes, 16, func(lo, hi int) {
		for node := int32(lo); node < int32(hi); node++ {
			if b.Right[node] == 0 {
				b.fillLeaf(node)
			}
		}
	})
	for node := int32(nodes - 1); node >= 0; node-- {
		if right := b.Right[node]; right != 0 {
			box, other := b.box(node, b.stride), b.box(right, b.stride)
			copy(box, b.box(node+1, b.stride))
			widenBox(box, other[:b.stride])
			widenBox(box, other[b.stride:])
		}
	}
	return b.Tree
}

func (b *treeBuilder) point(row int32) []float32 { return b.cells[int(row)*b.stride:][:b.stride] }

// fillIn makes the rows dense, and hashes them.
func (b *treeBuilder) fillIn(rows *vector.Sparse) (hashes []uint64) {
	const grain = 4096
	b.cells, hashes = make([]float32, rows.Len()*b.stride), make([]uint64, rows.Len())
	longest := make([]float64, rows.Len()/grain+1)
	seed := maphash.MakeSeed()
	_ = parallel.For(context.Background(), rows.Len(), grain, func(lo, hi int) {
		most := 0.0
		for i := lo; i < hi; i++ {
			row, point, length := rows.Row(i), b.point(int32(i)), 0.0
			for j, value := range row.Values {
				point[row.Cols[j]] = value
				length += float64(value) * float64(value)
			}
			most = max(most, length)
			hashes[i] = maphash.Bytes(seed, unsafe.Slice((*byte)(unsafe.Pointer(&point[0])), 4*b.stride))
		}
		longest[lo/grain] = most
	})
	b.Longest = slices.Max(longest)
	return hashes
}

// distinct gives the first of each set of equal rows, and chains the others to
// it. A search then meets a point once, however often it was repeated.
func (b *treeBuilder) distinct(hashes []uint64) (firsts []int32) {
	b.NextCopy, firsts = make([]int32, len(hashes)), make([]int32, 0, len(hashes))
	latest := make([]int32, 2<<bits.Len(uint(len(hashes)))) // a row plus 1, by hash
	mask := uint64(len(latest) - 1)
	for row, hash := range hashes {
		for at := hash & mask; ; at = (at + 1) & mask {
			if other := latest[at] - 1; other < 0 {
				firsts = append(firsts, int32(row))
			} else if hashes[other] == hash && slices.Equal(b.point(other), b.point(int32(row))) {
				b.NextCopy[other] = int32(row)
			} else {
				continue
			}
			latest[at] = int32(row) + 1
			break
		}
	}
	if len(firsts) == len(hashes) {
		b.NextCopy = nil
	}
	return firsts
}

// split adds the subtree that holds rows.
func (b *treeBuilder) split(rows []int32) {
	node := len(b.Right)
	b.Right, b.Axes, b.Cuts = append(b.Right, 0), append(b.Axes, 0), append(b.Cuts, 0)
	b.members, b.FirstBlock = append(b.members, rows), append(b.FirstBlock, b.FirstBlock[node])
	left := 0
	if len(rows) > leafSize(b.stride) {
		b.Axes[node], b.Cuts[node] = b.chooseCut(rows)
		left = b.partition(rows, b.Axes[node], b.Cuts[node])
	}
	if left == 0 || left == len(rows) {
		b.FirstBlock[node+1] += int32((len(rows) + blockRows - 1) / blockRows)
		return
	}
	b.members[node] = nil
	b.split(rows[:left])
	b.Right[node] = int32(len(b.Right))
	b.split(rows[left:])
}

// chooseCut takes the axis of greatest variance in a sample, and cuts it where
// the two sides are tightest. Unlike the median, that falls between clusters
// and sets outliers apart, which keeps boxes small and codes precise.
func (b *treeBuilder) chooseCut(rows []int32) (axis int32, cut float32) {
	const sampleSize = 64
	var values, widest [sampleSize]float64
	greatest, widestSum := 0.0, 0.0
	for col := range b.stride {
		sum, spread := 0.0, 0.0
		for i := range values {
			values[i] = float64(b.point(rows[i*len(rows)/sampleSize])[col])
			sum += values[i]
		}
		for _, value := range values {
			gap := value - float64(sum/sampleSize)
			spread += float64(gap * gap)
		}
		if spread > greatest {
			axis, greatest, widest, widestSum = int32(col), spread, values, sum
		}
	}
	slices.Sort(widest[:])
	best, below := -1.0, 0.0
	for i, value := range widest[:sampleSize-1] {
		below += value - float64(widestSum/sampleSize)
		next := widest[i+1]
		if between := below * below / float64((i+1)*(sampleSize-i-1)); between > best && value < next {
			if best, cut = between, float32((value+next)/2); float64(cut) == next {
				cut = float32(value)
			}
		}
	}
	return axis, cut
}

// partition moves the rows that go left to the front, and counts them.
func (b *treeBuilder) partition(rows []int32, axis int32, cut float32) (left int) {
	column, stride := b.cells[axis:], b.stride
	for i, row := range rows {
		rows[i], rows[left] = rows[left], row
		step := 0 // so that the compiler needs no branch
		if column[int(row)*stride] <= cut {
			step = 1
		}
		left += step
	}
	return left
}

func (b *treeBuilder) fillLeaf(leaf int32) {
	rows, box := b.members[leaf], b.box(leaf, b.stride)
	first := int(b.FirstBlock[leaf]) * blockRows
	copy(b.FirstRows[first:], rows)
	points := b.Points[first*b.stride:][:len(rows)*b.stride]
	for i, row := range rows {
		copy(points[i*b.stride:], b.point(row))
	}
	copy(box, points[:b.stride])
	copy(box[b.stride:], points)
	sums := make([]float64, b.stride)
	for point := range slices.Chunk(points, b.stride) {
		widenBox(box, point)
		for col, value := range point {
			sums[col] += float64(value)
		}
	}
	centre := b.centre(leaf, b.stride)
	for col, sum := range sums {
		centre[col] = float32(sum / float64(len(rows)))
	}
	b.encodeLeaf(leaf, points, b.stride)
}

func widenBox(box, point []float32) {
	low, high := box[:len(point)], box[len(point):][:len(point)]
	for col, value := range point {
		if value < low[col] {
			low[col] = value
		}
		if value > high[col] {
			high[col] = value
		}
	}
}
