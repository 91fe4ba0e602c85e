package knn

import (
	"math"
	"slices"

	"example.com/kith/knn/vector"
)

// Tree is a k-d tree over the distinct rows of a narrow, well-filled matrix. With
// few columns its boxes rule out most leaves; with many, the search is a scan
// of the leaves' 8-bit codes (see dense.go). Both only prune.
type Tree struct {
	Longest float64 // the greatest squared length of a row

	// By node, in preorder, so that the left child of node n is n+1.
	Right      []int32   // 0 in a leaf
	Axes       []int32   // points go left if their value on the axis is
	Cuts       []float32 // at most the cut
	Boxes      []float32 // the low corner, then the high one
	FirstBlock []int32   // with one more for the end
	Centres    []float32 // of leaves: what the codes are relative to
	Frames     []float64 // of leaves: a frame's three numbers

	// By slot. A leaf is whole blocks of slots, the last of which may be empty.
	Points         []float32
	FirstRows      []int32 // the lowest row that equals the point; -1 in an empty slot
	Codes          []int8
	Offsets        []int16
	Scales, Biases []float32

	NextCopy []int32 // by row: the next one equal to it, or 0. Empty if all rows differ.
}

const maxTreeWidth = 2048

// suitsTree weighs a scan of every cell against a walk through the non-zero ones.
func suitsTree(rows *vector.Sparse, m Metric) bool {
	if rows.Len() == 0 || rows.Width == 0 || rows.Width > maxTreeWidth {
		return false
	}
	filled := float64(len(rows.Cols)) / float64(rows.Len()) / float64(rows.Width)
	if m == Euclidean {
		return rows.Width <= chunkWidth || filled >= 1.0/12
	}
	return filled >= 1.0/3 || filled >= 1.0/12 && slices.Min(rows.Values) < 0
}

// leafSize grows with the columns, as boxes prune less and coding the query for a leaf costs more.
func leafSize(stride int) int {
	return min(stride*blockRows, 2048)
}

func (t *Tree) box(node int32, stride int) []float32 {
	return t.Boxes[int(node)*2*stride:][:2*stride]
}

func (t *Tree) centre(leaf int32, stride int) []float32 {
	return t.Centres[int(leaf)*stride:][:stride]
}

func (t *Tree) goesLeft(node int32, point []float64) bool {
	return point[t.Axes[node]] <= float64(t.Cuts[node])
}

func (t *Tree) check(rows *vector.Sparse) error {
	nodes, slots, stride := len(t.Right), len(t.Scales), strideOf(rows.Width)
	if nodes == 0 || stride == 0 || stride > maxTreeWidth || math.IsNaN(t.Longest) ||
		len(t.Axes) != nodes || len(t.Cuts) != nodes || len(t.Boxes) != 2*nodes*stride ||
		len(t.Centres) != nodes*stride || len(t.Frames) != nodes*frameSize ||
		len(t.FirstBlock) != nodes+1 || t.FirstBlock[0] != 0 || !slices.IsSorted(t.FirstBlock) ||
		int(t.FirstBlock[nodes])*blockRows != slots || len(t.Biases) != slots ||
		len(t.Points) != slots*stride || len(t.Codes) != slots*stride || len(t.Offsets) != slots*chunksOf(stride) ||
		len(t.FirstRows) != slots || len(t.NextCopy) != 0 && len(t.NextCopy) != rows.Len() {
		return errDamaged
	}
	for node, right := range t.Right {
		if right != 0 && (int(right) <= node+1 || int(right) >= nodes || t.Axes[node] < 0 || int(t.Axes[node]) >= stride) {
			return errDamaged
		}
	}
	return nil
}
