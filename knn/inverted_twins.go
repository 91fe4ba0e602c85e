package knn

import "example.com/kith/knn/vector"

// Twins are rows with the same frequent part, as texts from one template have. All tie
// for a query that shares no other term with them, and ties go to the lower row. So a row
// with enoughTwins before it is spare: only a posting can bring it among that many best.
const enoughTwins = 320

// twinCounter counts the twins seen so far. It may count too few, but never too many.
type twinCounter [1 << 10]struct {
	hash       uint64
	row, count int32
}

// isSpare takes the rows in order, each with the hash of its frequent part.
func (c *twinCounter) isSpare(b *builder, row int32, hash uint64) bool {
	seen := &c[hash>>54]
	switch {
	case seen.count == 0:
		seen.hash, seen.row, seen.count = hash, row, 1
	case seen.hash == hash && b.areTwins(b.rows.Row(int(row)), b.rows.Row(int(seen.row))):
		seen.count++
		return seen.count > enoughTwins
	default: // a common part outlasts the others that come here
		seen.count--
	}
	return false
}

func (b *builder) areTwins(one, other vector.Row) bool {
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		for i < len(one.Cols) && b.column[one.Cols[i]] == 0 {
			i++
		}
		for j < len(other.Cols) && b.column[other.Cols[j]] == 0 {
			j++
		}
		if i == len(one.Cols) || j == len(other.Cols) {
			return i == len(one.Cols) && j == len(other.Cols)
		}
		if one.Cols[i] != other.Cols[j] || one.Values[i] != other.Values[j] {
			return false
		}
	}
}

// allButSpare lists the blocks of a tile, but for those of spare rows that no posting touched.
func (s *invertedSearcher) allButSpare(tile, k int) []uint16 {
	hi := s.inverted.blocksIn(tile)
	if k > enoughTwins || len(s.inverted.Spare) == 0 {
		return s.all[:hi]
	}
	kept, spare := s.kept[:0], s.inverted.Spare[tile*tileBlocks:]
	for lo := 0; lo < hi; lo += 64 {
		touched := sift(&s.tile, lo, min(lo+64, hi), 0)
		for i, isSpare := range spare[lo:min(lo+64, hi)] {
			if isSpare == 0 || touched>>i&1 != 0 {
				kept = append(kept, uint16(lo+i))
			}
		}
	}
	return kept
}
