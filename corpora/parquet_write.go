package corpora

import (
	"io"
	"os"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
)

// rowGroupBytes bounds the memory of writing, as a row group is held until it is whole.
const rowGroupBytes = 32 << 20

// parquetWriter copies the schema and values of Parquet input. For other input
// it makes a flat schema from the types that the spool saw.
type parquetWriter struct {
	out     io.Writer
	source  *parquet.File // the first input, if all are Parquet with its schema
	writer  *parquet.GenericWriter[any]
	columns []Column // those that are not copied
	copied  int      // leaves that are
	rows    []parquet.Row
	held    slab[byte] // the bytes that rows point to
	values  slab[parquet.Value]
	inGroup int
}

func newParquetWriter(out io.Writer, in *Reader) *parquetWriter {
	w := &parquetWriter{out: out, source: in.first.parquet}
	for i, other := range in.inputs {
		if i > 0 && w.source != nil && !hasSchema(other, w.source.Schema()) {
			w.source = nil
		}
	}
	return w
}

func hasSchema(in input, schema *parquet.Schema) bool {
	if in.size < 0 {
		return false
	}
	file, err := os.Open(in.path)
	if err != nil {
		return false
	}
	defer file.Close()
	other, err := openParquetFile(in.name, file, in.size)
	return err == nil && parquet.EqualNodes(other.Schema(), schema)
}

// orderedGroup keeps its fields in the order given; parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// bareField is a file's field without its encoding and compression. What a file
// reports there may be the encoding of its levels, which cannot write its values.
type bareField struct{ parquet.Field }

func (bareField) Encoding() encoding.Encoding { return nil }
func (bareField) Compression() compress.Codec { return nil }
func (f bareField) Fields() []parquet.Field   { return bareFields(f.Field) }

func bareFields(node parquet.Node) (fields []parquet.Field) {
	for _, field := range node.Fields() {
		fields = append(fields, bareField{field})
	}
	return fields
}

func (w *parquetWriter) begin(columns []Column) error {
	root := orderedGroup{Group: parquet.Group{}}
	options := []parquet.WriterOption{
		parquet.Compression(&parquet.Snappy),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), // the default, a delta encoding, is not read everywhere
		parquet.DataPageVersion(1),
	}
	if w.source != nil {
		root.fields, w.copied = bareFields(w.source.Schema()), len(w.source.Schema().Columns())
		for _, key := range []string{"huggingface", "pandas"} { // these describe columns by name, so they stay true
			if value, ok := w.source.Lookup(key); ok {
				options = append(options, parquet.KeyValueMetadata(key, value))
			}
		}
	}
	w.columns = columns[w.copied:]
	for _, c := range w.columns {
		root.fields = append(root.fields, parquet.Group{c.Name: parquet.Optional(parquetNode(c))}.Fields()...)
	}
	for _, field := range root.fields {
		root.Group[field.Name()] = field
	}
	w.writer = parquet.NewGenericWriter[any](w.out, append(options, parquet.NewSchema("schema", root))...)
	return nil
}

func parquetNode(c Column) parquet.Node {
	switch {
	case c.Type == Number && c.whole:
		return parquet.Int(64)
	case c.Type == Number:
		return parquet.Leaf(parquet.DoubleType)
	case c.Type == Bool:
		return parquet.Leaf(parquet.BooleanType)
	case c.Type == Date:
		return parquet.Date()
	case c.Type == Timestamp:
		return parquet.TimestampAdjusted(parquet.Microsecond, false)
	}
	return parquet.String()
}

func (w *parquetWriter) row(r *Record, values []Value) error {
	var copied parquet.Row
	if w.source != nil {
		copied = r.origin.parquet
	}
	row := append(w.values.take(len(copied) + len(w.columns))[:0], copied...)
	for i, v := range values[w.copied:] {
		if v.kind == Null {
			row = append(row, parquet.NullValue().Level(0, 0, w.copied+i))
			continue
		}
		value, err := w.convert(&w.columns[i], v.text)
		if err != nil {
			return faultf(r.File, r.Line, "%q cannot be written as Parquet: %v", w.columns[i].Name, err)
		}
		row = append(row, value.Level(0, 1, w.copied+i))
	}
	for _, v := range values {
		w.inGroup += len(v.text) + 8
	}
	if w.rows = append(w.rows, row); len(w.rows) < 256 && w.inGroup < rowGroupBytes {
		return nil
	}
	return w.writeRows()
}

func (w *parquetWriter) convert(c *Column, text string) (parquet.Value, error) {
	switch {
	case c.Type == Number && c.whole:
		n, err := strconv.ParseInt(text, 10, 64)
		return parquet.Int64Value(n), err
	case c.Type == Number:
		x, err := strconv.ParseFloat(text, 64)
		return parquet.DoubleValue(x), err
	case c.Type == Bool:
		return parquet.BooleanValue(text == "true"), nil
	case c.Type == Date:
		day, err := parseMoment(text)
		return parquet.Int32Value(int32(day.Unix() / secondsPerDay)), err
	case c.Type == Timestamp:
		moment, err := parseMoment(text)
		return parquet.Int64Value(moment.UnixMicro()), err
	}
	kept := w.held.take(len(text))
	copy(kept, text)
	return parquet.ByteArrayValue(kept), nil
}

func (w *parquetWriter) writeRows() (err error) {
	defer recoverDamage("the input", &err)
	_, err = w.writer.WriteRows(w.rows)
	if w.rows = w.rows[:0]; err != nil || w.inGroup < rowGroupBytes {
		return err
	}
	w.inGroup = 0
	return w.writer.Flush()
}

func (w *parquetWriter) end() (err error) {
	defer recoverDamage("the input", &err)
	if err := w.writeRows(); err != nil {
		return err
	}
	return w.writer.Close()
}
