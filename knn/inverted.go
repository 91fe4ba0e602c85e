package knn

import (
	"context"
	"math"
	"runtime"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn/vector"
)

// Inverted is the structure for cosine over rows without negative values. It
// holds coarse, rounded-up weights, which only choose the rows to score exactly.
//
// Each distinct row has a slot. Slots descend by the length of the row's
// frequent part, and are cut into tiles whose scores fit the first-level cache.
//
// A term's list in Postings is made of runs, one for each tile that has the term:
//
//	tile<<16 | count, then count times weight<<16 | slot within the tile
//
// A frequent term has a dense column of Levels instead, and its list is the one word
//
//	frequentMark<<16 | column
type Inverted struct {
	Owners []int32 // by slot: its row, or ^i where Copies[i] counts its rows, which follow
	Copies []int32

	Starts   []uint32 // term t's list is Postings[Starts[t]:Starts[t+1]]
	Postings []uint32

	Levels []uint8   // by column, then by lane: the weight in steps, rounded up
	Steps  []float64 // by column
	Reach  []float32 // by block: no frequent part from there on is longer

	MaxLength float64 // of any row; a posting's weight is a fraction of it
	MaxTerms  int     // in any row
}

const frequentShare, growth, maxBatch, retraceShare = 16, 2, 256, 16

const (
	tileSlots    = 1 << 13
	frequentMark = 1<<16 - 1
	maxScore     = 1<<16 - 1
	maxWeight    = 1<<16 - 1
	maxLevel     = 1<<8 - 1
)

// stride is the length of a dense column: an odd number of cache lines, so
// that the columns do not all compete for the same cache sets.
func (v *Inverted) stride() int { return ((len(v.Owners)+63)/64 | 1) * 64 }

func (v *Inverted) tiles() int { return (len(v.Owners) + tileSlots - 1) / tileSlots }

func (v *Inverted) blocks() int { return (len(v.Owners) + blockSlots - 1) / blockSlots }

func (v *Inverted) check(rows *vector.Sparse) error {
	if len(v.Owners) > rows.Len() || len(v.Starts) != rows.Width+1 || int(v.Starts[rows.Width]) != len(v.Postings) ||
		len(v.Levels) != len(v.Steps)*v.stride() || len(v.Reach) != v.blocks() {
		return errDamaged
	}
	return nil
}

// suitsInverted reports whether the rows have values, all positive, and no more
// of them than the packed words can count.
func suitsInverted(rows *vector.Sparse) bool {
	return len(rows.Values) > 0 && len(rows.Values) <= math.MaxInt32 && rows.Len() <= frequentMark*tileSlots &&
		allPositive(rows.Values)
}

// allPositive also refuses infinities and NaNs, whose bits are above any number's.
func allPositive(values []float32) bool {
	for _, value := range values {
		if math.Float32bits(value)-1 >= math.Float32bits(math.MaxFloat32) {
			return false
		}
	}
	return true
}

// builder makes an Inverted in a few passes over the rows. Each pass is cut into
// parts that run at once, and the result does not depend on how many.
type builder struct {
	*Inverted
	rows   *vector.Sparse
	parts  int
	column []uint16 // by term: 1 + its dense column, or 0
	heads  []int32  // by slot: its lowest row
}

func newInverted(rows *vector.Sparse) *Inverted {
	// A part needs memory for each term, so it must have enough postings to be worth that.
	worthwhile := max(min(len(rows.Cols)/(2*rows.Width), rows.Len()/tileSlots), 1)
	b := builder{Inverted: &Inverted{}, rows: rows, parts: min(runtime.GOMAXPROCS(0), worthwhile)}
	b.chooseFrequent()
	b.assignSlots()
	b.fill(b.layOut())
	return b.Inverted
}

// inParts cuts 0..n into the builder's parts.
func (b *builder) inParts(n int, do func(part, lo, hi int)) {
	_ = parallel.For(context.Background(), b.parts, 1, func(part, _ int) { // never cancelled
		do(part, n*part/b.parts, n*(part+1)/b.parts)
	})
}

