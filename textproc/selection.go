package textproc

import (
	"cmp"
	"slices"
)

// Selection keeps the terms whose presence says most about the class. The zero value keeps all.
type Selection struct {
	Method string // "chi2" or "gain"
	Keep   int
}

// classPart is what a class adds to the merit of a term that count of its size rows hold.
func (s Selection) classPart(count, size float64) float64 {
	if s.Method == "gain" {
		return xLogX(count) + xLogX(size-count) - xLogX(size)
	}
	return count * count / size
}

// merit is χ², or information gain, of the table of presence against class,
// given the sum of its class parts. Both are scaled by a constant.
func (s Selection) merit(parts, count, rows float64) float64 {
	if s.Method == "gain" {
		return parts - s.classPart(count, rows)
	}
	if count == rows {
		return 0
	}
	return (parts - s.classPart(count, rows)) / (count * (rows - count))
}

// selected leaves all but the best terms out of weights.
func (s *statistics) selected(weights []float32, v *vocabulary) []float32 {
	if s.merits == nil {
		return weights
	}
	var ranked []float64
	for col, count := range s.holding {
		if count > 0 {
			s.merits[col] = s.selection.merit(s.merits[col], float64(count), float64(s.rows))
			ranked = append(ranked, s.merits[col])
		}
	}
	if len(ranked) <= s.selection.Keep {
		return weights
	}
	slices.Sort(ranked)
	bar, room := ranked[len(ranked)-s.selection.Keep], s.selection.Keep
	type candidate struct {
		col  int
		term string
	}
	var tied []candidate
	for col, merit := range s.merits {
		switch {
		case s.holding[col] == 0:
		case merit > bar:
			room--
		case merit == bar:
			tied = append(tied, candidate{col, v.term(uint32(col))})
		default:
			weights[col] = leftOut()
		}
	}
	// Spelling breaks ties, since column order depends on held-out rows too.
	slices.SortStableFunc(tied, func(a, b candidate) int { return cmp.Compare(a.term, b.term) })
	for _, c := range tied[room:] {
		weights[c.col] = leftOut()
	}
	return weights
}
