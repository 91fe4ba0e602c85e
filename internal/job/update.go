package job

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/internal/cell"
	"example.com/kith/pipeline"
)

// The columns of a file of changes.
const (
	rowColumn      = "row"
	idColumn       = "id"
	newLabelColumn = "new_label"
)

// Edits describes an update.
type Edits struct {
	Add     []string // labelled rows
	Remove  []string // rows, by number or id
	Relabel []string // the same, each with a new label
	Rename  []string // OLD=NEW

	Append, Retune, NoTune bool // as in pipeline.Changes
}

func (e Edits) check() error {
	switch {
	case len(e.Add)+len(e.Remove)+len(e.Relabel)+len(e.Rename) == 0 && !e.Retune:
		return Usagef("", "update needs --add, --remove, --relabel, --rename or --retune")
	case e.Append && len(e.Add) == 0:
		return Usagef("append", "--append goes with --add FILE")
	}
	return nil
}

// readRename splits at the "=" that follows a class's name, which may hold one too.
func readRename(pair string, classes []string) (pipeline.Rename, error) {
	for _, class := range classes {
		if name, ok := strings.CutPrefix(pair, class+"="); ok && strings.Contains(class, "=") {
			return pipeline.Rename{Old: class, New: name}, nil
		}
	}
	old, name, ok := strings.Cut(pair, "=")
	if !ok {
		return pipeline.Rename{}, Usagef("rename", "--rename is %q, but must be OLD=NEW", pair)
	}
	return pipeline.Rename{Old: old, New: name}, nil
}

// Update changes the model at path, wholly or not at all. how says how to read the files.
func (r Runner) Update(ctx context.Context, path string, edits Edits, how Source) (pipeline.Applied, error) {
	if err := edits.check(); err != nil {
		return pipeline.Applied{}, err
	}
	if how.Blank != "" && len(edits.Add) == 0 {
		r.tell(unusedOption.with("blank").sayf("--blank has no effect without --add; in new_label, [] takes a row's labels away"))
	}
	if how.LabelSeparator != "" && len(edits.Add)+len(edits.Relabel) == 0 {
		r.tell(unusedOption.with("label-separator").sayf("--label-separator has no effect without --add or --relabel"))
	}
	var applied pipeline.Applied
	updated, err := pipeline.UpdateFile(ctx, path, func(editor *pipeline.Editor) error {
		changes, err := r.amendments(ctx, edits, how, editor.Base())
		if err != nil {
			return err
		}
		added := &labelled{}
		if len(edits.Add) > 0 {
			if added, err = r.additions(ctx, how.With(edits.Add...), shapeOf(editor.Base())); err != nil {
				return err
			}
		}
		present := 0
		changes.ClassNames = added.namesClasses(editor.Base())
		if changes.ClassNames && !edits.Append {
			present = added.takeOwnRows(editor.Base(), &changes)
		}
		changes.Add = added.examples
		applied, err = editor.Apply(ctx, changes)
		applied.Present += present
		return added.locate(err)
	})
	if err != nil {
		return pipeline.Applied{}, err
	}
	r.tellAll(applied.Notices)
	r.tellLeftOut(applied.Skipped, applied.Dropped)
	if len(applied.NewClasses) > 0 {
		r.tell(newClasses.sayf("the model has new classes: %s", quoteSome(applied.NewClasses)))
	}
	r.tellThreshold(updated)
	return applied, nil
}

// additions reads the rows that are to join a model, each in its group.
func (r Runner) additions(ctx context.Context, src Source, t shape) (*labelled, error) {
	s, src, err := r.readFor(ctx, src, t)
	if err != nil {
		return nil, err
	}
	group := s.locator(t)(t.Group)
	src.Group = s.nameOf(group)
	if t.Group != "" && group == none {
		r.tellUnused("group", t.Group, s.name+" has no such column")
	}
	if s.isExport(t) {
		t.labelMap, t.Label, t.LabelColumns = "", t.exported("label"), nil
		if t.ID != "" {
			t.ID = t.exported(idColumn)
		}
	}
	return r.collect(s, src, modelColumns(t))
}

func (r Runner) amendments(ctx context.Context, edits Edits, how Source, m *pipeline.Model) (pipeline.Changes, error) {
	changes := pipeline.Changes{Append: edits.Append, Retune: edits.Retune, NoTune: edits.NoTune, Progress: r.Progress}
	for _, pair := range edits.Rename {
		rename, err := readRename(pair, m.Classes())
		if err != nil {
			return changes, err
		}
		changes.Rename = append(changes.Rename, rename)
	}
	for _, path := range edits.Remove {
		named, err := r.readChanges(ctx, how.With(path), m, false)
		if err != nil {
			return changes, err
		}
		for _, row := range named {
			changes.Remove = append(changes.Remove, row.Ref)
		}
	}
	for _, path := range edits.Relabel {
		named, err := r.readChanges(ctx, how.With(path), m, true)
		if err != nil {
			return changes, err
		}
		changes.Relabel = append(changes.Relabel, named...)
		if len(named) == 0 {
			r.tell(unspecifiedNotice.in(path).sayf("%s gives no row a new label", path))
		}
	}
	return changes, nil
}

