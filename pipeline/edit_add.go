package pipeline

import (
	"context"
	"errors"

	"github.com/zeebo/xxh3"
)

// identity is the same for rows that an addition takes for one.
func (e *Editor) identity(r *editedRow) uint64 {
	identity := r.content + 3*xxh3.HashString(r.Label)
	if e.base.state.Dedupe {
		return identity
	}
	return identity + 5*xxh3.HashString(r.ID)
}

// add appends the rows that the draft lacks.
func (e *Editor) add(ctx context.Context, d *draft, changes Changes, applied *Applied) error {
	if len(changes.Add) == 0 {
		return nil
	}
	offered, err := e.admit(ctx, d, changes, applied)
	if err != nil {
		return err
	}
	fresh := e.lacking(d, offered)
	if applied.Present = len(offered) - len(fresh); len(fresh) == 0 {
		return nil
	}
	last := 0
	for i := range changes.Add {
		last = max(last, changes.Add[i].number(i))
	}
	d.lastRow += last
	if r := e.base.state.Reduction; r != nil && r.Condensing {
		if fresh, err = e.condense(ctx, d, fresh, applied); err != nil {
			return err
		}
	}
	d.rows, applied.Added = append(d.rows, fresh...), len(fresh)
	for _, row := range fresh {
		applied.AddedRows = append(applied.AddedRows, row.Row)
	}
	return nil
}

// lacking picks the offered rows to add. A row offered n times is added until the
// draft has it n times, or once under Dedupe, so that offering a file again adds nothing.
func (e *Editor) lacking(d *draft, offered []editedRow) (fresh []editedRow) {
	dedupe := e.base.state.Dedupe
	have := make(map[uint64]int, len(offered))
	for i := range offered {
		have[e.identity(&offered[i])] = 0
	}
	count := func(identity uint64) {
		if n, wanted := have[identity]; wanted {
			have[identity] = n + 1
		}
	}
	for i := range d.rows {
		count(e.identity(&d.rows[i]))
	}
	for _, identity := range d.declined {
		count(identity)
	}
	present, matches := make([]bool, len(offered)), 0
	for i := range offered {
		identity := e.identity(&offered[i])
		if present[i] = have[identity] > 0; present[i] {
			matches++
		}
		if have[identity]--; dedupe {
			have[identity] = 1
		}
	}
	// A few matches among many new rows are no file seen before, but a text such
	// as "thanks" written again, which training afresh would count again.
	byChance := !dedupe && 10*matches < len(offered)
	for i, row := range offered {
		if !present[i] || byChance && row.ID == "" {
			fresh = append(fresh, row)
		}
	}
	return fresh
}

// admit checks the rows to add, and numbers them as if they followed the draft's in one file.
func (e *Editor) admit(ctx context.Context, d *draft, changes Changes, applied *Applied) ([]editedRow, error) {
	s := e.base.state
	rules := s.Labels
	if changes.ClassNames {
		rules.Map = ""
	}
	a, err := admit(changes.Add, rules, d.classes, false)
	if err != nil {
		return nil, err
	}
	applied.Skipped, applied.Dropped = a.intake.Skipped, a.intake.Dropped
	if len(a.kept) == 0 {
		return nil, nil
	}
	offered := make([]editedRow, len(a.kept))
	for i, at := range a.kept {
		offered[i] = editedRow{Example: *a.example(i), origin: -1}
		offered[i].Label, offered[i].Row = a.classes[a.label(i)], d.lastRow+a.example(i).number(int(at))
		if !e.base.HasText() && offered[i].Text != "" {
			return nil, &RowError{Index: int(at), Err: errors.New("it has a text, and the model reads only columns")}
		}
	}
	table, err := a.table(s.Features, s.nominal())
	if err != nil {
		return nil, err
	}
	if table != nil {
		// The model's own encoder finds a word in a column that it knows as numeric.
		if _, err := s.Spaces[0].transform(inputsOf(pick(changes.Add, a.kept)), &vectorScratch{}); err != nil {
			return nil, a.locate(err)
		}
	}
	keys, err := keysOf(ctx, len(offered), a.textAndLabel, table)
	for i := range keys {
		if offered[i].content = keys[i].content; table != nil {
			cells := table.Cells(i) // spelled as the model's own rows are
			offered[i].Columns, offered[i].At = cells.Values, cells.At
		}
	}
	d.classes = a.classes
	return offered, err
}

func (s *state) nominal() []string {
	if s.Rows.Table == nil {
		return nil
	}
	return s.Rows.Table.Nominal()
}
