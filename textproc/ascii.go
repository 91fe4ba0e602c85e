package textproc

import (
	"encoding/binary"
	"math/bits"
)

// stretch describes 64 bytes of text, a bit for each.
type stretch struct {
	inWord  uint64 // ASCII letters, digits and underscores
	high    uint64 // not ASCII
	escapes uint64 // & and \
}

const stretchBytes = 64

func nextStretch(i int) int { return i&^(stretchBytes-1) + stretchBytes }

// surveyGeneric lowers the ASCII letters of text and describes it. It needs
// stretchBytes of text for each stretch.
func surveyGeneric(text []byte, stretches []stretch) {
	for i := range stretches {
		var s stretch
		for at := 0; at < stretchBytes; at += 8 {
			eight := text[i*stretchBytes+at:]
			x := binary.LittleEndian.Uint64(eight)
			low, ascii := x&^topBits, ^x&topBits
			toLower := between(low, 'A', 'Z') & ascii >> 2
			binary.LittleEndian.PutUint64(eight, x|toLower)
			low |= toLower
			s.inWord |= gather((between(low, 'a', 'z')|between(low, '0', '9')|between(low, '_', '_'))&ascii) << at
			s.escapes |= gather((between(low, '&', '&')|between(low, '\\', '\\'))&ascii) << at
			s.high |= gather(x&topBits) << at
		}
		stretches[i] = s
	}
}

const (
	eachByte = 0x0101010101010101
	topBits  = 0x80 * eachByte
)

// between tests 8 bytes below 0x80, and answers in the top bit of each.
func between(x uint64, lo, hi byte) uint64 {
	return (x + (0x80-uint64(lo))*eachByte) &^ (x + (0x7f-uint64(hi))*eachByte)
}

// gather packs the top bits of 8 bytes into one byte.
func gather(x uint64) uint64 { return x * 0x0002040810204081 >> 56 }

// skipASCIIWord passes the letters, digits and underscores at i.
func (s *scanner) skipASCIIWord(i int) int {
	for {
		if others := ^s.stretches[uint(i)/stretchBytes].inWord >> (uint(i) % stretchBytes); others != 0 {
			return i + bits.TrailingZeros64(others)
		}
		i = nextStretch(i)
	}
}

func isDigit(c byte) bool { return c-'0' < 10 }

// inASCIIWord is for folded text. It is one test rather than three, since digits are hard to predict.
func inASCIIWord(c byte) bool {
	const below64, from64 = 0x03ff000000000000, 0x07fffffe80000000
	return (uint64(below64)>>c|uint64(from64)>>(c-64))&1 != 0
}
