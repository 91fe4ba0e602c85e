package textproc

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lower is Python's str.lower.
func (s *scanner) lower(text string) {
	for i := s.copyLower(text, 0, 0, 0); i < len(text); i = s.copyLower(text, i, 0, 0) {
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

// scanSklearn finds the matches of Python's \b\w\w+\b.
func (s *scanner) scanSklearn(n int) {
	text := s.folded
	for i := 0; i < n; {
		lo, extraBytes, gap := i, 0, 1
		for i = skipASCIIWord(text, i); text[i] >= utf8.RuneSelf; i = skipASCIIWord(text, i) {
			r, size := utf8.DecodeRune(text[i:])
			if !unicode.IsLetter(r) && !unicode.IsNumber(r) {
				gap = size
				break
			}
			i += size
			extraBytes += size - 1
		}
		// Short runs come at random, so dropping one beats branching around it.
		s.emit(lo, i)
		kept := len(s.tokens)
		if i-lo-extraBytes < 2 {
			kept--
		}
		s.tokens = s.tokens[:kept]
		i += gap
	}
}
