package pipeline

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
	"example.com/kith/pipeline/tabular"
	"example.com/kith/textproc"
)

// batch is inputs as vectors, with what their statuses need.
type batch = textproc.Batch

// space turns inputs into vectors: a text's terms first, then the columns.
type space struct {
	Text         *textproc.Vectorizer
	Columns      *tabular.Encoder
	ColumnWeight float64 // with both
	Unit         bool    // columns alone are scaled to length 1
}

// spaceDesign is the part of the settings that decides one member's space.
type spaceDesign struct {
	recipe       textproc.Recipe
	weighting    string
	columnWeight float64
	unit         bool
	nonNegative  bool
}

func (s Settings) spaceDesign() spaceDesign {
	design := spaceDesign{recipe: s.Recipe, weighting: s.Weighting, columnWeight: s.ColumnWeight}
	if s.Recipe == "" {
		design.unit, design.nonNegative = s.Metric == knn.Cosine, s.Model == Bayes
	}
	return design
}

// fittedSpace is a space that still has its Dataset, whose rows it can turn
// into vectors without tokenizing them again.
type fittedSpace struct {
	space
	data    *Dataset
	counts  *textproc.Counts
	weights []float32
}

// fitSpace learns from the given rows alone, or from all for nil.
func (d *Dataset) fitSpace(ctx context.Context, design spaceDesign, rows []int32) (*fittedSpace, error) {
	f := &fittedSpace{space: space{ColumnWeight: design.columnWeight, Unit: design.unit}, data: d}
	selection, err := d.options.selection()
	if err != nil {
		return nil, err
	}
	if d.corpus != nil {
		if f.counts, err = d.corpus.Count(design.recipe); err != nil {
			return nil, err
		}
		f.weights = f.counts.Fit(textproc.Fitting{
			Rows: rows, Labels: d.rows.Labels, Classes: len(d.classes),
			Weighting: weightings[design.weighting], Select: selection,
		})
		selection = textproc.Selection{} // columns beside a text were chosen by name
	}
	if d.rows.Table != nil {
		autoencoder, _ := d.options.autoencoderSize()
		f.Columns, err = d.rows.Table.Fit(ctx, tabular.Fitting{
			Rows: rows, Labels: d.rows.Labels, Classes: len(d.classes),
			Scale: cmp.Or(d.options.Scale, tabular.MinMax), Arcs: d.corpus != nil, NonNegative: design.nonNegative,
			Autoencoder: autoencoder, SelectMethod: selection.Method, SelectKeep: selection.Keep, Seed: d.options.Seed,
		})
	}
	return f, cmp.Or(err, ctx.Err())
}

func (f *fittedSpace) vectors(rows []int32) *batch {
	text := &batch{}
	if f.counts != nil {
		text = f.counts.Transform(f.weights, rows)
	}
	if f.Columns == nil {
		return text
	}
	joined := &batch{}
	table := f.data.rows.Table
	f.join(text, f.Columns.TransformTable(table, rows), joined)
	if f.counts == nil {
		joined.Known = table.Filled(rows)
	}
	return joined
}

// standalone gives the space its own vocabulary.
func (f *fittedSpace) standalone() space {
	s := f.space
	if f.counts != nil {
		s.Text = f.counts.Vectorizer(f.weights)
	}
	return s
}

// vectorScratch is memory that one goroutine reuses from batch to batch.
type vectorScratch struct {
	texts        []string
	text, joined batch
	columns      vector.Sparse
}

// transform's result lives in the scratch. A RowError counts from the first input.
func (s *space) transform(inputs []Input, scratch *vectorScratch) (*batch, error) {
	if s.Text != nil {
		scratch.texts = scratch.texts[:0]
		for i := range inputs {
			scratch.texts = append(scratch.texts, inputs[i].Text)
		}
		s.Text.Transform(scratch.texts, &scratch.text)
		clear(scratch.texts)
	}
	if s.Columns == nil {
		return &scratch.text, nil
	}
	if err := s.Columns.Transform(len(inputs), func(i int) tabular.Cells { return inputs[i].cells() }, &scratch.columns); err != nil {
		return nil, cellFault(err)
	}
	s.join(&scratch.text, &scratch.columns, &scratch.joined)
	for i := range inputs {
		filled := s.Columns.Filled(inputs[i].cells())
		if scratch.joined.Empty[i] = filled == 0 && isBlank(inputs[i].Text); s.Text == nil {
			scratch.joined.Known[i] = filled
		}
	}
	return &scratch.joined, nil
}

// join puts the columns after the terms, if there are any. With cells to go by, no row is unknown.
func (s *space) join(text *batch, columns *vector.Sparse, into *batch) {
	n := columns.Len()
	into.Known, into.Empty = slices.Repeat([]float32{1}, n), make([]bool, n)
	hasText := text.Vectors.Len() > 0
	if !hasText {
		into.Vectors = *columns
	} else {
		into.Vectors.Reset()
		into.Vectors.Width = text.Vectors.Width + columns.Width
		for i := range n {
			addScaled(&into.Vectors, text.Vectors.Row(i), 0, math.Sqrt(1-s.ColumnWeight))
			addScaled(&into.Vectors, columns.Row(i), text.Vectors.Width, math.Sqrt(s.ColumnWeight))
			into.Vectors.EndRow()
		}
	}
	if hasText || s.Unit {
		for i := range n {
			into.Vectors.Row(i).Normalize()
		}
	}
}

func addScaled(into *vector.Sparse, row vector.Row, offset int, scale float64) {
	for j, col := range row.Cols {
		into.Add(col+uint32(offset), float32(float64(row.Values[j])*scale))
	}
}

// name says what a column of the vectors stands for.
func (s *space) name(col uint32) string {
	if s.Text != nil {
		if int(col) < s.Text.Width() {
			return strings.Clone(s.Text.Term(col))
		}
		col -= uint32(s.Text.Width())
	}
	return strings.Clone(s.Columns.Name(col))
}

// isReadable is false for a part of a word.
func (s *space) isReadable(col uint32) bool {
	return s.Text == nil || int(col) >= s.Text.Width() || s.Text.IsWord(col)
}

func (s *space) width() int {
	width := 0
	if s.Text != nil {
		width += s.Text.Width()
	}
	if s.Columns != nil {
		width += s.Columns.Width()
	}
	return width
}

func (s *space) open() error {
	var textErr, columnsErr error
	if s.Text != nil {
		textErr = s.Text.Open()
	}
	if s.Columns != nil {
		columnsErr = s.Columns.Open()
	}
	return cmp.Or(textErr, columnsErr)
}