// chooseFrequent gives the frequent terms their dense columns.
func (b *builder) chooseFrequent() {
	type usage struct{ rows, peak uint32 } // positive floats order as their bits
	usages := make([][]usage, b.parts)
	b.inParts(len(b.rows.Cols), func(part, lo, hi int) {
		used, values := make([]usage, b.rows.Width), b.rows.Values[lo:hi]
		for i, term := range b.rows.Cols[lo:hi] {
			u := &used[term]
			u.rows, u.peak = u.rows+1, max(u.peak, math.Float32bits(values[i]))
		}
		usages[part] = used
	})
	total := usages[0]
	for _, used := range usages[1:] {
		for term, u := range used {
			total[term] = usage{total[term].rows + u.rows, max(total[term].peak, u.peak)}
		}
	}
	least := uint32(max(b.rows.Len()/frequentShare, blockSlots/4))
	b.column = make([]uint16, b.rows.Width)
	for term, u := range total {
		if u.rows > least && len(b.Steps) < math.MaxUint16 {
			b.Steps = append(b.Steps, float64(math.Float32frombits(u.peak))/maxLevel)
			b.column[term] = uint16(len(b.Steps))
		}
	}
}

// writer is one part's place in one term's list.
type writer struct {
	at     uint32
	header uint32 // of the open run, with its tile counted from 1
}

// next takes the place of one more posting in tile, opening a run if need be.
func (w *writer) next(tile int) {
	opens := uint32(0)
	if w.header>>16 != uint32(tile+1) {
		opens = 1
	}
	w.at += 1 + opens
	w.header = max(w.header, uint32(tile+1)<<16) + 1
}

// eachSlot visits tiles lo to hi. It reads ahead, since slots are not in row order.
func (b *builder) eachSlot(lo, hi int, do func(slot int, row vector.Row)) {
	var ahead [64]vector.Row
	end := min(hi*tileSlots, len(b.heads))
	for first := lo * tileSlots; first < end; first += len(ahead) {
		heads := b.heads[first:min(first+len(ahead), end)]
		for i, head := range heads {
			ahead[i] = b.rows.Row(int(head))
		}
		warm(ahead[:len(heads)])
		for i := range heads {
			do(first+i, ahead[i])
		}
	}
}

// warm reads both ends of each row, so that their cache misses overlap.
//
//go:noinline
func warm(rows []vector.Row) (junk uint32) {
	for i := range rows {
		cols, values := rows[i].Cols, rows[i].Values
		junk += cols[0] + cols[len(cols)-1] + math.Float32bits(values[0]) + math.Float32bits(values[len(values)-1])
	}
	return junk
}

// layOut sizes every list, and gives each part its places to write.
func (b *builder) layOut() [][]writer {
	writers := make([][]writer, b.parts)
	b.inParts(b.tiles(), func(part, lo, hi int) {
		own := make([]writer, b.rows.Width)
		b.eachSlot(lo, hi, func(slot int, row vector.Row) {
			for _, term := range row.Cols {
				own[term].next(slot / tileSlots)
			}
		})
		writers[part] = own
	})
	b.Starts = make([]uint32, b.rows.Width+1)
	at := uint32(0)
	for term, column := range b.column {
		if column != 0 {
			at++
		} else {
			for _, own := range writers {
				own[term], at = writer{at: at}, at+own[term].at
			}
		}
		b.Starts[term+1] = at
	}
	b.Postings = make([]uint32, at)
	return writers
}

func (b *builder) fill(writers [][]writer) {
	stride, scale := b.stride(), maxWeight/b.MaxLength
	b.Levels = make([]uint8, len(b.Steps)*stride)
	b.inParts(b.tiles(), func(part, lo, hi int) {
		own, postings := writers[part], b.Postings
		b.eachSlot(lo, hi, func(slot int, row vector.Row) {
			for i, term := range row.Cols {
				value := float64(row.Values[i])
				if column := int(b.column[term]) - 1; column >= 0 {
					b.Levels[column*stride+lane(slot)] = uint8(min(int(value/b.Steps[column])+1, maxLevel))
					continue
				}
				w := &own[term]
				w.next(slot / tileSlots)
				postings[w.at-1] = uint32(min(int(value*scale)+1, maxWeight))<<16 | uint32(slot%tileSlots)
				postings[w.at-1-w.header&0xffff] = w.header - 1<<16
			}
		})
	})
	for term, column := range b.column {
		if column != 0 {
			b.Postings[b.Starts[term]] = frequentMark<<16 | uint32(column-1)
		}
	}
}
