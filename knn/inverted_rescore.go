package knn

import (
	"math"
	"slices"

	"example.com/kith/knn/vector"
)

// rescorer turns candidates into neighbours, by the float64 definition.
type rescorer struct {
	ix      *Index
	weights []float32 // by term: the query's; all 0 between queries
	picked  []candidate
	owners  []int32
	scored  []Neighbour // Row is an entry of Owners until the copies are expanded
	ahead   [rowsAhead]vector.Row
	best    top
	ranker
}

func newRescorer(ix *Index) rescorer {
	return rescorer{ix: ix, weights: make([]float32, ix.Rows.Width)}
}

// scanAll answers a query without the index's help.
func (r *rescorer) scanAll(p *tileProbe, k int) {
	r.best.reset(k)
	for row := range r.ix.Rows.Len() {
		if score := p.query.Dot(r.ix.Rows.Row(row)); score > 0 {
			r.best.offer(int32(row), score)
		}
	}
	p.found = append(p.found, r.best.sorted()...)
}

// rescore moves the best of a query's candidates to its found.
func (r *rescorer) rescore(p *tileProbe, k int) {
	if len(p.candidates) == 0 {
		return
	}
	for i, term := range p.query.Cols {
		r.weights[term] = p.query.Values[i]
	}
	// The k likeliest come first: their exact scores rule out more than the floor can.
	r.scored = append(r.scored[:0], p.found...)
	contenders := between(p.candidates, p.candidates, p.floor, maxScore+1)
	likely, floor := p.bin<<binShift, 0
	r.picked = between(r.picked, contenders, likely, maxScore+1)
	if lowest := r.score(r.picked); len(r.scored)-len(p.found) >= k {
		floor = int(lowest*p.scale) - p.under
	}
	r.score(between(contenders, contenders, min(floor, likely), likely))
	for _, term := range p.query.Cols {
		r.weights[term] = 0
	}
	p.found, p.candidates = r.rank(p.found, r.scored), p.candidates[:0]
	if slices.ContainsFunc(p.found, func(n Neighbour) bool { return n.Row < 0 }) {
		p.found = r.rank(p.found, r.expandCopies(p.found, k))
	}
	p.found = p.found[:min(k, len(p.found))]
}

// between copies to dst, which may be src, the candidates that score from lo to below hi.
func between(dst, src []candidate, lo, hi int) []candidate {
	dst, n := resized(dst, len(src)), 0
	for _, c := range src {
		dst[n] = c
		if uint(int(c.score)-lo) < uint(hi-lo) {
			n++
		}
	}
	return dst[:n]
}

// score adds to scored the candidates that match the query, and gives the lowest of their exact scores.
func (r *rescorer) score(candidates []candidate) (lowest float64) {
	v, owners := r.ix.Inverted, r.owners[:0]
	for _, c := range candidates {
		if int(c.slot) < len(v.Owners) { // a floor of 0 admits the padding of the last block
			owners = append(owners, v.Owners[c.slot])
		}
	}
	r.owners = owners
	least := math.Float64bits(math.Inf(1)) // positive floats order as their bits
	for ; len(owners) > 0; owners = owners[min(rowsAhead, len(owners)):] {
		rows := v.fetch(&r.ix.Rows, owners[:min(rowsAhead, len(owners))], &r.ahead)
		for i := range rows {
			if score := dot(r.weights, &rows[i], &rows[min(i+2, len(rows)-1)]); score > 0 {
				r.scored = append(r.scored, Neighbour{owners[i], score})
				least = min(least, math.Float64bits(score))
			}
		}
	}
	return math.Float64frombits(least)
}

// expandCopies lists the rows of as many ranked owners as can be among the k best.
func (r *rescorer) expandCopies(owners []Neighbour, k int) []Neighbour {
	rows := r.scored[:0]
	for i, owner := range owners {
		if len(rows) >= k && owner.Score < owners[i-1].Score {
			break
		}
		if owner.Row >= 0 {
			rows = append(rows, owner)
			continue
		}
		copies := r.ix.Inverted.Copies[^owner.Row:]
		for _, row := range copies[1 : 1+min(int(copies[0]), k)] {
			rows = append(rows, Neighbour{row, owner.Score})
		}
	}
	r.scored = rows
	return rows
}
