package knn

import (
	"math/bits"

	"example.com/kith/knn/vector"
)

const (
	// maxPending is how many candidates beyond k a query may hold before they are
	// scored exactly. Only masses of near ties get there.
	maxPending = 4096
)

// invertedSearcher takes a batch of queries through each tile in turn, so that
// they share the cost of fetching it.
type invertedSearcher struct {
	tile     cells               // all 0 between visits
	hits     [tileBlocks + 1]hit // finish may write to the one after the last
	all      [tileBlocks]uint16  // every block's number
	kept     []uint16
	runs     [][]uint32 // those scattered into the tile
	inverted *Inverted
	probes   []tileProbe
	active   []*tileProbe
	rescorer
}

func newInvertedSearcher(ix *Index) *invertedSearcher {
	s := &invertedSearcher{inverted: ix.Inverted, kept: make([]uint16, tileBlocks), rescorer: newRescorer(ix)}
	for block := range s.all {
		s.all[block] = uint16(block)
	}
	return s
}

func (s *invertedSearcher) search(queries *vector.Sparse, lo, hi, k int, each func(int, []Neighbour)) {
	batch := 1
	if s.inverted.tiles() > 1 {
		batch = min(max(maxBatch*64/k, 1), maxBatch, hi-lo)
	}
	if len(s.probes) < batch {
		s.probes = append(s.probes, make([]tileProbe, batch-len(s.probes))...)
	}
	for ; lo < hi; lo += batch {
		probes := s.probes[:min(batch, hi-lo)]
		s.active = s.active[:0]
		for i := range probes {
			if p := &probes[i]; !p.start(s.inverted, queries.Row(lo+i)) {
				s.scanAll(p, k)
			} else if len(p.cursors)+len(p.frequent) > 0 {
				s.active = append(s.active, p)
			}
		}
		for tile := range s.inverted.tiles() {
			for i, p := range s.active {
				prefetchRuns(s.inverted.Postings, s.active[min(i+1, len(s.active)-1)].cursors, tile)
				s.visit(p, tile, k)
			}
		}
		for i := range probes {
			s.rescore(&probes[i], k)
			each(lo+i, probes[i].found)
		}
	}
}

// visit finds a query's candidates in one tile.
func (s *invertedSearcher) visit(p *tileProbe, tile, k int) {
	v := s.inverted
	touched := s.scatterRuns(p, tile)
	before := tile * tileBlocks
	reach := v.Reach[before:min(before+tileBlocks, len(v.Reach))]
	if cut := p.cut(reach[0]); tile > 0 && cut >= 0 && touched < tileSlots/retraceShare {
		kept := s.kept[:0]
		for _, run := range s.runs {
			kept = retrace(&s.tile, run, uint16(cut), kept)
		}
		s.kept = kept[:cap(kept)]
		s.collect(p, tile, kept, 0, k)
	} else {
		// The floor rises fastest at first, so the steps start small.
		for lo, hi := 0, 0; lo < len(reach); lo = hi {
			hi = min(lo+max((before+lo)/growth, k/blockSlots+1), len(reach))
			if cut := p.cut(reach[lo]); cut >= 0 {
				s.collect(p, tile, s.siftBlocks(lo, hi, cut), cut, k)
			} else {
				s.collect(p, tile, s.all[lo:hi], 0, k)
			}
		}
	}
	if len(p.candidates) > 16*k+maxPending {
		s.rescore(p, k)
	}
}

// siftBlocks lists those of blocks lo to hi that have a cell above cut.
func (s *invertedSearcher) siftBlocks(lo, hi, cut int) []uint16 {
	kept := s.kept[:0]
	for ; lo < hi; lo += 64 {
		for mask := sift(&s.tile, lo, min(lo+64, hi), uint16(cut)); mask != 0; mask &= mask - 1 {
			kept = append(kept, uint16(lo+bits.TrailingZeros64(mask)))
		}
	}
	return kept
}

// scatterRuns adds the query's postings in the tile to its cells, and counts them.
func (s *invertedSearcher) scatterRuns(p *tileProbe, tile int) (touched int) {
	v := s.inverted
	s.runs = s.runs[:0]
	for i := range p.cursors {
		c := &p.cursors[i]
		if c.run.tile() != tile {
			continue
		}
		postings := v.Postings[c.run.start():][:c.run.count()]
		c.run = newRun(noTile, 0, 0)
		if c.at < c.end {
			c.run = run(v.Runs[c.at])
			c.at++
		}
		scatter(&s.tile, postings, c.weight)
		s.runs = append(s.runs, postings)
		touched += len(postings)
	}
	return touched
}

// collect completes the scores of blocks whose cells were lowered by base.
func (s *invertedSearcher) collect(p *tileProbe, tile int, blocks []uint16, base, k int) {
	if len(blocks) == 0 {
		return
	}
	first := tile * tileSlots
	n := finish(&s.tile, first, blocks, p.frequent, uint16(base), uint16(p.floor), s.hits[:])
	p.admit(s.hits[:n], first, k)
}
