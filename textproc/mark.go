package textproc

import (
	"cmp"
	"slices"
)

// Mark gives the byte spans of the words of text that give these terms, as Term
// names them. The spans ascend and do not overlap.
func (v *Vectorizer) Mark(text string, terms []string) [][2]int {
	wanted := make(map[string]bool, len(terms))
	for _, term := range terms {
		wanted[term] = true
	}
	vocabulary := &v.Vocabulary
	s := scanner{analyzer: vocabulary.analyzer, tracing: true}
	var cutter gramCutter
	var spans [][2]int
	first, firstSpan := startName, [2]int{}
	for _, t := range s.scan(text) {
		word := s.appendWord(nil, s.surface(t))
		if len(word) == 0 {
			continue
		}
		span := [2]int{s.origins[t.lo][0], s.origins[t.end-1][1]}
		gives := wanted[string(word)]
		if vocabulary.kindOf(word)&aside == 0 {
			if wanted[pairName(first, string(word))] {
				gives, spans = true, append(spans, firstSpan)
			}
			first, firstSpan = string(word), span
		}
		if vocabulary.Recipe == Chars {
			cutter.cut(s.surface(t), func(gram []byte) { gives = gives || wanted[gramName(gram)] })
		}
		if gives {
			spans = append(spans, span)
		}
	}
	return joinSpans(spans)
}

// joinSpans merges spans that touch, and drops empty ones.
func joinSpans(spans [][2]int) [][2]int {
	slices.SortFunc(spans, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	var joined [][2]int
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span[0] <= joined[last][1] {
			joined[last][1] = max(joined[last][1], span[1])
		} else if span[0] < span[1] {
			joined = append(joined, span)
		}
	}
	return joined
}
