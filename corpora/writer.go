package corpora

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Value is a cell that a Writer adds. The zero Value is null.
type Value struct {
	text   string
	number float64 // of a Number without text
	kind   Type
}

// StringValue returns a text.
func StringValue(s string) Value { return Value{text: s, kind: Text} }

// NumberValue returns a number, which is written in the fewest digits that read back the same.
func NumberValue(x float64) Value {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Value{}
	}
	return Value{number: x, kind: Number}
}

// JSONValue returns an array or object, given as valid JSON on one line.
func JSONValue(raw string) Value { return Value{text: raw, kind: JSON} }

// WriteOptions choose the form of the output.
type WriteOptions struct {
	Format string // one of OutputFormats; if empty, as OutputFormat chooses
	Path   string // the output's name, if it has one: .gz or .zst at its end compresses
	BOM    bool   // start CSV and TSV with a byte-order mark, for Excel, even if the input has none
	Raw    bool   // leave CSV and TSV cells that a spreadsheet would run as they are
}

// widestSparseTable is the most columns that sparse input is spread into unasked.
const widestSparseTable = 2000

// OutputFormat returns the format named by to, or else by the path's extension,
// or else the input's. An input format that cannot be written gives CSV.
func OutputFormat(path, to string, in *Reader) (Format, error) {
	if to != "" {
		return ParseFormat(to, OutputFormats())
	}
	switch ext, _ := extension(path); {
	case slices.Contains(OutputFormats(), formatNamed(ext)):
		return formatNamed(ext), nil
	case ext == ".xls" || ext == ".ods" || formatNamed(ext) != "" && formatNamed(ext) != Lines:
		return "", fmt.Errorf("%s: %s files cannot be written; use .csv, .tsv, .jsonl, .xlsx or .parquet", path, ext)
	case slices.Contains(OutputFormats(), in.Format()):
		return in.Format(), nil
	case in.first.sparse && len(in.Columns()) > widestSparseTable:
		return JSONLines, nil
	}
	return CSV, nil
}

// A sink writes one format. Each row has a value for every column given to begin.
type sink interface {
	begin(columns []Column) error
	row(r *Record, values []Value) error
	end() error
}

// Writer writes records back with all their columns, followed by added ones.
type Writer struct {
	in      *Reader
	name    string // of the output
	rows    int
	out     *bufio.Writer
	packer  packer
	added   []Column
	columns []Column // the input's, as last seen
	written []int    // those of them that are not derived
	sink    sink
	json    *jsonWriter // in place of sink, as it needs no fixed columns
	spool   *spool      // holds the rows while columns or their types are unsettled
	record  Record      // the one being written, kept here so that it is not allocated
	values  []Value
	digits  []byte
	notes   notes
	closed  bool
}

type packer interface {
	io.WriteCloser
	Flush() error
}

// NewWriter starts an output for records from in. An added column whose name is
// taken gets the prefix kith_. It may be used while another goroutine reads in.
// With a zero Reader and empty Records, it writes the added columns alone.
func NewWriter(out io.Writer, in *Reader, added []Column, o WriteOptions) (*Writer, error) {
	format, err := OutputFormat(o.Path, o.Format, in)
	if err != nil {
		return nil, err
	}
	w := &Writer{in: in, name: cmp.Or(o.Path, "the output"), added: slices.Clone(added)}
	if _, packing := extension(o.Path); packing == ".gz" {
		w.packer = gzip.NewWriter(out)
	} else if packing != "" {
		w.packer, err = zstd.NewWriter(out, zstd.WithEncoderConcurrency(1))
		if err != nil {
			return nil, err
		}
	}
	if w.packer != nil {
		out = w.packer
	}
	w.out = bufio.NewWriterSize(out, chunkBytes)
	unsettled := in.mayGrow()
	switch format {
	case JSONLines:
		w.json, unsettled = &jsonWriter{out: w.out}, false
		w.json.setKeys(nil, added)
		if ext, _ := extension(o.Path); ext == ".json" {
			w.notes.add(linesNotArray, o.Path, "%s holds JSON Lines, an object on each line, and not one array", o.Path)
		}
	case XLSX:
		w.sink = newXLSXWriter(w.out, in.Sample())
	case Parquet:
		sink := newParquetWriter(w.out, in)
		w.sink, unsettled = sink, sink.source == nil
	default:
		o.BOM = o.BOM || in.first.bom
		w.sink = newDelimitedWriter(w.out, format, in.first.sep, o, &w.notes)
	}
	w.refresh()
	if unsettled {
		w.spool, err = newSpool()
	} else if w.sink != nil {
		err = w.sink.begin(w.allColumns())
	}
	return w, err
}

