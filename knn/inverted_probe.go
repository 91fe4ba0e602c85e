package knn

import (
	"math"
	"math/bits"

	"example.com/kith/knn/vector"
)

const (
	binShift = 7
	// maxShared is the most terms that a query may share with a row before
	// rounding, a unit for each, takes up too much of the range of a score.
	maxShared = 1 << 14
)

// tileProbe is a query on its way through the tiles of an Inverted. With s a slot's
// fixed-point score, its exact score times scale lies from s-over to s+under.
type tileProbe struct {
	query    vector.Row
	cursors  []cursor
	frequent []frequentTerm

	scale       float64
	over, under int
	// The frequent terms add at most pull*Reach + excess to a slot's score.
	pull   float64
	excess int

	floor      int // no slot that scores less is among the k best
	bin, ahead int // the bin of the k-th best score, and the candidates in higher bins
	candidates []candidate
	found      []Neighbour // the best of the candidates that were already scored exactly
	bins       [maxScore>>binShift + 1]int32
}

// cursor is a query term's place among its runs.
type cursor struct {
	run     run    // the next one, or one in noTile
	at, end uint32 // of those after it
	weight  int64
}

type candidate struct {
	slot  int32
	score int32
}

// start reports false for a query that fixed point cannot serve.
func (p *tileProbe) start(v *Inverted, query vector.Row) bool {
	p.cursors, p.frequent, p.candidates, p.found = p.cursors[:0], p.frequent[:0], p.candidates[:0], p.found[:0]
	known := len(query.Cols)
	for known > 0 && int(query.Cols[known-1]) >= len(v.Starts)-1 {
		known--
	}
	p.query = vector.Row{Cols: query.Cols[:known], Values: query.Values[:known]}
	shared := min(known, v.MaxTerms)
	if shared > maxShared || !allPositive(p.query.Values) {
		return false
	}
	// A posting's weight is up to 2 units too high, and its product is rounded up.
	p.over, p.under = shared+2*int(math.Sqrt(float64(shared)))+5, 1
	p.scale = float64(maxScore-p.over) * maxLevel / (maxLevel + 1) / (p.query.Length() * v.MaxLength)
	p.floor, p.bin, p.ahead, p.pull, p.excess = 1, 0, 0, 0, 0
	clear(p.bins[:])
	p.addTerms(v)
	return true
}

func (p *tileProbe) addTerms(v *Inverted) {
	const postingScale = float64(1<<(weightShift-16)) / maxWeight
	// Nothing here branches on a term, so the cache misses overlap.
	all := resized(p.cursors, len(p.query.Cols))
	for i, term := range p.query.Cols {
		at := v.Starts[term]
		all[i] = cursor{run: run(v.Runs[min(int(at), len(v.Runs)-1)]), at: at + 1, end: v.Starts[term+1]}
	}
	p.cursors = all[:0]
	stride, square := v.stride(), 0.0
	for i, c := range all {
		value := float64(p.query.Values[i]) * p.scale
		switch {
		case c.at > c.end: // no row has the term
		case c.run.tile() != noTile:
			c.weight = int64(value*v.MaxLength*postingScale) + 1
			p.cursors = append(p.cursors, c)
		default:
			column := c.run.start()
			p.addFrequent(v.Levels[column*stride:(column+1)*stride], uint16(value*v.Steps[column]*256)+1)
			square += value * value
		}
	}
	p.pull = math.Sqrt(square) * v.MaxLength
	p.over += p.excess
}

// addFrequent takes a term that adds level*weight/256, rounded down.
func (p *tileProbe) addFrequent(levels []uint8, weight uint16) {
	p.frequent = append(p.frequent, frequentTerm{levels, [2]uint16{weight, weight}})
	p.excess += int(weight)/256 + 2 // the level and the weight were both rounded up
	p.under++
	if weight < 256 {
		p.floor = 0 // a row that has the term may still score 0
	}
}

// cut is the most that the postings can give a slot, of this reach or less, that misses the floor.
func (p *tileProbe) cut(reach float32) int {
	return p.floor - 1 - int(p.pull*float64(reach)) - p.excess
}

// admit takes more candidates, and raises the floor.
func (p *tileProbe) admit(candidates []candidate, k int) {
	bin, ahead := p.bin, p.ahead
	for _, c := range candidates {
		at := int(uint16(c.score) >> binShift)
		p.bins[at]++
		ahead += int(uint(bin-at) >> (bits.UintSize - 1))
	}
	for ahead >= k {
		bin++
		ahead -= int(p.bins[bin])
	}
	p.candidates, p.bin, p.ahead = append(p.candidates, candidates...), bin, ahead
	p.floor = max(p.floor, bin<<binShift-p.over-p.under)
}

// seed sets the floor by the scores of distinct slots, before any is admitted.
func (p *tileProbe) seed(peaks []blockScores, k int) {
	var counts [len(p.bins)]uint16
	for i := range peaks {
		for _, score := range &peaks[i] {
			counts[score>>binShift]++
		}
	}
	for above := len(peaks)*blockSlots - int(counts[0]); above >= k; above -= int(counts[p.bin]) {
		p.bin++
	}
	p.floor = max(p.floor, p.bin<<binShift-p.over-p.under)
}
