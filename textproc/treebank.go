package textproc

import (
	"bytes"
	"strings"

	"github.com/jdkato/prose/v2"
)

// longestChunk bounds what prose is given: it takes quadratic time on runs of punctuation.
const longestChunk = 64

// scanTreebank has prose split each chunk between spaces, once per distinct chunk.
func (s *scanner) scanTreebank(n int) {
	for lo := 0; lo < n; lo++ {
		hi := lo
		for s.folded[hi] > ' ' {
			hi++
		}
		if chunk := s.folded[lo:hi]; beyondProse(chunk) {
			s.scanOpinion(lo, hi)
		} else {
			for _, t := range s.splitOnce(chunk) {
				s.emit(lo+t.lo, lo+t.hi)
			}
		}
		lo = hi
	}
}

// beyondProse is true for chunks that prose would be slow on or would leave whole.
func beyondProse(chunk []byte) bool {
	return len(chunk) > longestChunk || bytes.Contains(chunk, []byte("://")) ||
		bytes.ContainsFunc(chunk, func(r rune) bool { return unspaced(r) || isEmoji(r) })
}

func (s *scanner) splitOnce(chunk []byte) []token {
	tokens, ok := s.chunks[string(chunk)]
	if !ok {
		if s.chunks == nil || len(s.chunks) == cacheEntries {
			s.chunks = map[string][]token{}
		}
		tokens = splitChunk(string(chunk))
		s.chunks[string(chunk)] = tokens
	}
	return tokens
}

// splitChunk needs lower case: prose indexes a chunk by positions in its
// lower-cased copy, and panics when the two differ in length.
func splitChunk(chunk string) []token {
	// Without these steps NewDocument has no way to fail.
	document, _ := prose.NewDocument(chunk, prose.WithTagging(false), prose.WithExtraction(false), prose.WithSegmentation(false))
	var tokens []token
	at := 0
	add := func(size int) {
		if size > 0 {
			tokens = append(tokens, token{lo: at, hi: at + size})
			at += size
		}
	}
	for _, t := range document.Tokens() {
		if !strings.HasPrefix(chunk[at:], t.Text) {
			break
		}
		add(len(t.Text))
	}
	// prose drops a clitic that anything follows, as in "don't.".
	add(len(strings.TrimRight(chunk[at:], `,)"]!;.?:'`)))
	for at < len(chunk) {
		add(1)
	}
	return tokens
}