// refresh takes in new columns and moves added names out of their way.
func (w *Writer) refresh() {
	columns := w.in.Columns()
	if len(columns) == len(w.columns) {
		return
	}
	for i := range w.added {
		name := w.added[i].Name
		if !clashes(name, columns[len(w.columns):]) {
			continue
		}
		free := "kith_" + name
		for n := 2; clashes(free, columns) || clashes(free, w.added); n++ {
			free = "kith_" + name + "_" + strconv.Itoa(n)
		}
		w.added[i].Name = free
		w.notes.add(renamedColumn, "", "the input has its own %q, so the new column is %q", name, free)
	}
	for col := len(w.columns); col < len(columns); col++ {
		if !columns[col].derived {
			w.written = append(w.written, col)
		}
	}
	w.columns = columns
	if w.json != nil {
		w.json.setKeys(columns, w.added)
	}
}

// clashes also counts "votes.up" against "votes", which is its key in JSON.
func clashes(name string, columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool {
		return !c.derived && hasPrefixFold(c.Name, name) && (len(c.Name) == len(name) || c.Name[len(name)] == '.')
	})
}

func (w *Writer) allColumns() []Column {
	kept := slices.DeleteFunc(slices.Clone(w.columns), func(c Column) bool { return c.derived })
	return append(kept, w.added...)
}

// Write adds a record, with a value for each added column.
func (w *Writer) Write(record Record, added []Value) error {
	if len(added) != len(w.added) {
		return fmt.Errorf("%d values for %d added columns", len(added), len(w.added))
	}
	w.refresh()
	w.record, w.values, w.digits = record, w.values[:0], w.digits[:0]
	r := &w.record
	w.rows++
	if r.File == "" { // it comes from no input, so its place is in the output, below the header
		r.File, r.Line = w.name, 1+w.rows
	}
	if w.json != nil {
		return w.json.row(r, w.columns, w.spell(added))
	}
	w.gather(r)
	values := w.spell(added)
	if w.spool == nil {
		return w.sink.row(r, values)
	}
	if sheet, isSheet := w.sink.(*xlsxWriter); isSheet {
		if err := sheet.admit(r, values); err != nil {
			return err
		}
	}
	return w.spool.add(r, values, len(added))
}

// gather starts the row with the record's values in the columns that are written.
func (w *Writer) gather(r *Record) {
	if r.origin != nil && r.origin.scattered != nil {
		w.values = append(w.values, make([]Value, len(w.written))...)
		for _, e := range r.origin.scattered {
			i, _ := slices.BinarySearch(w.written, int(e.column))
			w.values[i] = Value{text: e.text, kind: e.kind}
		}
		return
	}
	for _, col := range w.written {
		if r.At != nil {
			w.values = append(w.values, plainValue(r.Cell(col), w.columns[col].Type))
		} else {
			w.values = append(w.values, r.value(col, w.columns[col].Type))
		}
	}
}

// spell appends the added values to the row, with their numbers in digits.
func (w *Writer) spell(added []Value) []Value {
	for _, v := range added {
		if v.kind == Number {
			start := len(w.digits)
			w.digits = appendFloat(w.digits, v.number, 64)
			v.text = frozen(w.digits[start:])
		}
		w.values = append(w.values, v)
	}
	return w.values
}

// appendFloat uses an exponent where JSON encoders do.
func appendFloat(dst []byte, x float64, bits int) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, x, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, bits)
}

// value returns cell i, which has its column's type unless the record knows better.
func (r *Record) value(i int, column Type) Value {
	switch {
	case i >= len(r.Cells):
		return Value{}
	case r.origin != nil:
		return Value{text: r.Cells[i], kind: r.origin.types[i]}
	}
	return plainValue(r.Cells[i], column)
}

func plainValue(cell string, column Type) Value {
	switch {
	case column == Text || column == Untyped:
		return Value{text: cell, kind: column}
	case cell == "":
		return Value{}
	case column == Number:
		return Value{text: cell, kind: Number}
	}
	return Value{text: cell, kind: Untyped}
}

// Flush passes on the rows so far, in the formats that can be written row by row.
func (w *Writer) Flush() error {
	if err := w.out.Flush(); err != nil || w.packer == nil {
		return err
	}
	return w.packer.Flush()
}

// Close completes the output. It does not close the underlying writer.
func (w *Writer) Close() (err error) {
	if w.closed {
		return nil
	}
	w.closed = true
	if w.spool != nil {
		w.refresh()
		err = w.spool.replay(w.sink, w.allColumns(), len(w.added))
	}
	if err == nil && w.sink != nil {
		err = w.sink.end()
	}
	err = cmp.Or(err, w.out.Flush())
	if err == nil && w.packer != nil {
		err = w.packer.Close()
	}
	return err
}

// Notes says what was renamed or guarded. It is complete after Close.
func (w *Writer) Notes() []Note { return w.notes.list() }

// title is the column's cell in a header row: blank or repeated if it was so in the input.
func (c *Column) title() string {
	if c.heading != nil {
		return *c.heading
	}
	return c.Name
}
