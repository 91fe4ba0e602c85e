package knn

import (
	"math"
	"slices"

	"example.com/kith/knn/vector"
)

// A row sorts by a key of 64 bits: how far its frequent part falls short of the
// longest row, whether it is spare, a hash that brings its copies together, and its number.
const (
	reachBits = 11
	hashBits  = 22 // the first marks a spare row
	rowBits   = 31
	maxReach  = 1<<reachBits - 1
	spareBit  = 1 << (hashBits + rowBits - 1)
)

// assignSlots orders the rows that are not empty. Copies share a slot, so that
// thousands of them cost a search no more than one.
func (b *builder) assignSlots() {
	keys := sortKeys(b.rowKeys())
	b.Owners = make([]int32, 0, len(keys))
	b.bounds = make([]uint32, (len(keys)+tileSlots-1)/tileSlots+1)
	postings := uint32(0)
	for len(keys) > 0 {
		head, n := rowOf(keys[0]), 1
		for n < len(keys) && keys[n]>>rowBits == keys[0]>>rowBits && b.sameRows(head, rowOf(keys[n])) {
			n++
		}
		if len(b.Owners)%blockSlots == 0 {
			reach := float64(maxReach-keys[0]>>(hashBits+rowBits)+1) / maxReach
			b.Reach, b.Spare = append(b.Reach, float32(min(reach, 1))), append(b.Spare, 1)
		}
		if keys[0]&spareBit == 0 {
			b.Spare[len(b.Spare)-1] = 0
		}
		b.Owners = append(b.Owners, b.owner(keys[:n]))
		postings += b.sizes[head]
		b.bounds[b.tiles()] = postings
		keys = keys[n:]
	}
	if !slices.Contains(b.Spare, 1) {
		b.Spare = nil
	}
}

func rowOf(key uint64) int32 { return int32(key & (1<<rowBits - 1)) }

func (b *builder) sameRows(i, j int32) bool {
	one, other := b.rows.Row(int(i)), b.rows.Row(int(j))
	return slices.Equal(one.Cols, other.Cols) && slices.Equal(one.Values, other.Values)
}

func (b *builder) owner(keys []uint64) int32 {
	if len(keys) == 1 {
		return rowOf(keys[0])
	}
	owner := ^int32(len(b.Copies))
	b.Copies = append(b.Copies, int32(len(keys)))
	for _, key := range keys {
		b.Copies = append(b.Copies, rowOf(key))
	}
	return owner
}

// rowKeys also sets sizes, MaxLength and MaxTerms.
func (b *builder) rowKeys() []uint64 {
	n := b.rows.Len()
	keys, reaches, twinHashes := make([]uint64, n), make([]float64, n), make([]uint64, n)
	b.sizes = make([]uint32, n)
	squares, terms := make([]float64, b.parts), make([]int, b.parts)
	b.inParts(n, func(part, lo, hi int) {
		maxSquare, maxTerms := 0.0, 0
		for i := lo; i < hi; i++ {
			row := b.rows.Row(i)
			square, frequent, size, hash, twinHash := b.measure(row)
			b.sizes[i] = uint32(size)
			keys[i], reaches[i], twinHashes[i] = hash>>(65-hashBits)<<rowBits|uint64(i), math.Sqrt(frequent), twinHash
			maxSquare, maxTerms = max(maxSquare, square), max(maxTerms, len(row.Cols))
		}
		squares[part], terms[part] = maxSquare, maxTerms
	})
	b.MaxLength, b.MaxTerms = math.Sqrt(slices.Max(squares)), slices.Max(terms)
	filled, scale := keys[:0], maxReach/b.MaxLength
	var twins twinCounter
	for i, key := range keys {
		if reaches[i] > 0 && twins.isSpare(b, int32(i), twinHashes[i]) {
			key |= spareBit
		}
		if b.rows.Starts[i] < b.rows.Starts[i+1] {
			filled = append(filled, (maxReach-uint64(reaches[i]*scale))<<(hashBits+rowBits)|key)
		}
	}
	return filled
}

// measure gives the squared lengths of a row and of its frequent part, the
// number of its other terms, and the hashes of the row and of that part.
func (b *builder) measure(row vector.Row) (square, frequent float64, size int, hash, twinHash uint64) {
	const odd = 0x9e3779b97f4a7c15
	columns, values := b.column, row.Values[:len(row.Cols)]
	for i, term := range row.Cols {
		value := float64(values[i])
		isFrequent := -int64(columns[term]) >> 63 // all ones or 0: a branch would be a coin toss
		square += value * value
		frequent += math.Float64frombits(math.Float64bits(value*value) & uint64(isFrequent))
		size += 1 + int(isFrequent)
		mixed := (uint64(term)<<32 | uint64(math.Float32bits(values[i]))) * odd
		mixed ^= mixed >> 32
		hash += mixed
		twinHash += mixed & uint64(isFrequent)
	}
	return square, frequent, size, hash * odd, twinHash * odd
}

// sortKeys is a radix sort of keys whose rows ascend already.
func sortKeys(keys []uint64) []uint64 {
	const digitBits = 11
	const digit = 1<<digitBits - 1
	spare := make([]uint64, len(keys))
	for shift := uint(rowBits); shift < 64; shift += digitBits {
		var starts [digit + 1]int32
		for _, key := range keys {
			starts[key>>shift&digit]++
		}
		toStarts(starts[:])
		for _, key := range keys {
			at := &starts[key>>shift&digit]
			spare[*at] = key
			*at++
		}
		keys, spare = spare, keys
	}
	return keys
}

// toStarts replaces each count by the sum of those before it.
func toStarts(counts []int32) {
	sum := int32(0)
	for i, count := range counts {
		counts[i], sum = sum, sum+count
	}
}
