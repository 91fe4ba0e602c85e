package knn

import (
	"math/bits"
)

// This file defines the inner loops of the inverted search. Assembly versions
// must give the very same values.

const (
	blockSlots = 32 // slots whose frequent terms are scored or skipped together
	// weightShift is the binary point of the product of a posting and a cursor's weight.
	weightShift = 46
)

// cells holds the running scores of one tile. Only the first tileSlots are used:
// the rest keep any 16-bit position in bounds without a check.
type cells [1 << 16]uint16

type blockScores [blockSlots]uint16

// frequentTerm is a query term that has a dense column.
type frequentTerm struct {
	levels []uint8
	weight [2]uint16 // the same twice, to be broadcast
}

// hit is a block in which some slot reached the floor.
type hit struct {
	scores blockScores
	lanes  uint32 // a bit for each such slot
	block  uint32
	_      [24]byte // to a multiple of the vector size
}

// lane is where a dense column holds a slot. The halves of a block are
// interleaved, so that one load gives both as 16-bit words.
func lane(slot int) int {
	return slot&^(blockSlots-1) | slot&15<<1 | slot>>4&1
}

// scatterGeneric adds each posting times weight, rounded up, to its cell.
func scatterGeneric(tile *cells, postings []uint32, weight int64) {
	weight = -weight // shifting a negative product rounds its size up
	for _, p := range postings {
		tile[uint16(p)] -= uint16(int64(p) * weight >> weightShift)
	}
}

// siftGeneric lowers the cells of blocks lo to hi, from 1 to 64 of them, by cut,
// stopping at 0. It gives a bit for each block that is not left all 0.
func siftGeneric(tile *cells, lo, hi int, cut uint16) (kept uint64) {
	for block := lo; block < hi; block++ {
		scores := (*blockScores)(tile[block*blockSlots:])
		left := uint32(0)
		for i := range scores {
			score := max(uint32(scores[i]), uint32(cut)) - uint32(cut)
			scores[i] = uint16(score)
			left |= score
		}
		if left != 0 {
			kept |= 1 << (block - lo)
		}
	}
	return kept
}

// retrace sifts a tile that few postings touched, by walking a run again. It
// leaves the cells above cut as they are, and may list a block more than once.
func retrace(tile *cells, postings []uint32, cut uint16, kept []uint16) []uint16 {
	for len(postings) > 0 {
		for limit := int(cut); len(postings) >= 4; postings = postings[4:] {
			a, b, c, d := uint16(postings[0]), uint16(postings[1]), uint16(postings[2]), uint16(postings[3])
			if (limit-int(tile[a]))|(limit-int(tile[b]))|(limit-int(tile[c]))|(limit-int(tile[d])) < 0 {
				break
			}
			tile[a], tile[b], tile[c], tile[d] = 0, 0, 0, 0
		}
		few := min(len(postings), 4)
		for _, p := range postings[:few] {
			if at := uint16(p); tile[at] <= cut {
				tile[at] = 0
			} else {
				kept = append(kept, at/blockSlots)
			}
		}
		postings = postings[few:]
	}
	return kept
}

// addTerms adds base and the frequent terms to the scores of the block that starts at a slot, with saturation.
func (scores *blockScores) addTerms(slot int, terms []frequentTerm, base uint16) {
	var sums [blockSlots]uint32
	for _, term := range terms {
		levels, weight := (*[blockSlots]uint8)(term.levels[slot:]), uint32(term.weight[0])
		for i := range blockSlots / 2 {
			sums[i] += uint32(levels[2*i]) * weight >> 8
			sums[i+blockSlots/2] += uint32(levels[2*i+1]) * weight >> 8
		}
	}
	for i, sum := range &sums {
		scores[i] = uint16(min(sum+uint32(scores[i])+uint32(base), maxScore))
	}
}

// addColumnsGeneric adds the frequent terms to blocks of the first tile. Each
// block raises one of the peaks, which take turns, to its own scores.
func addColumnsGeneric(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores) {
	for turn, block := range blocks {
		at := int(block) * blockSlots
		scores, peak := (*blockScores)(tile[at:]), &peaks[turn%len(peaks)]
		scores.addTerms(at, terms, 0)
		for i, score := range scores {
			peak[i] = max(peak[i], score)
		}
	}
}

// finishGeneric adds base and the frequent terms to the cells of the blocks, and
// clears the cells. The tile starts at the slot first. It lists in hits,
// which must be as long as blocks, those that reach floor, and counts them.
func finishGeneric(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int {
	n := 0
	for _, block := range blocks {
		at := int(block) * blockSlots
		scores, h := (*blockScores)(tile[at:]), &hits[n]
		h.scores, h.block, h.lanes = *scores, uint32(block), 0
		clear(scores[:])
		h.scores.addTerms(first+at, terms, base)
		for i, score := range &h.scores {
			if score >= floor {
				h.lanes |= 1 << i
			}
		}
		if h.lanes != 0 {
			n++
		}
	}
	return n
}

// unpackGeneric lists the lanes of the hits in the tile that starts at first, and counts them.
// into has room for every slot of the hits, and its content beyond the count is undefined.
func unpackGeneric(hits []hit, first int, into []candidate) (n int) {
	for i := range hits {
		h := &hits[i]
		for lanes := h.lanes; lanes != 0; lanes &= lanes - 1 {
			at := bits.TrailingZeros32(lanes) % blockSlots
			into[n] = candidate{int32(first + int(h.block)*blockSlots + at), int32(h.scores[at])}
			n++
		}
	}
	return n
}

// betweenGeneric copies to dst, which is as long as src or is src, those that score from lo to below hi, and counts them.
func betweenGeneric(dst, src []candidate, lo, hi int) (n int) {
	for _, c := range src {
		dst[n] = c
		if uint(int(c.score)-lo) < uint(hi-lo) {
			n++
		}
	}
	return n
}