// readChanges reads the rows that a file names. With labels, it leaves out those that have none.
func (r Runner) readChanges(ctx context.Context, src Source, m *pipeline.Model, withLabels bool) ([]pipeline.Relabel, error) {
	t := shapeOf(m)
	s, err := r.readAll(ctx, src, rowColumn, idColumn, newLabelColumn, t.ID)
	if err != nil || s.rows() == 0 {
		return nil, err
	}
	key, byID, err := s.keyColumn(src.ID, t)
	if err != nil {
		return nil, err
	}
	var labels *labeller
	if withLabels {
		if labels, err = s.newLabels(src, t); err != nil {
			return nil, err
		}
		r.tell(labels.notices...)
	}
	where, err := s.filter(src)
	if err != nil {
		return nil, err
	}
	var numbered []*corpora.Record
	var numbers []int
	var named []pipeline.Relabel
	for record := range s.records() {
		if kept, err := where.keeps(record); err != nil {
			return nil, err
		} else if !kept {
			continue
		}
		var change pipeline.Relabel
		value := strings.TrimSpace(record.Cell(key))
		if withLabels && strings.TrimSpace(record.Cell(labels.col)) == "" || value == "" && s.format == corpora.Lines {
			continue
		}
		if withLabels {
			if change.Label, change.Labels, err = labels.read(record); err != nil {
				return nil, err
			}
		}
		if change.Ref, err = readRef(value, byID); err != nil {
			return nil, badRow.at(record).sayf("%v", err)
		}
		if !byID {
			numbered = append(numbered, record)
			numbers = append(numbers, change.Row)
		}
		named = append(named, change)
	}
	r.tellFiltered(where)
	r.tellUnusedDateOrder(src, where.hasDates())
	if withLabels && s.isExport(t) { // it lists every row, so only a changed label says anything
		own, _ := exportedRows(m)
		named = slices.DeleteFunc(named, func(c pipeline.Relabel) bool { return own[c.Row] != nil && hasLabels(own[c.Row], c.Label, c.Labels) })
	}
	return named, s.checkQuoted(m, key, numbered, numbers)
}

func readRef(value string, byID bool) (pipeline.Ref, error) {
	number, form := cell.ReadNumber(value)
	switch {
	case value == "":
		return pipeline.Ref{}, errors.New("it names no row")
	case byID:
		return pipeline.Ref{ID: value}, nil
	case form != cell.DotEither && form != cell.CommaEither && number >= 1 && number == float64(int32(number)):
		return pipeline.Ref{Row: int(number)}, nil
	}
	return pipeline.Ref{}, fmt.Errorf("%q is not a row number", shorten(value, 40))
}

// keyColumn finds the column that names the rows, and whether it holds ids or row numbers.
func (s *sheet) keyColumn(given string, t shape) (col int, byID bool, err error) {
	if given != "" {
		col, err = s.given("id", given)
		return col, err != nil || t.ID != "" || col != s.named(rowColumn), err
	}
	if s.isExport(t) {
		return 0, false, nil
	}
	if col := s.named(rowColumn); col != none {
		return col, t.ID == s.nameOf(col), nil
	}
	for _, col := range []int{s.locator(t)(t.ID), s.named(idColumn)} {
		if col != none && t.ID == "" {
			return none, false, missingColumn.with("id").in(s.file).sayf(
				"%s names rows by id, but the model was trained without --id; use a column %q of row numbers", s.name, rowColumn)
		} else if col != none {
			return col, true, nil
		}
	}
	col = s.withRole(corpora.TextRole)
	if len(s.columns) == 1 && !s.header {
		col = 0
	}
	if col == none {
		return none, false, missingColumn.with("id").in(s.file).sayf(
			"%s needs a column %q of row numbers, or the model's id column. Its columns:\n%s", s.name, rowColumn, s.listAll())
	}
	if p := s.profile(col); t.ID != "" && p.Numbers == p.Filled {
		return none, false, missingColumn.with("id").in(s.file).sayf(
			"%s could list row numbers or ids; put %q or %q on its first line", s.name, rowColumn, idColumn)
	}
	return col, t.ID != "", nil
}

// newLabels reads them as the model's files are read, but a blank always leaves its row as it is.
func (s *sheet) newLabels(src Source, t shape) (*labeller, error) {
	col, err := s.newLabelColumn(src.Label, t)
	if err != nil {
		return nil, err
	}
	src.Blank = blankSkips
	b := &binding{sheet: s, label: col, model: t}
	return b.chooseLabels(src)
}

// newLabelColumn prefers new_label, since an audit's table has the old label too.
func (s *sheet) newLabelColumn(given string, t shape) (int, error) {
	col := s.named(newLabelColumn)
	if given != "" && (col == none || given != t.Label) {
		return s.given("label", given)
	}
	for _, col := range []int{col, s.locator(t)(t.Label), s.named(t.exported("label"))} {
		if col != none {
			return col, nil
		}
	}
	return none, missingColumn.with("label").in(s.file).sayf("%s needs a column %q. Its columns:\n%s", s.name, newLabelColumn, s.listAll())
}
