package textproc

import (
	"unicode"
	"unicode/utf8"
)

// The emoji blocks, with the places in them that later Unicode versions fill.
const firstEmoji, lastEmoji = 0x1f000, 0x1faff

// unspaced is true for the letters of scripts in which spaces do not mark the
// words. Korean counts, since its particles join the word before them.
func unspaced(r rune) bool {
	switch {
	case r < 0x0e00:
		return false
	case 0x4e00 <= r && r <= 0x9fff, 0xac00 <= r && r <= 0xd7a3, r == 'ー':
		return true
	}
	return unicode.IsLetter(r) && unicode.In(r, unicode.Thai, unicode.Hiragana, unicode.Katakana,
		unicode.Han, unicode.Hangul, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func inSpacedWord(r rune) bool {
	return unicode.IsLetter(r) && !unspaced(r) || unicode.IsMark(r) || unicode.IsNumber(r)
}

func isFlagLetter(r rune) bool { return 0x1f1e6 <= r && r <= 0x1f1ff }

func isEmoji(r rune) bool {
	return firstEmoji <= r && r <= lastEmoji || r >= 0x2190 && unicode.Is(unicode.So, r)
}

func skipMarks(text []byte, i int) int {
	for {
		r, size := utf8.DecodeRune(text[i:])
		if !unicode.IsMark(r) {
			return i
		}
		i += size
	}
}

func isUnspacedCharacter(word []byte) bool {
	first, size := utf8.DecodeRune(word)
	return unspaced(first) && skipMarks(word, size) == len(word)
}

// kind is a set of facts about a word. They follow from its spelling.
type kind = byte

const (
	telling kind = 1 << iota // a word, number or emoji: not punctuation or a placeholder
	aside                    // it overlaps its neighbours, so pairs pass over it
)

func kindOf(word []byte) kind {
	switch {
	case string(word) == urlMark:
		return 0
	case isUnspacedCharacter(word), word[0] == '#' && len(word) > 1:
		return telling | aside
	case emoticon(word) == len(word):
		return telling
	}
	for _, r := range string(word) {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || isEmoji(r) {
			return telling
		}
	}
	return 0
}
