package job

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// Classifying says what Classify does with its results.
type Classifying struct {
	Output      *Output // for the rows; nil writes none
	ResultsOnly bool    // the rows' own columns are not written
	Explain     bool
	Ranking     Ranking
	Summary     *Grouping // nil makes none
	// Each, if set, sees every result in order, numbered from 1.
	Each func(row int, in pipeline.Input, result pipeline.Result)
}

// classifier is one run of Classify.
type classifier struct {
	Runner
	Classifying
	model *pipeline.Model
	shape shape
	in    *corpora.Reader
	src   Source

	// These belong to the reading goroutine.
	binding *binding
	inputs  *extractor
	where   *filter

	form      resultForm
	width     int // of the added cells
	writer    *corpora.Writer
	summary   *summariser
	rows, cut int
	last      corpora.Record
	statuses  map[pipeline.Status]int
	drift     drift
}

// Classify labels every record of a source, in constant memory. It returns a summary if one was asked for.
func (r Runner) Classify(ctx context.Context, m *pipeline.Model, src Source, how Classifying) (*study.Summary, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	src.Label, src.ID, src.Group = "", "", ""
	src.Read.KeepEmptyRows = how.Output != nil // so that a column of results can be pasted beside the input
	c := &classifier{Runner: r, Classifying: how, model: how.Ranking.Of(m), shape: shapeOf(m), src: src, statuses: map[pipeline.Status]int{}}
	c.drift.answers = map[string]int{}
	expected := c.shape.expected()
	if how.Summary != nil {
		if err := how.Summary.check(); err != nil {
			return nil, err
		}
		expected = append(expected, how.Summary.By...)
	}
	var err error
	if c.in, err = r.open(ctx, src, expected...); err != nil {
		return nil, err
	}
	defer c.in.Close()
	if err := c.start(); err != nil {
		return nil, err
	}
	if err := c.run(ctx, stop); err != nil {
		return nil, err
	}
	c.report()
	if c.summary == nil {
		return nil, nil
	}
	return c.summary.finish()
}

func (c *classifier) start() (err error) {
	s := newSheet(c.in, c.in.Sample())
	if s.rows() == 0 {
		c.where = &filter{}
		if c.Summary != nil {
			c.summary = newSummariser()
		}
		return nil
	}
	if err := c.bind(s); err != nil {
		return err
	}
	c.tellColumns(c.binding)
	c.tellThreshold(c.model)
	if c.where, err = s.filter(c.src); err != nil || c.Summary == nil {
		return err
	}
	c.summary, err = s.summariser(*c.Summary, c.src.DateOrder)
	return err
}

func (c *classifier) bind(s *sheet) (err error) {
	if c.binding, err = s.bindGiven(c.src.Columns); err != nil {
		return err
	}
	if err := c.binding.matchInputs(c.shape); err != nil {
		return err
	}
	c.inputs = c.binding.extractor()
	return nil
}

func (c *classifier) run(ctx context.Context, stop context.CancelFunc) error {
	const explainedRows, withAllNeighbours = 256, 64 // their evidence is large
	const mostProbabilities, fewestRows = 1 << 16, 32
	s := stream{next: c.next, work: c.work, consume: c.consume, rows: math.MaxInt}
	if c.Output == nil {
		return s.run(ctx, stop)
	}
	format, err := c.Output.format(c.in)
	if err != nil {
		return err
	}
	c.form = newResultForm(c.model, format, c.Classifying)
	if listed := c.Ranking.Listed(len(c.shape.classes)); listed > 0 {
		s.rows = max(mostProbabilities/listed, fewestRows)
	}
	if c.Explain && c.form.nested {
		s.rows = min(s.rows, withAllNeighbours)
	} else if c.Explain {
		s.rows = min(s.rows, explainedRows)
	}
	columns := c.form.columns()
	c.width = len(columns)
	written := c.in
	if c.ResultsOnly {
		written = noInput()
	}
	return c.write(*c.Output, written, columns, func(w *corpora.Writer) error {
		c.writer = w
		return s.run(ctx, stop)
	})
}

