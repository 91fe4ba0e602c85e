package textproc

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"example.com/kith/internal/parallel"
)

// absent is the id of what a vocabulary lacks.
const absent = math.MaxUint32

// table numbers byte strings in the order that they are added. It is an
// open-addressing hash table in flat arrays, so a model file holds it as it is.
// Its layout depends only on the keys and their order.
type table struct {
	Slots []uint64 `kith:"slots"` // two a slot: a fingerprint's first, then its rest<<32 | id
	Ends  []uint64 `kith:"ends"`  // key i ends at Bytes[Ends[i]]
	Bytes []byte   `kith:"bytes"`
}

const minSlots = 16

func (t *table) len() int { return len(t.Ends) }

func (t *table) key(id uint32) []byte {
	if id == 0 {
		return t.Bytes[:t.Ends[0]]
	}
	return t.Bytes[t.Ends[id-1]:t.Ends[id]]
}

// head is a key's first 8 bytes, padded with zeros.
func head(key []byte) uint64 {
	if cap(key) < 8 {
		var padded [8]byte
		copy(padded[:], key)
		return binary.LittleEndian.Uint64(padded[:])
	}
	return binary.LittleEndian.Uint64(key[:8]) & (1<<(8*uint(len(key))) - 1)
}

func mix(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// fingerprint is what a slot holds of a key. For a key of up to inlineBytes it
// is the whole key: first has 8 bytes, and rest the other 3 below the length.
// For a longer key, rest is a hash that cannot be taken for a length.
type fingerprint struct{ first, rest uint64 }

const inlineBytes = 11

func fingerprintOf(key []byte) fingerprint {
	f := fingerprint{first: head(key)}
	if len(key) <= inlineBytes {
		f.rest = head(key[min(8, len(key)):]) | uint64(len(key))<<24
		return f
	}
	hash := uint64(len(key))
	for i := 8; i < len(key); i += 8 {
		hash = mix(hash ^ head(key[i:]))
	}
	f.rest = hash>>32 | 1<<31
	return f
}

func (t *table) home(f fingerprint) uint64 {
	return mix(f.first+f.rest*0xff51afd7ed558ccd) & uint64(len(t.Slots)-2)
}

// probe finds the slot that holds key, or else the free slot where it belongs.
func (t *table) probe(key []byte, f fingerprint) (slot []uint64) {
	for at := t.home(f); ; at = (at + 2) & uint64(len(t.Slots)-2) {
		slot = t.Slots[at : at+2]
		if slot[0] == f.first && slot[1]>>32 == f.rest &&
			(len(key) <= inlineBytes || bytes.Equal(t.key(uint32(slot[1])), key)) || slot[1] == 0 {
			return slot
		}
	}
}

func (t *table) find(key []byte) uint32 {
	if len(t.Slots) > 0 {
		if slot := t.probe(key, fingerprintOf(key)); slot[1] != 0 {
			return uint32(slot[1])
		}
	}
	return absent
}

// glance appends the id of each token that is short and in its home slot, as
// most are, and absent for the others. Nothing here branches on a slot, so the
// cache misses of a text overlap. The text is padded.
func (t *table) glance(dst []uint32, text []byte, tokens []token) []uint32 {
	if len(t.Slots) == 0 {
		return append(dst, slices.Repeat([]uint32{absent}, len(tokens))...)
	}
	start := len(dst)
	dst = slices.Grow(dst, len(tokens))[:start+len(tokens)]
	ids := dst[start:]
	for i, token := range tokens {
		size := min(token.hi-token.lo, inlineBytes+1) // no slot has the length inlineBytes+1
		from, mask := text[token.lo:token.lo+16], &inlineMasks[size]
		f := fingerprint{
			binary.LittleEndian.Uint64(from) & mask.first,
			binary.LittleEndian.Uint64(from[8:])&mask.rest | uint64(size)<<24,
		}
		slot := t.Slots[t.home(f):][:2]
		differs := (slot[0] ^ f.first) | (slot[1]>>32 ^ f.rest)
		ids[i] = uint32(slot[1]) | uint32(-one(differs != 0))
	}
	return dst
}

// inlineMasks picks a key's bytes out of the text, by its length.
var inlineMasks = [inlineBytes + 2]fingerprint{
	{}, {1<<8 - 1, 0}, {1<<16 - 1, 0}, {1<<24 - 1, 0}, {1<<32 - 1, 0}, {1<<40 - 1, 0}, {1<<48 - 1, 0}, {1<<56 - 1, 0},
	{1<<64 - 1, 0}, {1<<64 - 1, 1<<8 - 1}, {1<<64 - 1, 1<<16 - 1}, {1<<64 - 1, 1<<24 - 1},
}

// add gives the id of key, which is not empty, numbering it if it is new.
func (t *table) add(key []byte) uint32 {
	if len(t.Slots) == 0 {
		t.index()
	}
	f := fingerprintOf(key)
	slot := t.probe(key, f)
	if slot[1] != 0 {
		return uint32(slot[1])
	}
	id := uint32(t.len())
	t.push(key)
	slot[0], slot[1] = f.first, f.rest<<32|uint64(id)
	if t.crowded(len(t.Slots) / 2) {
		t.index()
	}
	return id
}

// push numbers a key without making it findable.
func (t *table) push(key []byte) {
	t.Bytes = append(doubled(t.Bytes, len(key)), key...)
	t.Ends = append(doubled(t.Ends, 1), uint64(len(t.Bytes)))
}

// doubled makes room for n more. Left to append, a large slice grows by a
// quarter, and is copied five times over in all.
func doubled[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return slices.Grow(s, len(s)+n)
}

func (t *table) crowded(slots int) bool { return t.len() > slots/8*5 }

// index fills new slots in id order, which leaves the early keys, mostly the
// frequent ones, in the first slot probed.
func (t *table) index() {
	slots := minSlots
	for t.crowded(slots) {
		slots *= 2
	}
	t.Slots = parallel.Zeros[uint64](2 * slots)
	for id := range uint32(t.len()) {
		if key := t.key(id); len(key) > 0 {
			f := fingerprintOf(key)
			slot := t.probe(key, f)
			slot[0], slot[1] = f.first, f.rest<<32|uint64(id)
		}
	}
}

// only gives a table that has forgotten the keys not kept. The others keep their ids.
func (t *table) only(keep func(id uint32) bool) table {
	all := true
	for id := uint32(0); all && int(id) < t.len(); id++ {
		all = keep(id)
	}
	if all {
		return *t
	}
	kept := table{Ends: make([]uint64, 0, t.len())}
	for id := range uint32(t.len()) {
		if keep(id) {
			kept.push(t.key(id))
		} else {
			kept.push(nil)
		}
	}
	kept.index()
	return kept
}
