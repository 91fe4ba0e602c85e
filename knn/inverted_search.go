package knn

import (
	"math/bits"

	"example.com/kith/knn/vector"
)

const (
	// maxBatch queries share a tile, or fewer if that would make over batchNeighbours in all.
	maxBatch        = 256
	batchNeighbours = 64 * maxBatch
	// maxPending is how many candidates a query may hold, beyond the usual number
	// for its k, before they are scored exactly. Only masses of near ties get there.
	maxPending = 4096
	// columnsAtOnce is about as many streams as a processor fetches ahead.
	columnsAtOnce = 16
	// fewPostings is the number in a tile below which walking them again is quicker than a sift.
	// It is below tileBlocks, since each may list a block.
	fewPostings = tileSlots / 40
)

// invertedSearcher takes a batch of queries through each tile in turn, so that
// they share the cost of fetching it.
type invertedSearcher struct {
	tile     cells // all 0 between visits
	hits     [tileBlocks]hit
	unpacked [tileBlocks * blockSlots]candidate
	all      [tileBlocks]uint16 // every block's number
	peaks    [tileBlocks]blockScores
	kept     [tileBlocks]uint16
	runs     [][]uint32 // those scattered into the tile
	inverted *Inverted
	probes   []tileProbe
	active   []*tileProbe
	rescorer
}

func newInvertedSearcher(ix *Index) *invertedSearcher {
	s := &invertedSearcher{inverted: ix.Inverted, rescorer: newRescorer(ix)}
	for block := range s.all {
		s.all[block] = uint16(block)
	}
	return s
}

func (s *invertedSearcher) search(queries *vector.Sparse, lo, hi, k int, each func(int, []Neighbour)) {
	batch := 1
	if s.inverted.tiles() > 1 {
		batch = min(max(batchNeighbours/k, 1), maxBatch, hi-lo)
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
			s.visit(tile, k)
		}
		for i := range probes {
			s.rescore(&probes[i], k)
			each(lo+i, probes[i].found)
		}
	}
}

// visit finds each active query's candidates in one tile.
func (s *invertedSearcher) visit(tile, k int) {
	v := s.inverted
	for i, p := range s.active {
		prefetchRuns(v.Postings, v.Runs, s.active[min(i+1, len(s.active)-1)].cursors, tile)
		touched := s.scatterRuns(p, tile)
		switch cut := p.cut(v.Reach[tile*tileBlocks]); {
		case tile == 0:
			s.collectFirst(p, k)
		case cut < 0:
			s.collect(p, tile, s.allButSpare(tile, k), p.frequent, 0, k)
		case touched < fewPostings:
			s.collect(p, tile, s.retraceRuns(cut), p.frequent, 0, k)
		default:
			s.collect(p, tile, s.siftBlocks(tile, cut), p.frequent, cut, k)
		}
		if len(p.candidates) > 16*k+maxPending {
			s.rescore(p, k)
		}
	}
}

// collectFirst completes every score in the first tile, where there is no floor yet to drop
// blocks by. The highest scores of about 2k groups of slots then give one.
func (s *invertedSearcher) collectFirst(p *tileProbe, k int) {
	blocks, peaks := s.allButSpare(0, k), s.peaks[:min(2*k/blockSlots+1, tileBlocks)]
	clear(peaks)
	for lo := 0; lo == 0 || lo < len(p.frequent); lo += columnsAtOnce {
		addColumns(&s.tile, blocks, p.frequent[lo:min(lo+columnsAtOnce, len(p.frequent))], peaks)
	}
	p.seed(peaks, k)
	cut := max(p.floor-1, 0)
	if p.floor > 0 {
		blocks = s.siftBlocks(0, cut)
	}
	s.collect(p, 0, blocks, nil, cut, k)
}

// retraceRuns lists the blocks that have a cell above cut, and clears the other cells.
func (s *invertedSearcher) retraceRuns(cut int) []uint16 {
	kept := s.kept[:0]
	for _, postings := range s.runs {
		kept = retrace(&s.tile, postings, uint16(cut), kept)
	}
	return kept
}

// siftBlocks lists the blocks that have a cell above cut, and lowers the cells by it.
func (s *invertedSearcher) siftBlocks(tile, cut int) []uint16 {
	kept, hi := s.kept[:0], s.inverted.blocksIn(tile)
	for lo := 0; lo < hi; lo += 64 {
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

// collect adds some frequent terms to blocks whose cells were lowered by base, and admits the slots that reach the floor.
func (s *invertedSearcher) collect(p *tileProbe, tile int, blocks []uint16, terms []frequentTerm, base, k int) {
	if len(blocks) == 0 {
		return
	}
	first := tile * tileSlots
	n := finish(&s.tile, first, blocks, terms, uint16(base), uint16(p.floor), s.hits[:])
	p.admit(s.unpacked[:unpack(s.hits[:n], first, s.unpacked[:])], k)
}
