package knn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/kith/internal/bounds"
	"example.com/kith/internal/parallel"
	"example.com/kith/knn/vector"
)

// Open checks an index that was read from a file. No search of an index that
// passes can read out of bounds or fail to end, though the kernels check nothing.
func (ix *Index) Open() error {
	if ix.Metric != Cosine && ix.Metric != Euclidean && ix.Metric != Chord {
		return fmt.Errorf("the search index has the unknown metric %q", ix.Metric)
	}
	if err := ix.Rows.Check(); err != nil {
		return err
	}
	valid := false
	switch {
	case ix.Tree != nil:
		valid = ix.Tree.valid(&ix.Rows)
	case ix.Inverted != nil:
		valid = ix.Metric != Euclidean && ix.Inverted.valid(&ix.Rows)
	case ix.Postings != nil:
		valid = ix.Postings.valid(&ix.Rows, ix.Metric)
	}
	if !valid {
		return errors.New("the parts of the search index do not fit together")
	}
	return nil
}

func (p *Postings) valid(rows *vector.Sparse, m Metric) bool {
	return p.Columns.Len() == rows.Width && p.Columns.Width == rows.Len() && p.Columns.Check() == nil &&
		(m != Euclidean || len(p.Squares) == rows.Len()) &&
		bounds.Finite(rows.Values, p.Columns.Values) && bounds.Finite(p.Squares)
}

func (v *Inverted) valid(rows *vector.Sparse) bool {
	slots := len(v.Owners)
	return slots > 0 && slots <= rows.Len() && v.MaxLength > 0 && v.MaxTerms > 0 &&
		len(v.Starts) == rows.Width+1 && int(v.Starts[rows.Width]) == len(v.Runs) && len(v.Runs) > 0 &&
		len(v.Levels) == len(v.Steps)*v.stride() && bounds.Finite(v.Steps) &&
		len(v.Reach) == (slots+blockSlots-1)/blockSlots && bounds.Finite(v.Reach) && (len(v.Spare) == 0 || len(v.Spare) == len(v.Reach)) &&
		parallel.All(v.validRuns, func() bool { return slices.IsSorted(v.Starts) && suitsInverted(rows) && v.validOwners(rows.Len()) })
}

func (v *Inverted) validOwners(rows int) bool {
	isList := make([]bool, len(v.Copies))
	for at := 0; at < len(v.Copies); {
		count := int(v.Copies[at])
		if count < 1 || at+1+count > len(v.Copies) || !allWithin(v.Copies[at+1:][:count], 0, rows) {
			return false
		}
		isList[at] = true
		at += 1 + count
	}
	return !slices.ContainsFunc(v.Owners, func(owner int32) bool {
		if owner < 0 {
			return int(^owner) >= len(isList) || !isList[^owner]
		}
		return int(owner) >= rows
	})
}

// validRuns checks that each run lies within Postings, and each posting within its
// tile. The last tile, which is shorter, has its postings at the end.
func (v *Inverted) validRuns() bool {
	last, slot := v.tiles()-1, bounds.Each(math.MaxUint16)
	columns, end, lastStart := 0, 0, len(v.Postings)
	for _, bits := range v.Runs {
		r := run(bits)
		if r.tile() == noTile {
			columns = max(columns, r.start()+1)
			continue
		}
		end = max(end, r.start()+r.count())
		start := r.start()
		if r.tile() != last {
			start = lastStart
		}
		lastStart = min(lastStart, start)
	}
	return columns <= len(v.Steps) && end <= len(v.Postings) &&
		bounds.Below(v.Postings[:lastStart], slot, tileSlots) && bounds.Below(v.Postings[lastStart:], slot, len(v.Owners)-last*tileSlots)
}

func (t *Tree) valid(rows *vector.Sparse) bool {
	nodes, slots, stride := len(t.Right), len(t.Scales), strideOf(rows.Width)
	return nodes > 0 && stride > 0 && stride <= maxTreeWidth &&
		len(t.Axes) == nodes && len(t.Cuts) == nodes && len(t.Boxes) == 2*nodes*stride &&
		len(t.Centres) == nodes*stride && len(t.Frames) == nodes*frameSize &&
		len(t.FirstBlock) == nodes+1 && t.FirstBlock[0] == 0 && slices.IsSorted(t.FirstBlock) &&
		int(t.FirstBlock[nodes])*blockRows == slots && len(t.Biases) == slots && len(t.FirstRows) == slots &&
		len(t.Points) == slots*stride && len(t.Codes) == slots*stride && len(t.Offsets) == slots*chunksOf(stride) &&
		(len(t.NextCopy) == 0 || len(t.NextCopy) == rows.Len()) &&
		allWithin(t.Axes, 0, stride) && allWithin(t.FirstRows, -1, rows.Len()) && allWithin(t.NextCopy, 0, rows.Len()) &&
		bounds.Finite(rows.Values, t.Points, t.Boxes, t.Centres, t.Scales) && bounds.Finite(t.Frames) &&
		t.isPreorder() && t.hidesEmptySlots()
}

// isPreorder reports whether the nodes form one tree, in which every leaf has a block.
func (t *Tree) isPreorder() bool {
	const maxDepth = 1 << 16 // searches recurse
	type subtree struct{ root, depth int }
	pending := []subtree{{}}
	for node, right := range t.Right {
		if len(pending) == 0 {
			return false
		}
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next.root != node || next.depth > maxDepth || right == 0 && t.FirstBlock[node] == t.FirstBlock[node+1] {
			return false
		}
		if right != 0 {
			pending = append(pending, subtree{int(right), next.depth + 1}, subtree{node + 1, next.depth + 1})
		}
	}
	return len(pending) == 0
}

func (t *Tree) hidesEmptySlots() bool {
	for slot, row := range t.FirstRows {
		if row < 0 && !math.IsInf(float64(t.Biases[slot]), 1) {
			return false
		}
	}
	return true
}

// allWithin reports whether the values are from low to below high.
func allWithin(values []int32, low, high int) bool {
	return !slices.ContainsFunc(values, func(v int32) bool { return int(v) < low || int(v) >= high })
}
