package textproc

import (
	"strings"
	"unicode/utf8"
)

const shortestGram, longestGram = 3, 5

// gramName shows the edge of a word as an underscore.
func gramName(gram []byte) string { return "~" + strings.ReplaceAll(string(gram), " ", "_") }

// gramCutter holds the scratch memory for cutting words into character n-grams.
type gramCutter struct {
	padded []byte
	starts []int
}

// cut gives the n-grams of a surface with a space on each side.
func (g *gramCutter) cut(surface []byte, each func(gram []byte)) {
	first, _ := utf8.DecodeRune(surface)
	if len(surface) > longestWord || unspaced(first) || string(surface) == urlMark {
		return
	}
	g.padded = append(append(append(g.padded[:0], ' '), surface...), ' ')
	g.starts = g.starts[:0]
	for i, c := range g.padded {
		if utf8.RuneStart(c) {
			g.starts = append(g.starts, i)
		}
	}
	g.starts = append(g.starts, len(g.padded))
	for i, lo := range g.starts {
		for n := shortestGram; n <= longestGram && i+n < len(g.starts); n++ {
			each(g.padded[lo:g.starts[i+n]])
		}
	}
}
