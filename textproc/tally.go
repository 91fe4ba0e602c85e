package textproc

import (
	"context"
	"encoding/binary"
	"slices"
)

// Tally learns weights from texts that arrive in batches and are not kept.
// Its memory grows with the terms of each class, not with the rows.
type Tally struct {
	vocabulary       // its Pairs are made at the end
	pairs      table // a key is two word ids; the start mark's is absent
	classes    []classTally
	invalid    error
}

type classTally struct {
	rows    int
	holding map[tallied]uint32
}

// tallied identifies a term while the vocabulary is still growing.
type tallied struct{ table, id uint32 }

const (
	inWords = iota
	inPairs
	inGrams
)

// NewTally starts an empty tally. Add reports an unknown recipe or analysis.
func NewTally(a Analysis, r Recipe) *Tally {
	z, err := newAnalyzer(a, r, latestRevision)
	return &Tally{vocabulary: vocabulary{Recipe: r, Analysis: a, Revision: latestRevision, analyzer: z}, invalid: err}
}

// Add counts a batch of texts. A batch may bring new labels.
func (t *Tally) Add(texts []string, labels []int32) error {
	if t.invalid != nil || len(texts) == 0 {
		return t.invalid
	}
	batch, err := NewCorpus(context.Background(), texts, t.Analysis).Count(t.Recipe)
	if err != nil {
		return err
	}
	for len(t.classes) <= int(slices.Max(labels)) {
		t.classes = append(t.classes, classTally{holding: map[tallied]uint32{}})
	}
	terms := t.adopt(&batch.vocabulary)
	holding := make([]uint32, batch.width())
	sizes, byClass := batch.termsByClass(Fitting{Labels: labels, Classes: len(t.classes)})
	for class, held := range byClass {
		t.classes[class].rows += sizes[class]
		for _, col := range countDistinct(held, holding) {
			t.classes[class].holding[terms[col]] += holding[col]
			holding[col] = 0
		}
	}
	return nil
}

// adopt adds a batch's vocabulary, and tells what each of its columns became.
func (t *Tally) adopt(batch *vocabulary) []tallied {
	terms := make([]tallied, 0, batch.width())
	for word := range batch.firstPair() {
		terms = append(terms, tallied{inWords, t.addWord(batch.Words.key(word))})
	}
	wordID := func(word uint32) uint32 {
		if word >= batch.startMark() {
			return absent
		}
		return terms[word].id
	}
	for surface, id := range t.Surfaces.merge(&batch.Surfaces) {
		if int(id) == len(t.WordOf) {
			t.WordOf = append(t.WordOf, wordID(batch.WordOf[surface]))
		}
	}
	key := make([]byte, 8)
	for first := range len(batch.Pairs.Starts) - 1 {
		binary.LittleEndian.PutUint32(key, wordID(uint32(first)))
		for _, second := range batch.Pairs.Seconds[batch.Pairs.Starts[first]:batch.Pairs.Starts[first+1]] {
			binary.LittleEndian.PutUint32(key[4:], wordID(second))
			terms = append(terms, tallied{inPairs, t.pairs.add(key)})
		}
	}
	for _, id := range t.Grams.merge(&batch.Grams) {
		terms = append(terms, tallied{inGrams, id})
	}
	return terms
}

func (t *Tally) pairWords(id uint32) (first, second uint32) {
	key := t.pairs.key(id)
	return min(binary.LittleEndian.Uint32(key), t.startMark()), binary.LittleEndian.Uint32(key[4:])
}

// Vectorizer ends the tally. It gives what Counts would for all the texts at once.
func (t *Tally) Vectorizer(w Weighting, selection Selection) *Vectorizer {
	pairCols := t.indexPairs()
	sizes := make([]int, len(t.classes))
	for i, class := range t.classes {
		sizes[i] = class.rows
	}
	s := newStatistics(t.width(), sizes, w, selection)
	holding := make([]uint32, t.width())
	var cols []uint32
	for _, class := range t.classes {
		cols = cols[:0]
		for term, count := range class.holding { // each adds to its own sums, so order is no matter
			col := term.id
			switch term.table {
			case inPairs:
				col = pairCols[term.id]
			case inGrams:
				col += t.firstGram()
			}
			cols, holding[col] = append(cols, col), count
		}
		s.addClass(class.rows, cols, holding)
	}
	return newVectorizer(&t.vocabulary, s.selected(s.weights(w, &t.vocabulary), &t.vocabulary))
}

// indexPairs fills Pairs, and gives the column of each tallied pair.
func (t *Tally) indexPairs() (cols []uint32) {
	if !t.Recipe.hasPairs() {
		return nil
	}
	// The only error is a context's.
	t.Pairs, _ = newPairIndex(context.Background(), t.Words.len(), func(hear func(first, second uint32)) {
		for id := range uint32(t.pairs.len()) {
			hear(t.pairWords(id))
		}
	})
	var finder pairFinder
	for id := range uint32(t.pairs.len()) {
		first, second := t.pairWords(id)
		finder.ask(&t.Pairs, first, second)
		cols = finder.answer(cols, &t.vocabulary)
	}
	return cols
}
