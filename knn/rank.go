package knn

import (
	"math"
	"math/bits"
)

// ranker sorts neighbours with positive scores, several times faster than a comparison
// sort: a radix sort by two digits of the scores leaves an insertion sort little to do.
type ranker struct {
	starts []int32
	spare  []Neighbour
	best   top
}

// rank copies the k nearest of src to dst, nearest first.
func (r *ranker) rank(dst, src []Neighbour, k int) []Neighbour {
	dst, r.spare = resized(dst, len(src)), resized(r.spare, len(src))
	if len(src) == 0 {
		return dst
	}
	r.sortRoughly(dst, src)
	if sortNearlySorted(dst) {
		return dst[:min(k, len(dst))]
	}
	r.best.reset(k)
	for _, n := range src {
		r.best.offer(n.Row, n.Score)
	}
	return append(dst[:0], r.best.sorted()...)
}

// sortNearlySorted is an insertion sort that gives up at a long move, which only a mass of near ties needs.
func sortNearlySorted(found []Neighbour) bool {
	const longMove = 48
	for i := 1; i < len(found); i++ {
		if found[i].Score < found[i-1].Score {
			continue
		}
		n, j := found[i], i
		for ; j > 0 && ahead(n, found[j-1]); j-- {
			found[j] = found[j-1]
		}
		found[j] = n
		if i-j > longMove {
			return false
		}
	}
	return true
}

func (r *ranker) sortRoughly(dst, src []Neighbour) {
	lowest, highest := uint64(math.MaxUint64), uint64(0) // positive floats order as their bits
	for _, n := range src {
		lowest, highest = min(lowest, math.Float64bits(n.Score)), max(highest, math.Float64bits(n.Score))
	}
	width := (bits.Len(uint(len(src))) + 6) / 2 & 63 // of a digit
	shift, digit := max(bits.Len64(highest-lowest)-2*width, 0)&63, uint64(1)<<width-1
	r.starts = resized(r.starts, 2<<width)
	clear(r.starts)
	low, high, spare := r.starts[:1<<width], r.starts[1<<width:], r.spare
	for _, n := range src {
		key := (highest - math.Float64bits(n.Score)) >> shift
		low[key&digit]++
		high[key>>width]++
	}
	toStarts(low)
	toStarts(high)
	for _, n := range src {
		at := &low[(highest-math.Float64bits(n.Score))>>shift&digit]
		spare[*at] = n
		*at++
	}
	for _, n := range spare {
		at := &high[(highest-math.Float64bits(n.Score))>>shift>>width]
		dst[*at] = n
		*at++
	}
}