func (c *classifier) next() (*batch, error) {
	records, err := c.in.Next()
	if err != nil {
		return nil, err
	}
	if c.binding.sparse && len(c.in.Columns()) > len(c.binding.columns) { // higher indexes have appeared
		if err := c.bind(newSheet(c.in, c.in.Sample())); err != nil {
			return nil, err
		}
	}
	b := &batch{records: records, inputs: make([]pipeline.Input, 0, len(records))}
	if len(c.where.conditions) > 0 {
		b.records = nil
	}
	for i := range records {
		if kept, err := c.where.keeps(&records[i]); err != nil {
			return nil, err
		} else if !kept {
			continue
		}
		in, err := c.inputs.input(&records[i])
		if err != nil {
			return nil, err
		}
		b.inputs = append(b.inputs, in)
		if len(b.records) < len(b.inputs) {
			b.records = append(b.records, records[i])
		}
	}
	return b, nil
}

func (c *classifier) work(ctx context.Context, b *batch) (err error) {
	classify := c.model.ClassifyAll
	if c.Explain && c.form.nested {
		classify = c.model.ExplainAll
	} else if c.Explain {
		classify = c.model.Showing(neighboursShown).ExplainAll
	}
	b.results, err = classify(ctx, b.inputs)
	if rowErr, ok := errors.AsType[*pipeline.RowError](err); ok {
		return badRow.at(&b.records[rowErr.Index]).sayf("%v", rowErr.Err)
	}
	if err != nil || c.writer == nil {
		return err
	}
	b.values = make([]corpora.Value, 0, len(b.results)*c.width)
	var texts jsonTexts
	for i := range b.results {
		if b.values, err = c.form.append(b.values, &b.results[i], &texts); err != nil {
			return err
		}
		if c.Each == nil { // the collector would scan it while the batch waits
			b.results[i].Neighbours = nil
		}
	}
	return nil
}

func (c *classifier) consume(b *batch) error {
	for i, result := range b.results {
		c.rows++
		if result.Status != pipeline.OK {
			c.statuses[result.Status]++
		}
		if result.Cut {
			c.cut++
		}
		c.drift.add(&b.results[i])
		if c.Each != nil {
			c.Each(c.rows, b.inputs[i], result)
		}
		if c.summary != nil {
			if err := c.summary.add(&b.records[i], b.inputs[i].Text, result); err != nil {
				return err
			}
		}
	}
	c.last = b.records[len(b.records)-1]
	c.progress("classifying", c.in)
	if c.writer == nil {
		return nil
	}
	for i, record := range b.records {
		if c.ResultsOnly {
			record = corpora.Record{}
		}
		if err := c.writer.Write(record, b.values[i*c.width:(i+1)*c.width]); err != nil {
			return err
		}
	}
	return c.writer.Flush()
}

func (c *classifier) report() {
	c.tellNotes(c.in.Notes())
	c.tellFiltered(c.where)
	c.tellUnusedDateOrder(c.src, c.where.hasDates() || c.summary != nil && c.summary.hasDates())
	if saysTotal(&c.last) {
		c.tell(possibleTotals.at(&c.last).sayf("this looks like a row of totals, but was classified like the others"))
	}
	var counts []string
	unlabelled := 0
	for _, status := range pipeline.Statuses() {
		if count := c.statuses[status]; count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, status))
			unlabelled += count
		}
	}
	missed := "label"
	if c.model.SeveralLabels() { // for which no label is an answer
		missed = "answer"
	}
	if unlabelled > 0 {
		c.tell(unlabelledRows.sayf("%d of %s got no %s: %s", unlabelled, plural(c.rows, "row"), missed, strings.Join(counts, ", ")))
	}
	c.tellAll(c.model.Info().Encoder.CutNotices(c.cut))
	c.tell(c.drift.notices(c.model.Info())...)
}
