package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
)

// readAll reads a whole source. Its sheet samples all of it, since a file that
// is sorted by label starts with a single one.
func (r Runner) readAll(ctx context.Context, src Source, expected ...string) (*sheet, [][]corpora.Record, error) {
	in, err := r.open(ctx, src, expected...)
	if err != nil {
		return nil, nil, err
	}
	defer in.Close()
	batches, err := r.drain(ctx, in)
	return newSheet(in, spread(batches)), batches, err
}

func (r Runner) drain(ctx context.Context, in *corpora.Reader) ([][]corpora.Record, error) {
	var batches [][]corpora.Record
	var held int64
	for ctx.Err() == nil {
		batch, err := in.Next()
		if errors.Is(err, io.EOF) {
			r.tell(in.Notices()...)
			return batches, nil
		} else if err != nil {
			return nil, err
		}
		if r.MaxBytes > 0 {
			if held += weigh(batch); held > r.MaxBytes {
				return nil, faultAt(&batch[0], fmt.Errorf("unpacked, the rows are over the limit of %d MiB", r.MaxBytes>>20))
			}
		}
		batches = append(batches, batch)
		r.progress("reading", in)
	}
	return nil, ctx.Err()
}

// weigh estimates the memory of some records.
func weigh(batch []corpora.Record) (bytes int64) {
	const perRecord, perCell = 100, 16
	for i := range batch {
		bytes += perRecord
		for _, cell := range batch[i].Cells {
			bytes += int64(perCell + len(cell))
		}
	}
	return bytes
}

func countRecords(batches [][]corpora.Record) (count int) {
	for _, batch := range batches {
		count += len(batch)
	}
	return count
}

// spread picks the first records, and others evenly from the rest.
func spread(batches [][]corpora.Record) []corpora.Record {
	const head, others = 100, 500
	step := countRecords(batches)/others | 1 // odd, as labels may alternate
	var sample []corpora.Record
	next, first := 0, 0
	for _, batch := range batches {
		for next < first+len(batch) {
			if sample = append(sample, batch[next-first]); next < head {
				next++
			} else {
				next += 1 + (next*7919)%(2*step-1) // unevenly, as they may also cycle
			}
		}
		first += len(batch)
	}
	return sample
}

// labelled is the examples of a source, and where each came from.
type labelled struct {
	examples []pipeline.Example
	lines    []int32
	files    []fileStart
}

type fileStart struct {
	name  string
	first int // example
}

// locate turns a fault in an example into one in a file.
func (l *labelled) locate(err error) error {
	fault, ok := errors.AsType[*pipeline.RowError](err)
	if !ok || fault.Index >= len(l.lines) {
		return err
	}
	file, found := slices.BinarySearchFunc(l.files, fault.Index, func(f fileStart, index int) int { return f.first - index })
	if !found {
		file--
	}
	return &corpora.Error{File: l.files[file].name, Line: int(l.lines[fault.Index]), Problem: fault.Err.Error()}
}

// collector turns records into examples.
type collector struct {
	labelled
	*binding
	inputs  *extractor
	labels  *labeller
	where   *filter
	records int
	last    *corpora.Record
	notices []string
}

func (b *binding) collector(src Source) (*collector, error) {
	labels, err := b.labeller(src.Labels)
	if err != nil {
		return nil, err
	}
	where, err := b.filter(src.Where)
	return &collector{binding: b, inputs: b.extractor(), labels: labels, where: where}, err
}

func (c *collector) add(batch []corpora.Record) error {
	for i := range batch {
		r := &batch[i]
		if c.last != nil && c.last.File != r.File {
			c.dropTotals()
		}
		c.records, c.last = c.records+1, r
		if kept, err := c.where.keeps(r); err != nil {
			return err
		} else if !kept {
			continue
		}
		label, err := c.labels.label(r)
		if err != nil {
			return err
		}
		in := c.inputs.input(r)
		e := pipeline.Example{Text: in.Text, Columns: in.Columns, At: in.At, Label: label, Row: c.records}
		if c.id != none {
			e.ID = r.Cell(c.id)
		}
		if c.group != none {
			e.Group = strings.ToLower(strings.TrimSpace(r.Cell(c.group)))
		}
		if len(c.files) == 0 || c.files[len(c.files)-1].name != r.File {
			c.files = append(c.files, fileStart{r.File, len(c.examples)})
		}
		c.examples, c.lines = append(c.examples, e), append(c.lines, int32(r.Line))
	}
	return nil
}

// examples reads a labelled source, with find choosing the columns that were not given.
func (r Runner) examples(ctx context.Context, src Source, expected []string, find func(*binding) error) (*labelled, error) {
	s, batches, err := r.readAll(ctx, src, expected...)
	if err != nil {
		return nil, err
	}
	return r.collect(s, batches, src, find)
}

func (r Runner) collect(s *sheet, batches [][]corpora.Record, src Source, find func(*binding) error) (*labelled, error) {
	if len(batches) == 0 {
		return nil, fmt.Errorf("%s: %w", strings.Join(src.Paths, ", "), errNoRows)
	}
	c, err := r.bind(s, src, find)
	if err != nil {
		return nil, err
	}
	count := countRecords(batches)
	c.examples, c.lines = make([]pipeline.Example, 0, count), make([]int32, 0, count)
	for i, batch := range batches {
		if err := c.add(batch); err != nil {
			return nil, err
		}
		batches[i] = nil
	}
	if c.dropTotals(); len(c.examples) == 0 {
		return nil, fmt.Errorf("--where keeps none of the %s of %s", plural(count, "row"), s.name)
	}
	r.tell(slices.Concat(c.notices, c.where.notices())...)
	return &c.labelled, nil
}

var errNoRows = errors.New("there are no rows")

func (r Runner) bind(s *sheet, src Source, find func(*binding) error) (*collector, error) {
	b, err := s.bindGiven(src.Columns)
	if err != nil {
		return nil, err
	}
	if err := find(b); err != nil {
		return nil, err
	}
	r.tellColumns(b)
	return b.collector(src)
}

func (r Runner) tellColumns(b *binding) {
	if b.guessed {
		r.tellf("columns: %v", b)
	}
}

// trainingColumns guesses the columns, and records them in the options.
func (r Runner) trainingColumns(options *pipeline.Options) func(*binding) error {
	return func(b *binding) error {
		if err := b.guess(); err != nil {
			return err
		}
		b.describeTo(options)
		if names := b.columns[b.label].LabelNames; names != nil && options.LabelMap == "" {
			entries := make([]string, len(names))
			for i, name := range names {
				entries[i] = strconv.Itoa(i) + "=" + name
			}
			r.tellf("the file has names for its labels; --label-map %s uses them", Quote(strings.Join(entries, ",")))
		}
		return nil
	}
}

// testExamples reads a labelled source by the columns of a model.
func (r Runner) testExamples(ctx context.Context, src Source, t shape) (*labelled, error) {
	src.Group = ""
	return r.examples(ctx, src, t.expected(), func(b *binding) error {
		if err := b.matchInputs(t); err != nil {
			return err
		}
		return b.matchLabel(t)
	})
}
