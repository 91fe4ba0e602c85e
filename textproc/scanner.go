package textproc

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// token is a span of a scanner's folded text. It stands for the text up to
// end, which is past hi only for a placeholder.
type token struct{ lo, hi, end int }

// scanner holds the scratch memory that cutting one text into tokens needs.
type scanner struct {
	*analyzer
	folded []byte // followed, past its length, by padding
	tokens []token

	tracing bool
	origins [][2]int // when tracing, the span of the text behind each folded byte

	edges    []int
	normal   []byte
	entities map[string]string
	chunks   map[string][]token
}

// padding is how many zero bytes follow the folded text, so that the
// tokenizers can look ahead, and read 8 bytes at a time, without a check.
const padding = 16

// scan gives tokens that are valid until the next call.
func (s *scanner) scan(text string) []token {
	s.folded, s.origins, s.tokens = s.folded[:0], s.origins[:0], s.tokens[:0]
	if s.sklearn {
		s.lower(text)
	} else {
		s.fold(text)
	}
	n := len(s.folded)
	s.folded = append(s.folded, make([]byte, padding)...)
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

func (s *scanner) surface(t token) []byte { return s.folded[t.lo:t.hi] }

func (s *scanner) emit(lo, hi int) { s.tokens = append(s.tokens, token{lo, hi, hi}) }

// trace records that the bytes folded since the last call came from text[lo:hi].
func (s *scanner) trace(lo, hi int) {
	for s.tracing && len(s.origins) < len(s.folded) {
		s.origins = append(s.origins, [2]int{lo, hi})
	}
}

// The functions below treat a uint64 as 8 bytes, and answer in each byte's top bit.
const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// between needs bytes below 0x80.
func between(x uint64, lo, hi byte) uint64 {
	return (x + (0x80-uint64(lo))*eachByte) &^ (x + (0x7f-uint64(hi))*eachByte) & topBits
}

// copyLower folds text from i while it is ASCII other than the two stop
// bytes, and gives the position reached.
func (s *scanner) copyLower(text string, i int, stop1, stop2 byte) int {
	from, folded := i, s.folded
	for ; i+8 <= len(text); i += 8 {
		x := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		if x&topBits|between(x, stop1, stop1)|between(x, stop2, stop2) != 0 {
			break
		}
		folded = binary.LittleEndian.AppendUint64(folded, x|between(x, 'A', 'Z')>>2)
	}
	for ; i < len(text) && text[i] < utf8.RuneSelf && text[i] != stop1 && text[i] != stop2; i++ {
		c := text[i]
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		folded = append(folded, c)
	}
	s.folded = folded
	for ; s.tracing && from < i; from++ {
		s.origins = append(s.origins, [2]int{from, from + 1})
	}
	return i
}

// asciiWordBytes finds lower-case letters, digits and underscores.
func asciiWordBytes(x uint64) uint64 {
	low := x &^ topBits
	return (between(low, 'a', 'z') | between(low, '0', '9') | between(low, '_', '_')) &^ x
}

// skipASCIIWord needs padded text.
func skipASCIIWord(text []byte, i int) int {
	for ; ; i += 8 {
		if inWord := asciiWordBytes(binary.LittleEndian.Uint64(text[i:])); inWord != topBits {
			return i + bits.TrailingZeros64(inWord^topBits)/8
		}
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

// inASCIIWord is one test rather than three, since digits are hard to predict.
func inASCIIWord(c byte) bool {
	const below64, from64 = 0x03ff000000000000, 0x07fffffe80000000
	return (uint64(below64)>>c|uint64(from64)>>(c-64))&1 != 0
}
