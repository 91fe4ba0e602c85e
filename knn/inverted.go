package knn

import (
	"math"

	"example.com/kith/internal/bounds"
	"example.com/kith/knn/vector"
)

// Inverted is the structure for cosine over rows without negative values. It
// holds coarse, rounded-up weights, which only choose the rows to score exactly.
//
// Each distinct row that is not empty has a slot. Slots descend by their reach,
// the length of the part of the row that frequent terms make, and are cut into
// tiles whose scores fit the first-level cache.
//
// A frequent term is a dense column of Levels. Any other term has a run of
// Postings in each tile where it occurs.
type Inverted struct {
	Owners []int32 `kith:"owners"` // by slot: its row, or ^i where Copies[i] counts its rows, which follow
	Copies []int32 `kith:"copies"`

	Starts   []uint32 `kith:"starts"`   // term t's runs are Runs[Starts[t]:Starts[t+1]], by tile
	Runs     []uint64 `kith:"runs"`     // see run
	Postings []uint32 `kith:"postings"` // weight<<16 | slot within the tile, a tile's runs lying together

	Levels []uint8   `kith:"levels"` // by column, then by lane: the weight in steps
	Steps  []float64 `kith:"steps"`  // by column
	Reach  []float32 `kith:"reach"`  // by block: no slot from there on has more, as a fraction of MaxLength
	Spare  []uint8   `kith:"spare"`  // by block: 1 if all its rows are spare (see enoughTwins); empty if none is

	MaxLength float64 `kith:"max_length"` // of any row; a posting's weight is a fraction of it
	MaxTerms  int     `kith:"max_terms"`  // in any row
}

const (
	tileSlots  = 1 << 14
	tileBlocks = tileSlots / blockSlots
	noTile     = 1<<16 - 1
	maxScore   = 1<<16 - 1
	maxWeight  = 1<<16 - 1
	maxLevel   = 1<<8 - 1
)

// run is tile<<48 | count<<32 | start in Postings. A frequent term has a single
// run, in noTile, whose start is its column.
type run uint64

func newRun(tile int, start, count uint32) run { return run(tile)<<48 | run(count)<<32 | run(start) }

func (r run) tile() int  { return int(r >> 48) }
func (r run) count() int { return int(uint16(r >> 32)) }
func (r run) start() int { return int(uint32(r)) }

// stride is the length of a dense column: an odd number of cache lines, so
// that the columns do not all compete for the same cache sets.
func (v *Inverted) stride() int { return ((len(v.Owners)+63)/64 | 1) * 64 }

func (v *Inverted) tiles() int { return (len(v.Owners) + tileSlots - 1) / tileSlots }

func (v *Inverted) blocksIn(tile int) int { return min(len(v.Reach)-tile*tileBlocks, tileBlocks) }

// suitsInverted reports whether the rows have values, all positive, and no more
// of them than a run can address.
func suitsInverted(rows *vector.Sparse) bool {
	return len(rows.Values) > 0 && len(rows.Values) <= math.MaxInt32 && rows.Len() <= noTile*tileSlots &&
		allPositive(rows.Values)
}

// allPositive also refuses infinities and NaNs, whose bits are above any number's.
func allPositive(values []float32) bool {
	least, greatest := bounds.Of(bounds.Words(values), bounds.Each(math.MaxUint32))
	return least > 0 && greatest <= math.Float32bits(math.MaxFloat32)
}

// rowsAhead is how many rows are fetched together, so that their cache misses overlap.
const rowsAhead = 32

// span is where a row lies in its matrix.
type span struct{ start, end uint32 }

func (s span) of(rows *vector.Sparse) vector.Row {
	return vector.Row{Cols: rows.Cols[s.start:s.end], Values: rows.Values[s.start:s.end]}
}

// locate finds the rows of some entries of Owners.
func (v *Inverted) locate(rows *vector.Sparse, owners []int32, into []span) []span {
	into = resized(into, len(owners))
	for i, row := range owners {
		if row < 0 {
			row = v.Copies[^row+1]
		}
		starts := rows.Starts[row : row+2]
		into[i] = span{uint32(starts[0]), uint32(starts[1])}
	}
	return into
}
