package textproc

import (
	"math/bits"
	"slices"
)

// token is a span of a scanner's folded text. It stands for the text up to
// end, which is past hi only for a placeholder.
type token struct{ lo, hi, end int }

// scanner holds the scratch memory that cutting one text into tokens needs.
type scanner struct {
	*analyzer
	folded    []byte // padded with zeros, so that the tokenizers can look ahead without a check
	stretches []stretch
	tokens    []token

	tracing bool
	origins [][2]int // when tracing, the span of the text behind each folded byte

	edges    []int
	normal   []byte
	entities map[string]string
	chunks   map[string][]token
}

// scan gives tokens that are valid until the next call.
func (s *scanner) scan(text string) []token {
	s.folded, s.origins, s.tokens = append(s.folded[:0], text...), s.origins[:0], s.tokens[:0]
	n := len(text)
	if plain := s.padAndSurvey(); !plain || s.tracing || s.turkish {
		s.folded = s.folded[:0]
		if s.sklearn {
			s.lower(text)
		} else {
			s.fold(text)
		}
		n = len(s.folded)
		s.padAndSurvey()
	}
	switch {
	case s.sklearn:
		s.scanSklearn(n)
	case s.treebank:
		s.scanTreebank(n)
	default:
		s.scanOpinion(0, n)
	}
	return s.tokens
}

// padAndSurvey tells whether lowering ASCII was all the folding that the text needed.
func (s *scanner) padAndSurvey() (plain bool) {
	n := len(s.folded)/stretchBytes + 1
	s.folded = append(s.folded, make([]byte, stretchBytes)...)
	s.stretches = slices.Grow(s.stretches[:0], n)[:n]
	survey(s.folded, s.stretches)
	var others uint64
	for i := range s.stretches {
		others |= s.stretches[i].high | s.stretches[i].escapes
	}
	return others == 0
}

func (s *scanner) surface(t token) []byte { return s.folded[t.lo:t.hi] }

func (s *scanner) emit(lo, hi int) { s.tokens = append(s.tokens, token{lo, hi, hi}) }

// trace records that the bytes folded since the last call came from text[lo:hi].
func (s *scanner) trace(lo, hi int) {
	for s.tracing && len(s.origins) < len(s.folded) {
		s.origins = append(s.origins, [2]int{lo, hi})
	}
}

// copyASCII copies text from i while it is ASCII other than an escape, and
// gives the position reached. The survey lowers it later.
func (s *scanner) copyASCII(text string, i int) int {
	from := i
	for i < len(text) {
		// The stretches still describe the text as it came.
		at := &s.stretches[i/stretchBytes]
		if stops := (at.high | at.escapes) >> (i % stretchBytes); stops != 0 {
			i += bits.TrailingZeros64(stops)
			break
		}
		i = min(nextStretch(i), len(text))
	}
	s.folded = append(s.folded, text[from:i]...)
	for ; s.tracing && from < i; from++ {
		s.origins = append(s.origins, [2]int{from, from + 1})
	}
	return i
}
