package corpora

import (
	"bufio"
	"regexp"
	"strconv"
	"strings"
)

// jsonWriter writes JSON Lines. A record that was JSON keeps its own text.
type jsonWriter struct {
	out         *bufio.Writer
	keys, added []string // each as `,"name":`
	partitions  []int    // the columns that a record's own bytes lack
}

func (w *jsonWriter) setKeys(columns, added []Column) {
	key := func(c Column) string { return string(append(AppendJSONString([]byte(","), c.Name), ':')) }
	for _, c := range columns[len(w.keys):] {
		if c.partition {
			w.partitions = append(w.partitions, len(w.keys))
		}
		w.keys = append(w.keys, key(c))
	}
	w.added = w.added[:0]
	for _, c := range added {
		w.added = append(w.added, key(c))
	}
}

func (w *jsonWriter) row(r *Record, columns []Column, added []Value) error {
	line := w.out.AvailableBuffer()
	if r.origin != nil && r.origin.json != "" {
		if members := strings.TrimSpace(r.origin.json[1 : len(r.origin.json)-1]); members != "" {
			line = appendOnOneLine(append(line, ','), members)
		}
		for _, col := range w.partitions {
			if text := r.Cell(col); text != "" {
				line = AppendJSONString(append(line, w.keys[col]...), text)
			}
		}
	} else {
		line = w.appendCells(line, r, columns)
	}
	for i, v := range added {
		line = appendJSON(append(line, w.added[i]...), v)
	}
	if len(line) == 0 {
		line = append(line, ',')
	}
	line[0] = '{' // in place of the first member's comma
	_, err := w.out.Write(append(line, '}', '\n'))
	return err
}

func (w *jsonWriter) appendCells(line []byte, r *Record, columns []Column) []byte {
	for i := range r.Cells {
		col := i
		if r.At != nil {
			col = int(r.At[i])
		}
		if !columns[col].derived {
			line = appendJSON(append(line, w.keys[col]...), r.value(i, columns[col].Type))
		}
	}
	if r.origin != nil {
		for _, e := range r.origin.scattered {
			line = appendJSON(append(line, w.keys[e.column]...), Value{text: e.text, kind: e.kind})
		}
	}
	return line
}

var stringOrNotFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

func nullUnlessString(token string) string {
	if token[0] == '"' {
		return token
	}
	return "null"
}

// appendOnOneLine drops line ends and indents, which JSON has only between tokens.
// Python's NaN and Infinity become null, since other readers refuse them.
func appendOnOneLine(dst []byte, raw string) []byte {
	if strings.Contains(raw, "NaN") || strings.Contains(raw, "Infinity") {
		raw = stringOrNotFinite.ReplaceAllStringFunc(raw, nullUnlessString)
	}
	if strings.IndexByte(raw, '\n') < 0 && strings.IndexByte(raw, '\r') < 0 {
		return append(dst, raw...)
	}
	for line := range strings.FieldsFuncSeq(raw, isLineEnd) {
		dst = append(dst, trimIndent(line)...)
	}
	return dst
}

func appendJSON(dst []byte, v Value) []byte {
	switch v.kind {
	case Null:
		return append(dst, "null"...)
	case Bool, JSON:
		return appendOnOneLine(dst, v.text)
	case Number:
		if isJSONNumber(v.text) {
			return append(dst, v.text...)
		}
		if x, err := strconv.ParseFloat(v.text, 64); err == nil && isNumber(v.text) { // +1 or .5
			return appendFloat(dst, x, 64)
		}
	}
	return AppendJSONString(dst, v.text)
}

// AppendJSONNumber appends the shortest form of x, which is finite.
func AppendJSONNumber(dst []byte, x float64) []byte { return appendFloat(dst, x, 64) }

// AppendJSONString appends s in quotes, with the escapes that JSON needs.
func AppendJSONString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		n := plainJSONBytes(s)
		dst = append(dst, s[:n]...)
		if n == len(s) {
			return append(dst, '"')
		}
		if i := strings.IndexByte("\"\\\n\r\t", s[n]); i >= 0 {
			dst = append(dst, '\\', `"\nrt`[i])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[s[n]>>4], hex[s[n]&15])
		}
		s = s[n+1:]
	}
}
