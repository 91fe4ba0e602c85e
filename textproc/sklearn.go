package textproc

import (
	"encoding/binary"
	"math/bits"
	"slices"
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

// scanSklearn finds the matches of Python's \b\w\w+\b. It takes 64 bytes at a
// time as a mask of word bytes, in which each change of value starts or ends a run.
func (s *scanner) scanSklearn(n int) {
	text := s.folded
	s.edges = slices.Grow(s.edges[:0], n+1)
	edges, count := s.edges[:n+1], 0
	var carry uint64
	ascii := true
	for base := 0; base <= n; base += 64 {
		var inWord, high uint64
		for i := 0; i < 64 && base+i < n; i += 8 {
			x := binary.LittleEndian.Uint64(text[base+i:])
			inWord |= gather(asciiWordBytes(x)) << i
			high |= gather(x&topBits) << i
		}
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

// gather packs the top bits of 8 bytes into one byte.
func gather(x uint64) uint64 { return x * 0x0002040810204081 >> 56 }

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
