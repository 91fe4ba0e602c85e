package job

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
)

// neighbours gives what encoding/json would, which is too slow for hundreds of them a row.
func (t *jsonTexts) neighbours(all []pipeline.Neighbour) corpora.Value {
	out := append(t.scratch, '[')
	number := func(key string, x float64) { out = corpora.AppendJSONNumber(append(out, key...), x) }
	text := func(key, s string) { out = appendValidString(append(out, key...), s) }
	list := func(key string, texts []string) { out = appendList(append(out, key...), texts) }
	for i := range all {
		n := &all[i]
		if i > 0 {
			out = append(out, ',')
		}
		out = strconv.AppendInt(append(out, `{"row":`...), int64(n.Row), 10)
		if n.ID != "" {
			text(`,"id":`, n.ID)
		}
		text(`,"label":`, n.Label)
		if n.Labels != nil {
			list(`,"labels":`, n.Labels)
		}
		if n.Similarity != nil {
			number(`,"similarity":`, *n.Similarity)
		}
		if n.Distance != nil {
			number(`,"distance":`, *n.Distance)
		}
		if n.Parts != nil {
			number(`,"parts":{"words":`, n.Parts.Words)
			number(`,"meaning":`, n.Parts.Meaning)
			out = append(out, '}')
		}
		number(`,"weight":`, n.Weight)
		text(`,"text":`, n.Text)
		if len(n.Terms) > 0 {
			list(`,"terms":`, n.Terms)
		}
		if len(n.Prototype) > 0 {
			list(`,"prototype":`, n.Prototype)
		}
		out = append(out, '}')
	}
	return t.keep(append(out, ']'))
}

// appendValidString is for a model's texts, which a program may have given in any bytes.
func appendValidString(dst []byte, s string) []byte {
	if !utf8.ValidString(s) {
		s = strings.Map(func(r rune) rune { return r }, s)
	}
	return corpora.AppendJSONString(dst, s)
}
