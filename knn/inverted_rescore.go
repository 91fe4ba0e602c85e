package knn

import (
	"cmp"
	"math"
	"slices"
)

// rescorer turns candidates into neighbours, by the float64 definition.
type rescorer struct {
	ix     *Index
	query  denseQuery // its weights are all 0 between queries
	picked []candidate
	owners []int32
	scored []Neighbour // of copies, only the first
	copied []Neighbour // the slots among those that have copies; Row is an entry of Owners
	spans  []span
	scores []float64
	ranker
}

func newRescorer(ix *Index) rescorer {
	return rescorer{ix: ix, query: denseQuery{weights: make([]float32, ix.Rows.Width)}}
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
	r.query.set(p.query)
	// The k likeliest come first: their exact scores rule out more than the floor can.
	r.scored, r.copied = append(r.scored[:0], p.found...), r.copied[:0]
	contenders := scoring(p.candidates, p.candidates, p.floor, maxScore+1)
	likely, floor := p.bin<<binShift, 0
	r.picked = scoring(r.picked, contenders, likely, maxScore+1)
	if lowest := r.score(r.picked); len(r.scored)-len(p.found) >= k {
		floor = int(lowest*p.scale) - p.under
	}
	r.score(scoring(contenders, contenders, min(floor, likely), likely))
	for _, term := range p.query.Cols {
		r.query.weights[term] = 0
	}
	p.found, p.candidates = r.rank(p.found, r.scored, k), p.candidates[:0]
	if len(r.copied) > 0 {
		p.found = r.rank(p.found, r.withCopies(p.found, k), k)
	}
}

// scoring copies to dst, which may be src, the candidates that score from lo to below hi.
func scoring(dst, src []candidate, lo, hi int) []candidate {
	dst = resized(dst, len(src))
	return dst[:between(dst, src, lo, hi)]
}

// score adds to scored the candidates that match the query, and gives the lowest of their exact scores.
func (r *rescorer) score(candidates []candidate) (lowest float64) {
	v, owners := r.ix.Inverted, resized(r.owners, len(candidates))
	for i, c := range candidates {
		owners[i] = v.Owners[min(int(c.slot), len(v.Owners)-1)]
	}
	spans, scores := v.locate(&r.ix.Rows, owners, r.spans), resized(r.scores, len(owners))
	r.owners, r.spans, r.scores = owners, spans, scores
	for lo := 0; lo < len(spans); lo += rowsAhead {
		hi := min(lo+rowsAhead, len(spans))
		prefetchRows(r.ix.Rows.Cols, r.ix.Rows.Values, spans[lo:hi])
		dots(&r.query, &r.ix.Rows, spans[lo:hi], scores[lo:hi])
	}
	least, scored := math.Float64bits(math.Inf(1)), r.scored // positive floats order as their bits
	for i, score := range scores {
		if score > 0 && int(candidates[i].slot) < len(v.Owners) { // a floor of 0 admits the padding of the last block
			row := owners[i]
			if row < 0 {
				r.copied, row = append(r.copied, Neighbour{row, score}), v.Copies[^row+1]
			}
			scored = append(scored, Neighbour{row, score})
			least = min(least, math.Float64bits(score))
		}
	}
	r.scored = scored
	return math.Float64frombits(least)
}

// withCopies adds to the k best of scored such later copies as may be among the k best of all.
func (r *rescorer) withCopies(best []Neighbour, k int) []Neighbour {
	r.scored = append(r.scored[:0], best...)
	r.copied = slices.DeleteFunc(r.copied, func(n Neighbour) bool { return n.Score < best[len(best)-1].Score })
	slices.SortFunc(r.copied, func(a, b Neighbour) int { return cmp.Compare(b.Score, a.Score) })
	for i, owner := range r.copied {
		if len(r.scored)-len(best) >= k && owner.Score < r.copied[i-1].Score {
			break
		}
		copies := r.ix.Inverted.Copies[^owner.Row:]
		for _, row := range copies[2 : 1+min(int(copies[0]), k)] {
			r.scored = append(r.scored, Neighbour{row, owner.Score})
		}
	}
	return r.scored
}
