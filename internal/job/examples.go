package job

import (
	"context"
	"errors"
	"io"
	"slices"
	"sort"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
)

func (r Runner) readAll(ctx context.Context, src Source, expected ...string) (*sheet, error) {
	in, err := r.open(ctx, src, expected...)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	batches, err := r.drain(ctx, in)
	return newSheet(in, batches...), err
}

func (r Runner) drain(ctx context.Context, in *corpora.Reader) ([][]corpora.Record, error) {
	var batches [][]corpora.Record
	var held int64
	for ctx.Err() == nil {
		batch, err := in.Next()
		if errors.Is(err, io.EOF) {
			r.tellNotes(in.Notes())
			return batches, nil
		} else if err != nil {
			return nil, err
		}
		if r.MaxBytes > 0 {
			held += sizeOf(batch)
			if held > r.MaxBytes {
				return nil, overLimit.with("max-upload").at(&batch[0]).sayf("unpacked, the rows are over the limit of %d MiB", r.MaxBytes>>20)
			}
		}
		batches = append(batches, batch)
		r.progress("reading", in)
	}
	return nil, ctx.Err()
}

// sizeOf estimates the memory of some records.
func sizeOf(batch []corpora.Record) (bytes int64) {
	const perRecord, perCell = 100, 16
	for i := range batch {
		bytes += perRecord
		for _, cell := range batch[i].Cells {
			bytes += int64(perCell + len(cell))
		}
	}
	return bytes
}

// labelled is the examples of a source, and where each came from.
type labelled struct {
	examples []pipeline.Example
	lines    []int32
	files    []fileStart
	numbers  []string // by record: its row number, if the source has the columns of the model's export
	isExport bool     // and those are not the training file's too
}

// keep drops the examples that fail a test.
func (l *labelled) keep(test func(*pipeline.Example) bool) {
	kept, file := 0, 0
	for i := range l.examples {
		if file < len(l.files) && l.files[file].first == i {
			l.files[file].first = kept
			file++
		}
		if test(&l.examples[i]) {
			l.examples[kept], l.lines[kept] = l.examples[i], l.lines[i]
			kept++
		}
	}
	l.examples, l.lines = l.examples[:kept], l.lines[:kept]
}

type fileStart struct {
	name  string
	first int // example
}

// locate turns an error in an example into one in a file.
func (l *labelled) locate(err error) error {
	rowErr, ok := errors.AsType[*pipeline.RowError](err)
	if !ok || rowErr.Index >= len(l.lines) {
		return err
	}
	file := sort.Search(len(l.files), func(i int) bool { return l.files[i].first > rowErr.Index }) - 1
	return badRow.at(&corpora.Record{File: l.files[file].name, Line: int(l.lines[rowErr.Index])}).sayf("%v", rowErr.Err)
}

// collector turns records into examples.
type collector struct {
	labelled
	*binding
	inputs  *extractor
	where   *filter
	records int
	totals  map[*corpora.Record]bool // as findTotals gives them
	notices []Diagnostic
}

func (b *binding) collector(src Source) (*collector, error) {
	if _, err := b.chooseLabels(src); err != nil {
		return nil, err
	}
	where, err := b.filter(src)
	if err != nil {
		return nil, err
	}
	if err := b.checkAnswers(where); err != nil {
		return nil, err
	}
	return &collector{binding: b, inputs: b.extractor(), where: where, totals: b.findTotals()}, nil
}

func (c *collector) add(batch []corpora.Record) error {
	for i := range batch {
		r := &batch[i]
		c.records++
		isTotal, saysTotal := c.totals[r]
		if isTotal {
			c.notices = append(c.notices, skippedTotals.at(r).sayf("skipped as a row of totals"))
			continue
		}
		if kept, err := c.where.keeps(r); err != nil {
			return err
		} else if !kept {
			continue
		}
		if saysTotal {
			c.notices = append(c.notices, possibleTotals.at(r).sayf("this may be a row of totals, but was taken as data; delete it if it is not"))
		}
		label, labels, err := c.labels.read(r)
		if err != nil {
			return err
		}
		in, err := c.inputs.input(r)
		if err != nil {
			return err
		}
		e := pipeline.Example{Text: in.Text, Columns: in.Columns, At: in.At, Vector: in.Vector, Label: label, Labels: labels, Row: c.records}
		if c.id != none {
			e.ID = r.Cell(c.id)
		}
		if c.group != none {
			e.Group = strings.ToLower(strings.TrimSpace(r.Cell(c.group)))
		}
		if len(c.files) == 0 || c.files[len(c.files)-1].name != r.File {
			c.files = append(c.files, fileStart{r.File, len(c.examples)})
		}
		c.examples = append(c.examples, e)
		c.lines = append(c.lines, int32(r.Line))
	}
	return nil
}

