package job

import (
	"strings"

	"example.com/kith/corpora"
)

// jsonTexts cuts the JSON values of many rows from large allocations, so that a row costs none.
type jsonTexts struct {
	scratch []byte // empty; a value is appended to it, and then kept
	kept    strings.Builder
}

func (t *jsonTexts) keep(value []byte) corpora.Value {
	const chunk = 32 << 10
	if t.kept.Cap()-t.kept.Len() < len(value) {
		t.kept.Reset()
		t.kept.Grow(max(len(value), chunk))
	}
	start := t.kept.Len()
	t.kept.Write(value)
	t.scratch = value[:0]
	return corpora.JSONValue(t.kept.String()[start:])
}

func (t *jsonTexts) list(labels []string) corpora.Value { return t.keep(appendList(t.scratch, labels)) }

func appendList(dst []byte, texts []string) []byte {
	dst = append(dst, '[')
	for i, text := range texts {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendValidString(dst, text)
	}
	return append(dst, ']')
}
