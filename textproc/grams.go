package textproc

import (
	"strings"
	"unicode/utf8"
)

const shortestGram, longestGram = 3, 5

// gramName shows the edge of a word as an underscore.
func gramName(gram []byte) string { return "~" + strings.ReplaceAll(string(gram), " ", "_") }

// gramCutter cuts words into character n-grams, which are spans of its text.
type gramCutter struct {
	text   []byte
	grams  []token
	starts []int
}

func (g *gramCutter) reset() { g.text, g.grams = g.text[:0], g.grams[:0] }

func (g *gramCutter) gram(i int) []byte { return g.text[g.grams[i].lo:g.grams[i].hi] }

// add takes the n-grams of a surface with a space on each side.
func (g *gramCutter) add(surface []byte) {
	first, _ := utf8.DecodeRune(surface)
	if len(surface) > longestWord || unspaced(first) || string(surface) == urlMark {
		return
	}
	start := len(g.text)
	g.text = append(append(append(g.text, ' '), surface...), ' ')
	g.starts = g.starts[:0]
	for i, c := range g.text[start:] {
		if utf8.RuneStart(c) {
			g.starts = append(g.starts, start+i)
		}
	}
	g.starts = append(g.starts, len(g.text))
	for i, lo := range g.starts {
		for n := shortestGram; n <= longestGram && i+n < len(g.starts); n++ {
			g.grams = append(g.grams, token{lo: lo, hi: g.starts[i+n]})
		}
	}
}

// cut gives the n-grams of one surface.
func (g *gramCutter) cut(surface []byte, each func(gram []byte)) {
	g.reset()
	g.add(surface)
	for i := range g.grams {
		each(g.gram(i))
	}
}
