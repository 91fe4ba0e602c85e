package textproc

import (
	"context"
	"slices"

	"example.com/kith/internal/parallel"
)

const startName = "^"

func pairName(first, second string) string { return first + " " + second }

// pairIndex numbers pairs of words in sorted order. At 4 bytes a pair it is a
// sixth the size of a hash table, and a large corpus has millions.
type pairIndex struct {
	Starts  []uint32 // the words that follow word w are Seconds[Starts[w]:Starts[w+1]]
	Seconds []uint32
}

// newPairIndex calls each twice, to hear every occurrence of a pair.
func newPairIndex(ctx context.Context, words int, each func(hear func(first, second uint32))) (pairIndex, error) {
	firsts := words + 1 // with the start mark
	ends := make([]int, firsts)
	each(func(first, _ uint32) { ends[first]++ })
	total := 0
	for i, n := range ends {
		ends[i], total = total, total+n
	}
	heard := make([]uint32, total)
	each(func(first, second uint32) {
		heard[ends[first]] = second
		ends[first]++
	})
	distinct, err := makeLists(ctx, firsts, func() appender {
		var order sorter
		lastAfter := make([]uint32, words) // 1 + the first word that each was last heard after
		return func(dst []uint32, first int) []uint32 {
			start, lo := len(dst), 0
			if first > 0 {
				lo = ends[first-1]
			}
			for _, second := range heard[lo:ends[first]] {
				if lastAfter[second] != uint32(first+1) {
					lastAfter[second] = uint32(first + 1)
					dst = append(dst, second)
				}
			}
			order.sort(dst[start:])
			return dst
		}
	})
	if err != nil {
		return pairIndex{}, err
	}
	p := pairIndex{Starts: make([]uint32, firsts+1)}
	for first := range firsts {
		p.Starts[first+1] = p.Starts[first] + uint32(len(distinct.row(first)))
	}
	p.Seconds = make([]uint32, p.Starts[firsts])
	return p, parallel.For(ctx, len(distinct.blocks), 64, func(lo, hi int) {
		for b := lo; b < hi; b++ {
			copy(p.Seconds[p.Starts[b*blockRows]:], distinct.blocks[b].ids)
		}
	})
}

func (c *Corpus) addPairs(r reading) (*reading, error) {
	var err error
	r.Recipe = Pairs
	r.Pairs, err = newPairIndex(c.ctx, r.Words.len(), func(hear func(first, second uint32)) {
		for row := range r.tokens.rows {
			first := r.startMark()
			for _, surface := range r.tokens.row(row) {
				if word := r.WordOf[surface]; word != absent && r.Kinds[word]&aside == 0 {
					hear(first, word)
					first = word
				}
			}
		}
	})
	return &r, err
}

func (p *pairIndex) find(first, second uint32) uint32 {
	lo := int(p.Starts[first])
	// At most second words sort before second, and frequent words have low ids.
	n := min(int(p.Starts[first+1])-lo, int(second)+1)
	if n == 0 {
		return absent
	}
	for n > 1 {
		half := n / 2
		below := (int(p.Seconds[lo+half-1]) - int(second)) >> 63 // a branch here would be a coin toss
		lo += half & below
		n -= half
	}
	if p.Seconds[lo] != second {
		return absent
	}
	return uint32(lo)
}

// only overwrites each pair not kept with the one before it, which find reaches first.
func (p *pairIndex) only(keep func(at uint32) bool) pairIndex {
	kept, shared := *p, true
	for first := range len(p.Starts) - 1 {
		previous := uint32(0)
		for at := p.Starts[first]; at < p.Starts[first+1]; at++ {
			if !keep(at) {
				if shared {
					kept.Seconds, shared = slices.Clone(p.Seconds), false
				}
				kept.Seconds[at] = previous
			}
			previous = kept.Seconds[at]
		}
	}
	return kept
}

func (p *pairIndex) fits(words int) bool {
	return len(p.Starts) == words+2 && int(p.Starts[words+1]) == len(p.Seconds)
}
