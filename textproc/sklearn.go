package textproc

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lower is Python's str.lower.
func (s *scanner) lower(text string) {
	for i := s.copyASCII(text, 0); i < len(text); i = s.copyASCII(text, i) {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == 'İ':
			s.folded = append(s.folded, "i\u0307"...)
		case r == 'Σ' && endsWord(text[:i], text[i+size:]):
			s.folded = append(s.folded, "ς"...)
		default:
			s.folded = utf8.AppendRune(s.folded, unicode.ToLower(r))
		}
		s.trace(i, i+size)
		i += size
	}
}

// endsWord is Unicode's Final_Sigma condition.
func endsWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, caseIgnorable))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, caseIgnorable))
	return cased(last) && !cased(next)
}

func cased(r rune) bool {
	return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt, unicode.Other_Lowercase, unicode.Other_Uppercase)
}

func caseIgnorable(r rune) bool {
	const insideWords = "'.:\u00b7\u0387\u055f\u05f4\u2018\u2019\u2024\u2027\ufe13\ufe52\ufe55\uff07\uff0e\uff1a"
	return strings.ContainsRune(insideWords, r) || unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Lm, unicode.Sk)
}

// scanSklearn finds the matches of Python's \b\w\w+\b. In a mask of the word
// bytes, each change of value starts or ends a run.
func (s *scanner) scanSklearn(n int) {
	text := s.folded
	s.edges = slices.Grow(s.edges[:0], n+1)
	edges, count := s.edges[:n+1], 0
	var carry uint64
	ascii := true
	for i := range s.stretches {
		base, inWord, high := i*stretchBytes, s.stretches[i].inWord, s.stretches[i].high
		if high != 0 {
			inWord, ascii = inWord|otherWordBytes(text, base, high), false
		}
		for changes := inWord ^ (inWord<<1 | carry); changes != 0; changes &= changes - 1 {
			edges[count] = base + bits.TrailingZeros64(changes)
			count++
		}
		carry = inWord >> 63
	}
	tokens, kept := slices.Grow(s.tokens, count/2)[:count/2], 0
	for i := range tokens {
		lo, hi := edges[2*i], edges[2*i+1]
		first := 1
		if !ascii {
			_, first = utf8.DecodeRune(text[lo:])
		}
		tokens[kept] = token{lo, hi, hi}
		kept += one(hi-lo > first)
	}
	s.tokens = tokens[:kept]
}

// otherWordBytes tells which of the non-ASCII bytes, counted from base, belong to letters and numbers.
func otherWordBytes(text []byte, base int, high uint64) (inWord uint64) {
	for high != 0 {
		at := base + bits.TrailingZeros64(high)
		for !utf8.RuneStart(text[at]) {
			at--
		}
		r, size := utf8.DecodeRune(text[at:])
		ofRune := high & (1<<(at+size-base) - 1)
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			inWord |= ofRune
		}
		high &^= ofRune
	}
	return inWord
}
