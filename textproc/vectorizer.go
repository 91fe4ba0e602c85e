package textproc

import (
	"sync"
)

// Vectorizer turns new texts into vectors. Its tagged fields are all that a
// model file must hold; call Open after reading them. It is safe for concurrent use.
type Vectorizer struct {
	Vocabulary vocabulary `kith:"vocabulary"`
	Weights    []float32  `kith:"weights"` // by column
	Highest    float32    `kith:"highest"` // of the weights

	workers *sync.Pool
}

func newVectorizer(all *vocabulary, weights []float32) *Vectorizer {
	return &Vectorizer{
		Vocabulary: all.only(func(col uint32) bool { return seen(weights[col]) }),
		Weights:    weights,
		Highest:    highestWeight(weights),
		workers:    new(sync.Pool),
	}
}

// Width counts the columns.
func (v *Vectorizer) Width() int { return len(v.Weights) }

// Term names a column: "batteri", "not good", "^ why" for a text's first word,
// "~atte" for an n-gram. It is empty for a column that the fitted rows lack.
func (v *Vectorizer) Term(col uint32) string {
	if !seen(v.Weights[col]) {
		return ""
	}
	return v.Vocabulary.term(col)
}

// IsWord is true for a word or a pair, and false for a character n-gram.
func (v *Vectorizer) IsWord(col uint32) bool { return col < v.Vocabulary.firstGram() }

// WordLengths has an entry for each of the first columns, which are the single words: its
// number of letters, up to 6, or 0 for punctuation.
func (v *Vectorizer) WordLengths() []uint8 { return v.Vocabulary.wordLengths() }

// Transform replaces the contents of into, reusing its memory. It works on the calling goroutine.
func (v *Vectorizer) Transform(texts []string, into *Batch) {
	w, _ := v.workers.Get().(*worker)
	if w == nil {
		w = &worker{
			scanner: scanner{analyzer: v.Vocabulary.analyzer},
			weigher: weigher{vocabulary: &v.Vocabulary, weights: v.Weights, highest: v.Highest},
		}
	}
	m := &into.Vectors
	m.Reset()
	m.Width, into.Known, into.Unseen, into.Empty = v.Width(), into.Known[:0], into.Unseen[:0], into.Empty[:0]
	for _, text := range texts {
		unseen := w.findTerms(text)
		known, squaredLengths := w.weigh(w.terms, unseen, m)
		into.Known, into.Unseen = append(into.Known, known), append(into.Unseen, squaredLengths)
		into.Empty = append(into.Empty, len(w.terms) == 0 && isBlank(text))
	}
	v.workers.Put(w)
}

// worker is the scratch memory of one call of Transform.
type worker struct {
	weigher
	scanner scanner
	order   sorter
	pairs   pairFinder
	cutter  gramCutter
	word    []byte
	ids     []uint32
	terms   []uint32
}

// findTerms sets terms as Counts would hold them, and counts the words that have no column.
func (w *worker) findTerms(text string) (unseen unseenWords) {
	if tokens := w.scanner.scan(text); w.analyzer.sklearn {
		unseen = w.findUnstemmed(tokens)
	} else {
		unseen = w.findStemmed(tokens)
	}
	w.order.sort(w.terms)
	return unseen
}

func (w *worker) findUnstemmed(tokens []token) (unseen unseenWords) {
	w.ids, w.terms = w.Words.glance(w.ids[:0], w.scanner.folded, tokens), w.terms[:0]
	for i, word := range w.ids {
		if word == absent {
			surface := w.scanner.surface(tokens[i])
			word = w.Words.find(surface)
			if word == absent && !w.analyzer.stopWords[string(surface)] {
				unseen.add(surface, 1)
			}
		}
		w.add(word)
	}
	return unseen
}

func (w *worker) findStemmed(tokens []token) (unseen unseenWords) {
	w.ids, w.terms = w.Surfaces.glance(w.ids[:0], w.scanner.folded, tokens), w.terms[:0]
	first, pairs, grams := w.startMark(), w.Recipe.hasPairs(), w.Recipe == Chars
	for i, id := range w.ids {
		surface := w.scanner.surface(tokens[i])
		word, k, stop := w.lookUp(surface, id)
		if stop {
			continue
		}
		w.add(word)
		if word == absent && k&telling != 0 {
			unseen.add(w.word, 1)
		}
		if pairs && k&aside == 0 {
			if first != absent && word != absent {
				w.pairs.ask(&w.Pairs, first, word)
			}
			first = word
		}
		if grams {
			w.cutter.add(surface)
		}
	}
	w.terms = w.pairs.answer(w.terms, w.vocabulary)
	if grams {
		w.addGrams()
	}
	return unseen
}

func (w *worker) add(col uint32) {
	if col != absent {
		w.terms = append(w.terms, col)
	}
}

// addGrams looks up all that the cutter has at once.
func (w *worker) addGrams() {
	const padding = 16
	w.cutter.text = append(w.cutter.text, make([]byte, padding)...)
	w.ids = w.Grams.glance(w.ids[:0], w.cutter.text, w.cutter.grams)
	for i, id := range w.ids {
		if id == absent {
			id = w.Grams.find(w.cutter.gram(i))
		}
		if id != absent {
			w.add(w.firstGram() + id)
		}
	}
	w.cutter.reset()
}

// lookUp finds the word for a surface, whose id a glance may have found.
func (w *worker) lookUp(surface []byte, id uint32) (word uint32, k kind, stop bool) {
	if id == absent {
		id = w.Surfaces.find(surface)
	}
	if id != absent {
		if word = w.WordOf[id]; word == absent {
			return absent, 0, true
		}
		return word, w.Kinds[word], false
	}
	if w.word = w.analyzer.appendWord(w.word[:0], surface); len(w.word) == 0 {
		return absent, 0, true
	}
	return w.Words.find(w.word), kindOf(w.word), false
}
