package corpora

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding"
)

// batchBytes ends a batch of long texts early.
const batchBytes = 4 << 20

// ReadOptions settle what the names and contents of the inputs do not.
type ReadOptions struct {
	Format    string   // one of InputFormats
	Encoding  string   // a WHATWG name such as windows-1252
	Sheet     string   // of a workbook: a name, or a number from 1
	Records   string   // of a JSON document: the dotted path of its list of records, or "." for the document itself
	Quoting   string   // of CSV and TSV: StandardQuoting, NoQuoting or BackslashQuoting; empty to detect
	LabelFrom string   // "file": a text per line, labelled by its file; "folder": a text per file
	Names     []string // columns that will be asked for: a leading row that has one is the header
	Header    *bool    // whether tables start with column names; nil guesses

	KeepEmptyRows bool // a table's rows of empty cells are records, unless they end it

	Stdin     io.Reader       // what the path "-" reads; os.Stdin if nil
	StdinName string          // its name in messages; the extension counts
	Cancel    <-chan struct{} // ends a wait on a pipe with context.Canceled
}

// The values of ReadOptions.Quoting.
const (
	StandardQuoting  = "standard"  // quotes pair up as in RFC 4180, however many lines they join
	NoQuoting        = "none"      // a quote is a character like any other
	BackslashQuoting = "backslash" // as PostgreSQL and MySQL export: \N is null, and \ escapes
)

// Check reports an option that no input could satisfy.
func (o ReadOptions) Check() error {
	if o.Format != "" {
		if _, err := ParseFormat(o.Format, InputFormats()); err != nil {
			return err
		}
	}
	if o.LabelFrom != "" && o.LabelFrom != "file" && o.LabelFrom != "folder" {
		return fmt.Errorf("labels can come from \"file\" or \"folder\", not %q", o.LabelFrom)
	}
	if !slices.Contains([]string{"", StandardQuoting, NoQuoting, BackslashQuoting}, o.Quoting) {
		return fmt.Errorf("quoting can be %q, %q or %q, not %q", StandardQuoting, NoQuoting, BackslashQuoting, o.Quoting)
	}
	_, err := findEncoding(o.Encoding)
	return err
}

// Reader streams the records of one or more inputs, aligned by column name.
// Columns and Progress may be called while another goroutine is in Next.
type Reader struct {
	options  ReadOptions
	encoding encoding.Encoding
	inputs   []input
	started  int     // inputs opened so far
	first    opened  // the first input that had anything in it
	current  *opened // nil between inputs
	source   source
	schema   schema
	notes    notes
	batch    batch
	patience time.Duration
	sample   []Record
	sampled  bool  // Next has returned the sample
	err      error // due after the records before it
	done     atomic.Int64
	finished int64 // bytes of the inputs that are closed
	total    int64
}

// Open starts reading files, folders and "-" for standard input. Inputs that
// hold nothing give no columns and no records.
func Open(paths []string, o ReadOptions) (*Reader, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if o.Stdin == nil {
		o.Stdin = os.Stdin
	}
	r := &Reader{options: o}
	r.encoding, _ = findEncoding(o.Encoding)
	var err error
	r.inputs, err = listInputs(paths, &o, &r.notes)
	if err != nil {
		return nil, err
	}
	r.total = totalBytes(r.inputs)
	r.sample = r.fill(samplePatience, 8*batchBytes)
	if r.err != nil && !errors.Is(r.err, io.EOF) {
		r.Close()
		return nil, r.err
	}
	if !partitionedAlike(r.inputs) {
		r.first.parquet = nil // its schema cannot be copied at once, since more columns will come
	}
	return r, nil
}

// Columns returns the columns so far; the caller must not change them. The list
// only grows: by a JSON key, an svmlight index or an input that comes later.
func (r *Reader) Columns() []Column { return r.schema.published() }

// Sample returns the first thousand records or so, which Next returns too.
func (r *Reader) Sample() []Record { return r.sample }