// examples reads a labelled source, with find choosing the columns that were not given.
func (r Runner) examples(ctx context.Context, src Source, expected []string, find func(*binding) error) (*labelled, error) {
	s, err := r.readAll(ctx, src, expected...)
	if err != nil {
		return nil, err
	}
	return r.collect(s, src, find)
}

func (r Runner) collect(s *sheet, src Source, find func(*binding) error) (*labelled, error) {
	if s.rows() == 0 {
		return nil, errNoRows(src)
	}
	c, err := r.bind(s, src, find)
	if err != nil {
		return nil, err
	}
	if c.model.trained && c.model.exportsAs(s.names(s.all()...)) {
		c.numbers = slices.Collect(s.cells(0))
		c.isExport = s.isExport(c.model)
	}
	count := s.rows()
	c.examples = make([]pipeline.Example, 0, count)
	c.lines = make([]int32, 0, count)
	for i, batch := range s.batches {
		if err := c.add(batch); err != nil {
			return nil, err
		}
		s.batches[i] = nil
	}
	switch {
	case len(c.examples) == 0 && src.remembersWhere:
		return nil, noRows.with("where").in(s.file).sayf(
			"the --where of the model's training keeps none of the %s of %s; give another, or --where '' for all the rows", plural(count, "row"), s.name)
	case len(c.examples) == 0 && len(src.Where) > 0:
		return nil, noRows.with("where").in(s.file).sayf("--where keeps none of the %s of %s", plural(count, "row"), s.name)
	case len(c.examples) == 0:
		return nil, errNoRows(src)
	}
	r.tell(c.notices...)
	r.tellFiltered(c.where)
	return new(c.labelled), nil // a copy, so that the sheet's profiles are freed
}

func errNoRows(src Source) error {
	problem := noRows
	if len(src.Paths) == 1 {
		problem = problem.in(src.Paths[0])
	}
	return problem.sayf("%s: there are no rows", strings.Join(src.Paths, ", "))
}

func (r Runner) bind(s *sheet, src Source, find func(*binding) error) (*collector, error) {
	b, err := s.bindGiven(src.Columns)
	if err != nil {
		return nil, err
	}
	if err := find(b); err != nil {
		return nil, err
	}
	r.tellColumns(b)
	r.tellUnusedLists(b)
	if b.numbered {
		r.tell(numberedLabels.in(s.file).sayf("the labels are read as their numbers, which the model or --label-map has, not by the names %s",
			quoteSome(s.columns[b.label].LabelNames)))
	}
	c, err := b.collector(src)
	if err != nil {
		return nil, err
	}
	r.tell(c.labels.notices...)
	r.tellUnusedDateOrder(src, c.where.hasDates())
	return c, nil
}

func (r Runner) tellColumns(b *binding) {
	if b.guessed {
		r.tell(chosenColumns.in(b.file).sayf("columns: %v", b))
	}
}

// trainingColumns guesses the columns, and records them in the options.
func trainingColumns(src Source, options *pipeline.Options) func(*binding) error {
	return func(b *binding) error {
		if err := b.guess(); err != nil {
			return err
		}
		if src.NoID {
			b.id = none
		}
		b.describeTo(options)
		b.expectLabels(options.LabelMap, nil)
		return b.remember(src, &options.Layout)
	}
}

// modelColumns finds the columns of a model in a labelled file.
func modelColumns(t shape) func(*binding) error {
	return func(b *binding) error {
		b.model = t
		if err := b.matchInputs(t); err != nil {
			return err
		}
		if err := b.matchLabel(t); err != nil {
			return err
		}
		b.expectLabels(t.labelMap, t.classes)
		return nil
	}
}
