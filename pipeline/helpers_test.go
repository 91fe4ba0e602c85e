package pipeline

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// topics makes texts in which a third of the words belong to the text's class.
func topics(seed uint64, n, classes int) []Example {
	random := rand.New(rand.NewPCG(seed, 0))
	word := func(id int) string { return fmt.Sprintf("%c%cx%c", 'a'+id%26, 'a'+id/26%26, 'a'+id/676) }
	examples := make([]Example, n)
	for i := range examples {
		class := random.IntN(classes)
		words := make([]string, 5+random.IntN(8))
		for w := range words {
			if words[w] = word(random.IntN(1 + random.IntN(200))); w%3 == 0 {
				words[w] = word(200 + 30*class + random.IntN(45))
			}
		}
		examples[i] = Example{Text: strings.Join(words, " "), Label: fmt.Sprint("c", class)}
	}
	return examples
}

// must stops the test on an error. Its argument is a call's two results.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fileOf(m *Model) []byte {
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, want one with %q", err, part)
		}
	}
}

func table(rows ...string) []Example {
	examples := make([]Example, len(rows))
	for i, row := range rows {
		cells := strings.Fields(row)
		examples[i] = Example{Label: cells[0], Columns: cells[1:]}
	}
	return examples
}
