package textproc

import "slices"

// sorter orders a text's term ids. Comparison sorts spend most of their time
// on such lists in mispredicted branches, so neither of its methods branches on an id.
type sorter struct{ spare []uint32 }

func (s *sorter) sort(ids []uint32) {
	if sortShort(ids) {
		return
	}
	s.spare = slices.Grow(s.spare[:0], len(ids))[:len(ids)]
	var used uint32
	for _, id := range ids {
		used |= id
	}
	from, to := ids, s.spare
	for shift := 0; used>>shift != 0; shift += 8 {
		var next [256]int
		for _, id := range from {
			next[byte(id>>shift)]++
		}
		total := 0
		for digit, n := range &next {
			next[digit], total = total, total+n
		}
		for _, id := range from {
			to[next[byte(id>>shift)]] = id
			next[byte(id>>shift)]++
		}
		from, to = to, from
	}
	copy(ids, from)
}

// sortShortGeneric sorts ids if they are few, and tells whether it did.
func sortShortGeneric(ids []uint32) bool {
	const most = 40
	if len(ids) > most {
		return false
	}
	// An insertion sort that always goes the whole way.
	for i, id := range ids {
		for j, other := range ids[:i] {
			ids[j], id = min(id, other), max(id, other)
		}
		ids[i] = id
	}
	return true
}
