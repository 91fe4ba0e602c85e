package dataset

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"example.com/kith/internal/parallel"
	"example.com/kith/pipeline/internal/tabular"
)

// rowKey places a training row by what it holds, so that nothing depends on
// where it stood in the input. Copies have the same content, and so end up side by side.
type rowKey struct {
	content uint64 // the text with case and space folded, the cells, and a vector of the user's own
	exact   uint64 // the text as it is, and the label
	index   int32  // orders identical rows
}

func compareKeys(a, b rowKey) int {
	if a.content != b.content {
		return cmp.Compare(a.content, b.content)
	}
	return cmp.Or(cmp.Compare(a.exact, b.exact), cmp.Compare(a.index, b.index))
}

func exactKey(text, label string) uint64 { return 31*xxh3.HashString(text) + xxh3.HashString(label) }

// Content is what tells rows apart.
type Content struct {
	Text      func(row int) string
	Table     *tabular.Table // nil for rows without cells
	Embedding Embedding
	Vector    func(row int) []float32 // may be nil without vectors
}

// Content is that of the rows.
func (s *Rows) Content() Content { return Content{s.Texts.At, s.Table, s.Embedding(), s.Vectors.Row} }

// Content is that of the usable examples, whose cells are in the table.
func (u *Usable) Content(table *tabular.Table) Content {
	return Content{func(i int) string { return u.texts[i] }, table, u.schema.Embedding, func(i int) []float32 { return u.example(i).Vector }}
}

// Hashes gives n rows a hash that is the same for copies.
func (c Content) Hashes(ctx context.Context, n int) ([]uint64, error) {
	keys, err := c.keys(ctx, n, func(int) string { return "" })
	hashes := make([]uint64, n)
	for i, key := range keys {
		hashes[i] = key.content
	}
	return hashes, err
}

// Sorted puts examples, whose copies share a content hash, in the order that a Set would.
func Sorted(examples []Example, content []uint64) []Example {
	keys := make([]rowKey, len(examples))
	for i := range examples {
		keys[i] = rowKey{content[i], exactKey(examples[i].Text, examples[i].Label), int32(i)}
	}
	slices.SortFunc(keys, compareKeys)
	sorted := make([]Example, len(examples))
	for i, key := range keys {
		sorted[i] = examples[key.index]
	}
	return sorted
}

func (c Content) keys(ctx context.Context, n int, label func(row int) string) ([]rowKey, error) {
	keys := make([]rowKey, n)
	err := parallel.For(ctx, n, 2048, func(lo, hi int) {
		var folder textFolder
		for i := lo; i < hi; i++ {
			text := c.Text(i)
			keys[i] = rowKey{folder.hash(text), exactKey(text, label(i)), int32(i)}
			if c.Table != nil {
				keys[i].content ^= c.Table.Hash(i)
			}
			if c.Vector != nil {
				keys[i].content ^= c.Embedding.hash(c.Vector(i))
			}
		}
	})
	return keys, err
}

// sortKeys spreads the keys over small buckets by their top bits, which hashing
// has spread evenly, and sorts each.
func sortKeys(keys []rowKey) []rowKey {
	width := bits.Len(uint(len(keys) / 4))
	starts := make([]int32, 1<<width+1)
	for _, key := range keys {
		starts[key.content>>(64-width)]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	sorted := make([]rowKey, len(keys))
	for _, key := range keys {
		bucket := key.content >> (64 - width)
		starts[bucket]--
		sorted[starts[bucket]] = key
	}
	eachRow(len(starts)-1, func(i int) { slices.SortFunc(sorted[starts[i]:starts[i+1]], compareKeys) })
	return sorted
}

// Hasher hashes inputs on one goroutine. That of a text alone is a Set's hash of its copies.
type Hasher struct{ folder textFolder }

// Hash reads any cells and vector as those of the rows were read.
func (h *Hasher) Hash(in Input, rows *Rows) uint64 {
	hash := h.folder.hash(in.Text) ^ rows.Embedding().hash(in.Vector)
	if rows.Table != nil {
		hash ^= rows.Table.HashCells(Cells(in))
	}
	return hash
}

// textFolder hashes texts so that copies, which differ only in case, space and how accents are encoded, agree.
type textFolder struct{ folded []byte }

func (f *textFolder) hash(text string) uint64 {
	text = strings.TrimSpace(text)
	out := slices.Grow(f.folded[:0], len(text))
	afterSpace, isComposed := false, false
	for len(text) > 0 {
		if word, ok := foldWord(text, afterSpace); ok {
			out, afterSpace, text = binary.LittleEndian.AppendUint64(out, word), text[7] == ' ', text[8:]
			continue
		}
		if !isComposed && (text[0] >= utf8.RuneSelf || len(text) > 1 && text[1] >= utf8.RuneSelf) {
			text, isComposed = norm.NFC.String(text), true
		}
		r, size := utf8.DecodeRuneInString(text)
		isSpace := unicode.IsSpace(r)
		if !isSpace {
			out = utf8.AppendRune(out, unicode.ToLower(r))
		} else if !afterSpace {
			out = append(out, ' ')
		}
		afterSpace, text = isSpace, text[size:]
	}
	f.folded = out
	return xxh3.Hash(out)
}

// foldWord folds eight bytes at once, if they are printable ASCII with single spaces and no accent can follow.
func foldWord(text string, afterSpace bool) (folded uint64, ok bool) {
	const each, high = 0x0101010101010101, 0x8080808080808080
	if len(text) <= 8 || text[8] >= utf8.RuneSelf || afterSpace && text[0] == ' ' {
		return 0, false
	}
	x := binary.LittleEndian.Uint64([]byte(text[:8]))
	from := func(b uint64) uint64 { return (x + (0x80-b)*each) & high } // marks the bytes from b up
	spaces := from(' ') &^ from(' '+1)
	return x | (from('A')&^from('Z'+1))>>2, x&high|(from(' ')^high)|spaces&(spaces<<8) == 0
}
