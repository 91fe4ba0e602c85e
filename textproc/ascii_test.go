package textproc

import (
	"bytes"
	"slices"
	"testing"
)

func TestSurvey(t *testing.T) {
	for name, run := range map[string]func([]byte, []stretch){"generic": surveyGeneric, "chosen": survey} {
		for shift := range stretchBytes {
			text, lowered := make([]byte, 256), make([]byte, 256)
			got, want := make([]stretch, 4), make([]stretch, 4)
			for i := range text {
				c := byte(i*37 + shift)
				if text[i] = c; 'A' <= c && c <= 'Z' {
					c += 'a' - 'A'
				}
				lowered[i] = c
				s, bit := &want[i/stretchBytes], i%stretchBytes
				s.inWord |= uint64(one(inASCIIWord(c))) << bit
				s.high |= uint64(c>>7) << bit
				s.escapes |= uint64(one(c == '&' || c == '\\')) << bit
			}
			if run(text, got); !slices.Equal(got, want) || !bytes.Equal(text, lowered) {
				t.Fatalf("%s: got %x and %q, want %x and %q", name, got, text, want, lowered)
			}
		}
	}
}