// Next returns the next batch, which the caller may keep, or io.EOF. From a
// pipe it returns the records that have arrived.
func (r *Reader) Next() ([]Record, error) {
	records := r.sample
	if r.sampled {
		records = r.fill(batchPatience, batchBytes)
	}
	r.sampled = true
	if len(records) == 0 {
		return nil, r.err
	}
	return records, nil
}

func (r *Reader) fill(patience time.Duration, bytes int) []Record {
	b := &r.batch
	b.records, b.weight = make([]Record, 0, min(2*len(b.records)+16, batchRecords)), 0
	for r.err == nil && len(b.records) < batchRecords && b.weight < bytes {
		r.patience = 0
		if len(b.records) > 0 {
			r.patience = patience
		}
		if r.source == nil {
			r.err = r.openNext()
			continue
		}
		before := len(b.records)
		switch err := r.source.next(b); {
		case err == nil:
			r.admit(b.records[before:])
		case errors.Is(err, io.EOF):
			r.closeCurrent()
		case errors.Is(err, errIdle):
			bytes = 0
		default:
			r.err = err
		}
	}
	r.schema.publish()
	return b.records
}

// admit completes the records that the source has just read.
func (r *Reader) admit(records []Record) {
	in := r.current
	if in.partitions != nil && in.partitionCells == nil {
		in.partitionCells = r.placePartitions()
	}
	for i := range records {
		if in.partitions != nil {
			records[i].extend(len(r.schema.columns), in.partitionCells)
		}
		r.batch.weigh(&records[i])
	}
}

func (r *Reader) openNext() error {
	if r.started == len(r.inputs) {
		return io.EOF
	}
	next := r.inputs[r.started]
	in := &opened{input: next, options: &r.options, schema: &r.schema, notes: &r.notes, format: next.given}
	if r.started == 1 && r.first.header {
		r.expectColumns()
	}
	in.advance = func(fraction float64) { r.done.Store(r.finished + int64(fraction*float64(next.size))) }
	r.started++
	r.current, r.patience = in, 0
	r.schema.input++
	isFirst := len(r.schema.columns) == 0
	source, err := r.openSource(in)
	if isFirst {
		r.first = *in
	}
	if errors.Is(err, io.EOF) {
		r.notes.add(emptyInput, in.name, "%s is empty", in.name)
		r.closeCurrent()
		return nil
	}
	if err == nil {
		r.source = source
	}
	if err == nil && isFirst {
		in.noteUnusedOptions()
	}
	return err
}

// expectColumns lets the first input's names mark the headers of the others.
func (r *Reader) expectColumns() {
	r.options.Names = slices.Clip(r.options.Names)
	for _, c := range r.schema.columns[:min(len(r.schema.columns), comparedColumns)] {
		r.options.Names = append(r.options.Names, c.Name)
	}
}

func (r *Reader) closeCurrent() {
	if r.current != nil {
		r.current.close()
		r.finished += max(r.current.size, 0)
		r.done.Store(r.finished)
	}
	r.current, r.source = nil, nil
}

// Format returns the format of the first input.
func (r *Reader) Format() Format { return r.first.format }

// HasHeader reports whether the first input names its columns, or its format does.
func (r *Reader) HasHeader() bool { return r.first.header }

// Files returns the paths that are read, with folders expanded.
func (r *Reader) Files() []string {
	paths := make([]string, len(r.inputs))
	for i, in := range r.inputs {
		paths[i] = in.path
	}
	return paths
}

// Progress returns the bytes read and the size of the inputs, which is 0 if unknown.
func (r *Reader) Progress() (done, total int64) { return r.done.Load(), r.total }

// Notes says what was skipped or mended so far. It is complete after io.EOF.
func (r *Reader) Notes() []Note { return r.notes.list() }

// Close releases the open input. It must not run during Next.
func (r *Reader) Close() error {
	r.closeCurrent()
	if r.err == nil {
		r.err = os.ErrClosed
	}
	return nil
}

// mayGrow reports whether columns can appear after the sample.
func (r *Reader) mayGrow() bool { return r.first.growing || len(r.inputs) > 1 && !r.inputs[0].plain() }
