package job

import (
	"slices"

	"example.com/kith/corpora"
	"example.com/kith/internal/cell"
	"example.com/kith/pipeline"
)

const vectorColumn = "vector"

// Export writes a model's rows with the labels that they have now, as a table that Train and Update take.
func (r Runner) Export(m *pipeline.Model, out Output) error {
	examples, err := m.Examples()
	if err != nil {
		return err
	}
	features := m.Features()
	hasIDs := slices.ContainsFunc(examples, func(e pipeline.Example) bool { return e.ID != "" })
	var columns []corpora.Column
	for _, name := range shapeOf(m).exportedColumns(hasIDs) {
		columns = append(columns, textColumn(name))
	}
	columns[0].Type, columns[0].Whole = corpora.Number, true
	hasVectors := shapeOf(m).Vectors != ""
	if hasVectors {
		vectors := &columns[len(columns)-2]
		vectors.Type, vectors.Floats = corpora.JSON, true
	}
	if m.SeveralLabels() {
		columns[len(columns)-1] = listColumn(columns[len(columns)-1].Name)
	}
	return r.write(out, noInput(), columns, func(w *corpora.Writer) error {
		var values []corpora.Value
		var texts jsonTexts
		for _, e := range examples {
			values = append(values[:0], corpora.NumberValue(float64(e.Row)))
			if hasIDs {
				values = append(values, corpora.StringValue(e.ID))
			}
			if m.HasText() {
				values = append(values, corpora.StringValue(e.Text))
			}
			for _, value := range denseCells(e, len(features)) {
				values = append(values, corpora.StringValue(value))
			}
			if hasVectors {
				values = append(values, corpora.JSONValue(cell.WriteVector(e.Vector)))
			}
			label := corpora.StringValue(e.Label)
			if m.SeveralLabels() { // a list in every format, which reads back without flags
				label = texts.list(e.Labels)
			}
			if err := w.Write(corpora.Record{}, append(values, label)); err != nil {
				return err
			}
		}
		return nil
	})
}

func denseCells(e pipeline.Example, width int) []string {
	if e.At == nil {
		return e.Columns
	}
	cells := slices.Repeat([]string{"0"}, width)
	for i, at := range e.At {
		cells[at] = e.Columns[i]
	}
	return cells
}

// exported is the name of one of an export's own columns. A feature keeps its name.
func (t shape) exported(name string) string {
	for slices.Contains(t.features, name) {
		name = "kith_" + name
	}
	return name
}

func (t shape) exportedColumns(hasIDs bool) []string {
	names := []string{t.exported(rowColumn)}
	if hasIDs {
		names = append(names, t.exported(idColumn))
	}
	if t.hasText {
		names = append(names, t.exported(TextColumn))
	}
	names = append(names, t.features...)
	if t.Vectors != "" {
		names = append(names, t.exported(vectorColumn))
	}
	return append(names, t.exported("label"))
}

func (t shape) exportsAs(columns []string) bool {
	return slices.Equal(columns, t.exportedColumns(true)) || slices.Equal(columns, t.exportedColumns(false))
}

// isExport goes by the columns, unless those of the model's training file were the same.
func (s *sheet) isExport(t shape) bool {
	names := s.names(s.all()...)
	return !slices.Equal(names, t.Columns) && t.exportsAs(names)
}

// exportedRows gives, by number, the rows of a model as Export would write them.
func exportedRows(m *pipeline.Model) (map[int]*pipeline.Example, error) {
	examples, err := m.Examples()
	rows := make(map[int]*pipeline.Example, len(examples))
	for i := range examples {
		rows[examples[i].Row] = &examples[i]
	}
	return rows, err
}

// hasLabels reports whether a model's row has this label or, in any order, these.
func hasLabels(row *pipeline.Example, label string, labels []string) bool {
	if labels == nil {
		return row.Labels == nil && row.Label == label
	}
	return slices.Equal(slices.Sorted(slices.Values(row.Labels)), slices.Sorted(slices.Values(labels)))
}

// ownRow finds the row of a model that has an example's row number and input, or gives nil.
func (l *labelled) ownRow(own map[int]*pipeline.Example, e *pipeline.Example) *pipeline.Example {
	ref, _ := readRef(l.numbers[e.Row-1], false)
	row := own[ref.Row]
	if row == nil || foldSaved(row.Text) != foldSaved(e.Text) || !slices.Equal(denseCells(*row, len(e.Columns)), e.Columns) || !slices.Equal(row.Vector, e.Vector) {
		return nil
	}
	return row
}

// takeOwnRows takes those rows out of an export that came from this model, which has them under the same
// numbers. One whose label was edited is relabelled. As rows to add, the corrected ones would pass for new.
func (l *labelled) takeOwnRows(m *pipeline.Model, changes *pipeline.Changes) (unchanged int) {
	own, _ := exportedRows(m) // a model of prototypes has none
	l.keep(func(e *pipeline.Example) bool {
		row := l.ownRow(own, e)
		if row == nil {
			return true
		}
		if hasLabels(row, e.Label, e.Labels) || e.Labels == nil && cell.IsMissingLabel(e.Label) {
			unchanged++
		} else {
			changes.Relabel = append(changes.Relabel, pipeline.Relabel{Ref: pipeline.Ref{Row: row.Row}, Label: e.Label, Labels: e.Labels})
		}
		return false
	})
	return unchanged
}
