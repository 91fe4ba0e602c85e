package textproc

import (
	"context"
	"runtime"
	"strings"
	"sync"

	"example.com/kith/internal/parallel"
)

// Corpus is a set of texts to count terms in. It is safe for concurrent use.
type Corpus struct {
	ctx      context.Context
	texts    []string
	analysis Analysis
	counts   map[Recipe]func() (*Counts, error)
}

// NewCorpus does no work until Count is called.
func NewCorpus(ctx context.Context, texts []string, a Analysis) *Corpus {
	c := &Corpus{ctx: ctx, texts: texts, analysis: a}
	words := sync.OnceValues(func() (*reading, error) { return c.read(Words) })
	pairs := sync.OnceValues(func() (*reading, error) { return then(words, c.addPairs) })
	counter := func(read func() (*reading, error)) func() (*Counts, error) {
		return sync.OnceValues(func() (*Counts, error) { return then(read, c.count) })
	}
	c.counts = map[Recipe]func() (*Counts, error){
		Sklearn: counter(func() (*reading, error) { return c.read(Sklearn) }),
		Words:   counter(words),
		Pairs:   counter(pairs),
		Chars:   counter(func() (*reading, error) { return then(pairs, c.addGrams) }),
	}
	c.counts[Plain] = c.counts[Words]
	return c
}

func then[T any](read func() (*reading, error), next func(reading) (*T, error)) (*T, error) {
	r, err := read()
	if err != nil {
		return nil, err
	}
	return next(*r)
}

// Count gives the terms of every text. It keeps its result, and recipes share
// the work that they have in common: Plain and Words give the same Counts.
func (c *Corpus) Count(r Recipe) (*Counts, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	return c.counts[r]()
}

// reading is a tokenized corpus.
type reading struct {
	vocabulary
	tokens lists // each text's surfaces, in order
	grams  lists // each surface's character n-grams
}

func (c *Corpus) read(recipe Recipe) (*reading, error) {
	z, err := newAnalyzer(c.analysis, recipe, latestRevision)
	if err != nil {
		return nil, err
	}
	r := &reading{vocabulary: vocabulary{Recipe: recipe, Analysis: c.analysis, Revision: latestRevision, analyzer: z}}
	if r.tokens, r.Surfaces, err = tokenize(c.ctx, c.texts, z); err != nil {
		return nil, err
	}
	return r, r.findWords(c.ctx)
}

// tokenize gives each core a stretch of the texts and a table of its own.
// Merging the tables in order numbers the surfaces by first appearance,
// however many stretches there were.
func tokenize(ctx context.Context, texts []string, z *analyzer) (lists, table, error) {
	tokens := newLists(len(texts))
	tables := make([]table, max(1, min(runtime.GOMAXPROCS(0), len(tokens.blocks))))
	firstBlock := func(stretch int) int { return stretch * len(tokens.blocks) / len(tables) }
	err := parallel.For(ctx, len(tables), 1, func(stretch, _ int) {
		var surfaces table
		var scratch []uint32
		s := scanner{analyzer: z}
		for b := firstBlock(stretch); b < firstBlock(stretch+1) && ctx.Err() == nil; b++ {
			scratch = tokens.fill(b, scratch, func(dst []uint32, row int) []uint32 {
				start, found := len(dst), s.scan(texts[row])
				dst = surfaces.glance(dst, s.folded, found)
				for i, id := range dst[start:] {
					if id == absent {
						dst[start+i] = surfaces.add(s.surface(found[i]))
					}
				}
				return dst
			})
		}
		tables[stretch] = surfaces
	})
	for stretch := 1; stretch < len(tables) && err == nil; stretch++ {
		merged := tables[0].merge(&tables[stretch])
		blocks := tokens.blocks[firstBlock(stretch):firstBlock(stretch+1)]
		err = parallel.For(ctx, len(blocks), 16, func(lo, hi int) {
			for _, b := range blocks[lo:hi] {
				for i, id := range b.ids {
					b.ids[i] = merged[id]
				}
			}
		})
	}
	return tokens, tables[0], err
}

// merge adds the keys of another table, and gives their ids in this one.
func (t *table) merge(other *table) []uint32 {
	ids := make([]uint32, other.len())
	for i := range ids {
		ids[i] = t.add(other.key(uint32(i)))
	}
	return ids
}

func (c *Corpus) addGrams(r reading) (*reading, error) {
	r.Recipe = Chars
	r.grams = newLists(r.Surfaces.len())
	var scratch []uint32
	var cutter gramCutter
	for b := range r.grams.blocks {
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
		scratch = r.grams.fill(b, scratch, func(dst []uint32, surface int) []uint32 {
			if r.WordOf[surface] != absent {
				cutter.cut(r.Surfaces.key(uint32(surface)), func(gram []byte) {
					dst = append(dst, r.firstGram()+r.Grams.add(gram))
				})
			}
			return dst
		})
	}
	return &r, nil
}

func (c *Corpus) count(r reading) (*Counts, error) {
	counts := &Counts{vocabulary: r.vocabulary, distinct: make([]int32, len(c.texts)), blank: make([]bool, len(c.texts))}
	var err error
	counts.terms, err = makeLists(c.ctx, len(c.texts), func() appender {
		var order sorter
		var pairs pairFinder
		return func(dst []uint32, row int) []uint32 {
			start := len(dst)
			dst = r.appendTerms(dst, row, &pairs)
			order.sort(dst[start:])
			counts.distinct[row] = countRuns(dst[start:])
			counts.blank[row] = len(dst) == start && isBlank(c.texts[row])
			return dst
		}
	})
	return counts, err
}

func countRuns(sorted []uint32) int32 {
	n, previous := 0, uint32(absent)
	for _, col := range sorted {
		n, previous = n+one(col != previous), col
	}
	return int32(n)
}

func (r *reading) appendTerms(dst []uint32, row int, pairs *pairFinder) []uint32 {
	start, surfaces := len(dst), r.tokens.row(row)
	for _, surface := range surfaces {
		if word := r.WordOf[surface]; word != absent {
			dst = append(dst, word)
		}
	}
	if r.Recipe.hasPairs() {
		first := r.startMark()
		for _, word := range dst[start:] {
			if r.Kinds[word]&aside == 0 {
				pairs.ask(&r.Pairs, first, word)
				first = word
			}
		}
		dst = pairs.answer(dst, &r.vocabulary)
	}
	if r.Recipe == Chars {
		for _, surface := range surfaces {
			dst = append(dst, r.grams.row(int(surface))...)
		}
	}
	return dst
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
