package pipeline

import (
	"context"
	"errors"
	"strings"
	"unsafe"

	"example.com/kith/internal/parallel"
	"example.com/kith/pipeline/tabular"
)

// packed is a list of strings in one block. If all are empty it takes no room.
type packed struct {
	Bytes []byte
	Ends  []int64
}

// pack works on all cores, as at jumps about in memory.
func pack(n int, at func(i int) string) packed {
	p := packed{Ends: make([]int64, n)}
	eachRow(n, func(i int) { p.Ends[i] = int64(len(at(i))) })
	size := int64(0)
	for i, length := range p.Ends {
		size += length
		p.Ends[i] = size
	}
	if size == 0 {
		return packed{}
	}
	p.Bytes = make([]byte, size)
	eachRow(n, func(i int) {
		s := at(i)
		copy(p.Bytes[p.Ends[i]-int64(len(s)):], s)
	})
	return p
}

// eachRow is for work too brief to be worth cancelling.
func eachRow(n int, do func(i int)) {
	_ = parallel.For(context.Background(), n, 4096, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			do(i)
		}
	})
}

// view shares the block, which may be a mapped file: clone what leaves the package.
func (p *packed) view(i int) string {
	if len(p.Ends) == 0 {
		return ""
	}
	start := int64(0)
	if i > 0 {
		start = p.Ends[i-1]
	}
	chosen := p.Bytes[start:p.Ends[i]]
	return unsafe.String(unsafe.SliceData(chosen), len(chosen))
}

func (p *packed) holds(n int) bool {
	return len(p.Ends) == 0 || len(p.Ends) == n && p.Ends[n-1] == int64(len(p.Bytes))
}

// rowSet is labelled rows, as a model keeps them.
type rowSet struct {
	Texts   packed
	IDs     packed
	Numbers []int32 // the record numbers that users see
	Labels  []int32
	Table   *tabular.Table // nil without features
}

func (s *rowSet) len() int { return len(s.Labels) }

func (s *rowSet) hasText() bool { return len(s.Texts.Ends) > 0 }

// subset gives the chosen rows in the order given, or all for nil.
func (s *rowSet) subset(rows []int32) rowSet {
	if rows == nil {
		return *s
	}
	out := rowSet{
		Texts:   pack(len(rows), func(i int) string { return s.Texts.view(int(rows[i])) }),
		IDs:     pack(len(rows), func(i int) string { return s.IDs.view(int(rows[i])) }),
		Numbers: pick(s.Numbers, rows),
		Labels:  pick(s.Labels, rows),
	}
	if s.Table != nil {
		out.Table = s.Table.Select(rows)
	}
	return out
}

// example shares the set's memory.
func (s *rowSet) example(row int, classes []string) Example {
	e := Example{Text: s.Texts.view(row), ID: s.IDs.view(row), Label: classes[s.Labels[row]], Row: int(s.Numbers[row])}
	if s.Table != nil {
		cells := s.Table.Cells(row)
		e.Columns, e.At = cells.Values, cells.At
	}
	return e
}

// describe shows a text and the first of its cells, in memory of its own.
func describe(in Input, features []string) string {
	const shown = 30
	var parts []string
	if in.Text != "" {
		parts = append(parts, strings.Clone(in.Text))
	}
	for i, cell := range in.Columns {
		if i == shown {
			parts = append(parts, "…")
			break
		}
		if in.At != nil {
			i = int(in.At[i])
		}
		parts = append(parts, features[i]+"="+cell)
	}
	return strings.Join(parts, ", ")
}

func (s *rowSet) open(classes int) error {
	n := s.len()
	if !s.Texts.holds(n) || !s.IDs.holds(n) || len(s.Numbers) != n {
		return errors.New("its lists of rows differ in length")
	}
	for _, label := range s.Labels {
		if label < 0 || int(label) >= classes {
			return errors.New("a row has no class")
		}
	}
	if s.Table == nil {
		return nil
	}
	return s.Table.Open()
}

// pick gives the values at the rows, or all for nil.
func pick[T any](values []T, rows []int32) []T {
	if rows == nil {
		return values
	}
	out := make([]T, len(rows))
	for i, row := range rows {
		out[i] = values[row]
	}
	return out
}

func allRows(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

func classSizes(labels []int32, classes int) []int {
	sizes := make([]int, classes)
	for _, label := range labels {
		sizes[label]++
	}
	return sizes
}
