package textproc

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
)

// absent is the id of what a vocabulary lacks.
const absent = math.MaxUint32

// table numbers byte strings in the order that they are added. It is an
// open-addressing hash table in flat arrays, so a model file holds it as it is.
// Its layout depends only on the keys and their order.
type table struct {
	// Two numbers a slot: the key's first 8 bytes, then its length<<32 | id.
	// Most words are found without a look at Bytes.
	Slots []uint64
	Ends  []uint64 // key i ends at Bytes[Ends[i]]
	Bytes []byte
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

// probe finds the slot that holds key, or else the free slot where it belongs.
func (t *table) probe(key []byte) (slot []uint64) {
	first := head(key)
	hash := mix(first)
	for i := 8; i < len(key); i += 8 {
		hash = mix(hash ^ head(key[i:]))
	}
	mask := uint64(len(t.Slots) - 2)
	for at := hash & mask; ; at = (at + 2) & mask {
		slot = t.Slots[at : at+2]
		if slot[0] == first && slot[1]>>32 == uint64(len(key)) &&
			(len(key) <= 8 || bytes.Equal(t.key(uint32(slot[1])), key)) || slot[1] == 0 {
			return slot
		}
	}
}

func (t *table) find(key []byte) uint32 {
	if len(t.Slots) > 0 {
		if slot := t.probe(key); slot[1] != 0 {
			return uint32(slot[1])
		}
	}
	return absent
}

// add gives the id of key, which is not empty, numbering it if it is new.
func (t *table) add(key []byte) uint32 {
	if len(t.Slots) == 0 {
		t.index()
	}
	slot := t.probe(key)
	if slot[1] != 0 {
		return uint32(slot[1])
	}
	id := uint32(t.len())
	t.push(key)
	slot[0], slot[1] = head(key), uint64(len(key))<<32|uint64(id)
	if t.crowded(len(t.Slots) / 2) {
		t.index()
	}
	return id
}

// push numbers a key without making it findable.
func (t *table) push(key []byte) {
	t.Bytes = append(t.Bytes, key...)
	t.Ends = append(t.Ends, uint64(len(t.Bytes)))
}

func (t *table) crowded(slots int) bool { return t.len() > slots/8*5 }

// index fills new slots in id order, which leaves the early keys, mostly the
// frequent ones, in the first slot probed.
func (t *table) index() {
	slots := minSlots
	for t.crowded(slots) {
		slots *= 2
	}
	t.Slots = make([]uint64, 2*slots)
	for id := range uint32(t.len()) {
		if key := t.key(id); len(key) > 0 {
			slot := t.probe(key)
			slot[0], slot[1] = head(key), uint64(len(key))<<32|uint64(id)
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

func (t *table) fits() bool {
	if t.len() == 0 {
		return len(t.Slots) == 0 || len(t.Slots) == 2*minSlots
	}
	return bits.OnesCount(uint(len(t.Slots))) == 1 && !t.crowded(len(t.Slots)/2) &&
		t.Ends[t.len()-1] == uint64(len(t.Bytes))
}
