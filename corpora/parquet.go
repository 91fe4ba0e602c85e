package corpora

import (
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// parquetSource reads a row group at a time. Each leaf of the schema is a
// column under its dotted path; one inside a list gives JSON arrays.
type parquetSource struct {
	in      *opened
	file    *parquet.File
	leaves  []leaf
	at      []int32
	group   int
	rows    parquet.Rows // of the current group
	buffer  []parquet.Row
	pending []parquet.Row
	line    int
	values  slab[parquet.Value]
	scratch []byte
}

type leaf struct {
	Column
	spelling
	lists []int // for each list around it, the definition level at which that has an item
	depth int   // the definition level of a value that is not null
}

func openParquetFile(name string, file io.ReaderAt, size int64) (f *parquet.File, err error) {
	defer recoverDamage(name, &err)
	f, err = parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(chunkBytes))
	if err != nil {
		return nil, faultf(name, 0, "is not a whole Parquet file: %v", err)
	}
	return f, nil
}

// recoverDamage turns the panics with which parquet-go meets some damaged files into errors.
func recoverDamage(name string, err *error) {
	if cause := recover(); cause != nil {
		*err = faultf(name, 0, "the Parquet file is damaged: %v", cause)
	}
}

func openParquet(in *opened, file io.ReaderAt, size int64) (_ source, err error) {
	defer recoverDamage(in.name, &err)
	s := &parquetSource{in: in, buffer: make([]parquet.Row, 256)}
	if s.file, err = openParquetFile(in.name, file, size); err != nil {
		return nil, err
	}
	for _, field := range s.file.Schema().Fields() {
		s.addLeaves(field, leaf{Column: Column{Name: field.Name()}})
	}
	if len(s.leaves) == 0 {
		return nil, io.EOF
	}
	names := classNames(s.file)
	columns := make([]Column, len(s.leaves))
	for i, l := range s.leaves {
		if columns[i] = l.Column; names[l.Name] != nil {
			columns[i].LabelNames, columns[i].Role = names[l.Name], LabelRole
		}
	}
	in.header, in.parquet, in.closers = true, s.file, append(in.closers, s)
	s.at, err = in.bind(columns)
	return s, err
}

func (s *parquetSource) addLeaves(node parquet.Node, l leaf) {
	if !node.Required() {
		l.depth++
	}
	if node.Repeated() {
		l.lists = append(slices.Clip(l.lists), l.depth)
	}
	if node.Leaf() {
		if l.spelling = spellingOf(node.Type()); l.lists != nil {
			l.Type = JSON
		} else {
			l.Type = l.kind
		}
		s.leaves = append(s.leaves, l)
		return
	}
	fields := node.Fields()
	for _, field := range fields {
		inner := l
		if isWrapper := len(fields) == 1 && (field.Repeated() || node.Repeated()); !isWrapper {
			inner.Name += "." + field.Name()
		}
		s.addLeaves(field, inner)
	}
}

// classNames reads the label names that Hugging Face's datasets library stores.
func classNames(file *parquet.File) map[string][]string {
	var metadata struct {
		Info struct{ Features map[string]json.RawMessage }
	}
	text, _ := file.Lookup("huggingface")
	if json.Unmarshal([]byte(text), &metadata) != nil {
		return nil
	}
	names := map[string][]string{}
	for column, raw := range metadata.Info.Features {
		var feature struct{ Names []string }
		if json.Unmarshal(raw, &feature) == nil {
			names[column] = feature.Names
		}
	}
	return names
}

func (s *parquetSource) next(b *batch) (err error) {
	defer recoverDamage(s.in.name, &err)
	for len(s.pending) == 0 {
		if err := s.readRows(); err != nil {
			return err
		}
	}
	row := s.values.take(len(s.pending[0]))
	for i, v := range s.pending[0] {
		if l := &s.leaves[v.Column()]; v.DefinitionLevel() > l.depth || v.RepetitionLevel() > len(l.lists) {
			return faultf(s.in.name, 0, "the Parquet file is damaged after row %d: %q is nested deeper than its schema", s.line, l.Name)
		}
		row[i] = keepValue(b, v)
	}
	s.pending, s.line = s.pending[1:], s.line+1
	r := b.addTyped(s.in.name, s.line, len(s.in.schema.columns))
	r.origin.parquet = row
	for len(row) > 0 {
		col, n := row[0].Column(), 1
		for n < len(row) && row[n].Column() == col {
			n++
		}
		r.Cells[s.at[col]], r.origin.types[s.at[col]] = s.cell(b, &s.leaves[col], row[:n])
		row = row[n:]
	}
	return nil
}

func (s *parquetSource) readRows() error {
	if s.rows == nil {
		if s.group == len(s.file.RowGroups()) {
			return io.EOF
		}
		s.rows, s.group = s.file.RowGroups()[s.group].Rows(), s.group+1
	}
	n, err := s.rows.ReadRows(s.buffer)
	s.pending = s.buffer[:n]
	s.in.advance(float64(s.line) / float64(max(s.file.NumRows(), 1)))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return faultf(s.in.name, 0, "the Parquet file is damaged after row %d: %v", s.line, err)
	case n == 0: // closing sooner would free the pages that pending points into
		return s.Close()
	}
	return nil
}

func (s *parquetSource) Close() (err error) {
	if s.rows != nil {
		err, s.rows = s.rows.Close(), nil
	}
	return err
}

// keepValue copies a value's bytes out of the page buffer, which is reused.
func keepValue(b *batch, v parquet.Value) parquet.Value {
	var rebuild func([]byte) parquet.Value
	switch v.Kind() {
	case parquet.ByteArray:
		rebuild = parquet.ByteArrayValue
	case parquet.FixedLenByteArray:
		rebuild = parquet.FixedLenByteArrayValue
	default:
		return v.Clone()
	}
	kept := b.bytes.take(len(v.ByteArray()))
	copy(kept, v.ByteArray())
	return rebuild(kept).Level(v.RepetitionLevel(), v.DefinitionLevel(), v.Column())
}

func (s *parquetSource) cell(b *batch, l *leaf, values []parquet.Value) (string, Type) {
	switch v := values[0]; {
	case l.lists != nil && v.DefinitionLevel() >= l.lists[0]-1:
		s.scratch = l.appendList(s.scratch[:0], values, 0)
		return b.keep(s.scratch), JSON
	case l.isNull(v):
		return "", Null
	case l.verbatim(v):
		return frozen(v.ByteArray()), Text
	default:
		s.scratch = l.spell(s.scratch[:0], v)
		return b.keep(s.scratch), l.kind
	}
}

// appendList writes as JSON the values of one list, which is inside level others.
func (l *leaf) appendList(dst []byte, values []parquet.Value, level int) []byte {
	switch first := values[0]; {
	case level == len(l.lists) && !l.isNull(first):
		return appendJSON(dst, Value{text: frozen(l.spell(nil, first)), kind: l.kind})
	case level == len(l.lists), first.DefinitionLevel() < l.lists[level]-1:
		return append(dst, "null"...)
	case first.DefinitionLevel() < l.lists[level]:
		return append(dst, "[]"...)
	}
	for before := byte('['); len(values) > 0; before = ',' {
		n := 1
		for n < len(values) && values[n].RepetitionLevel() > level+1 {
			n++
		}
		dst, values = l.appendList(append(dst, before), values[:n], level+1), values[n:]
	}
	return append(dst, ']')
}
