package knn

import (
	"math"
	"slices"

	"example.com/kith/knn/vector"
)

// A row sorts by a key of 64 bits: how far its frequent part falls short of the
// longest row, a hash that brings its copies together, and its number.
const (
	reachBits = 11
	hashBits  = 22
	rowBits   = 31
	maxReach  = 1<<reachBits - 1
)

// assignSlots orders the rows that are not empty. Copies share a slot, so that
// thousands of them cost a search no more than one.
func (b *builder) assignSlots() {
	keys := sortKeys(b.rowKeys())
	b.heads = make([]int32, 0, len(keys))
	b.Owners = make([]int32, 0, len(keys))
	for len(keys) > 0 {
		head, n := rowOf(keys[0]), 1
		for n < len(keys) && keys[n]>>rowBits == keys[0]>>rowBits && b.sameRows(head, rowOf(keys[n])) {
			n++
		}
		if len(b.heads)%blockSlots == 0 {
			reach := float64(maxReach-keys[0]>>(hashBits+rowBits)+1) / maxReach
			b.Reach = append(b.Reach, float32(min(reach, 1)))
		}
		b.heads = append(b.heads, head)
		b.Owners = append(b.Owners, b.owner(keys[:n]))
		keys = keys[n:]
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

// rowKeys also finds MaxLength and MaxTerms.
func (b *builder) rowKeys() []uint64 {
	n := b.rows.Len()
	keys, reaches := make([]uint64, n), make([]float64, n)
	squares, terms := make([]float64, b.parts), make([]int, b.parts)
	b.inParts(n, func(part, lo, hi int) {
		maxSquare, maxTerms := 0.0, 0
		for i := lo; i < hi; i++ {
			row := b.rows.Row(i)
			square, frequent, hash := b.measure(row)
			keys[i], reaches[i] = hash>>(64-hashBits)<<rowBits|uint64(i), math.Sqrt(frequent)
			maxSquare, maxTerms = max(maxSquare, square), max(maxTerms, len(row.Cols))
		}
		squares[part], terms[part] = maxSquare, maxTerms
	})
	b.MaxLength, b.MaxTerms = math.Sqrt(slices.Max(squares)), slices.Max(terms)
	filled, scale := keys[:0], maxReach/b.MaxLength
	for i, key := range keys {
		if b.rows.Starts[i] < b.rows.Starts[i+1] {
			filled = append(filled, (maxReach-uint64(reaches[i]*scale))<<(hashBits+rowBits)|key)
		}
	}
	return filled
}

// measure gives the squared lengths of a row and of its frequent part, and its hash.
func (b *builder) measure(row vector.Row) (square, frequent float64, hash uint64) {
	for i, term := range row.Cols {
		value := float64(row.Values[i])
		square += value * value
		isFrequent := -uint64(b.column[term]) >> 63
		frequent += math.Float64frombits(math.Float64bits(value*value) & -isFrequent) // a branch here would be a coin toss
		hash = (hash ^ uint64(math.Float32bits(row.Values[i]))<<32 ^ uint64(term)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return square, frequent, hash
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

// toStarts replaces each count by the sum of those before it, and gives the largest.
func toStarts(counts []int32) (largest int32) {
	sum := int32(0)
	for i, count := range counts {
		counts[i], sum, largest = sum, sum+count, max(largest, count)
	}
	return largest
}
