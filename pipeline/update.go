package pipeline

import (
	"context"
	"slices"

	"example.com/kith/internal/atomicfile"
	"example.com/kith/knn"
	"example.com/kith/knn/reduce"
	"example.com/kith/knn/vector"
)

// Update returns a model with the changes made. Unless the model is reduced,
// its neighbours and votes are those of training afresh with the same settings.
// The calibration is kept.
func (m *Model) Update(ctx context.Context, changes Changes) (*Model, Applied, error) {
	editor, err := m.Edit(ctx)
	if err != nil {
		return nil, Applied{}, err
	}
	applied, err := editor.Apply(ctx, changes)
	if err != nil {
		return nil, Applied{}, err
	}
	updated, err := editor.Model(ctx)
	return updated, applied, err
}

// UpdateFile changes the model at path. It holds path.lock from reading to
// writing, so that updates made at once lose nothing. If edit fails, or changes
// nothing, the file stays as it is.
func UpdateFile(ctx context.Context, path string, edit func(*Editor) error) (*Model, error) {
	unlock, err := atomicfile.Lock(ctx, path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	model, err := Load(path)
	if err != nil {
		return nil, err
	}
	editor, err := model.Edit(ctx)
	if err != nil {
		return nil, err
	}
	if err := edit(editor); err != nil {
		return nil, err
	}
	if model, err = editor.Model(ctx); err != nil || !editor.changed {
		return model, err
	}
	return model, model.saveLocked(path)
}

// Base is the model that is being edited.
func (e *Editor) Base() *Model { return e.base }

// Model fits the model with all the changes applied so far.
func (e *Editor) Model(ctx context.Context) (*Model, error) {
	if !e.changed {
		return e.base, nil
	}
	examples := make([]Example, len(e.draft.rows))
	for i, row := range e.draft.rows {
		examples[i] = row.Example
	}
	next := *e.base.state
	next.LastRow, next.Changes = e.draft.lastRow, e.draft.counts
	// The labels are names of classes by now.
	a, err := admit(examples, labelRules{Exact: true}, nil, true)
	if err != nil {
		return nil, err
	}
	if next.Reduction != nil {
		err = e.refill(&next, a)
	} else {
		err = next.refit(ctx, a)
	}
	if err != nil {
		return nil, err
	}
	return newModel(&next)
}

func (s *state) refit(ctx context.Context, a *admitted) error {
	d, err := prepare(ctx, a, Options{Settings: s.Plan.Settings, Seed: s.Seed, Features: s.Features, Nominal: s.nominal()})
	if err != nil {
		return err
	}
	fresh, err := d.fit(ctx, s.Plan, nil)
	if err != nil {
		return err
	}
	s.Classes, s.Rows, s.Spaces, s.Members = d.classes, d.rows, fresh.state.Spaces, fresh.state.Members
	return nil
}

// refill puts the draft's rows into a reduced model, whose space is frozen.
func (e *Editor) refill(s *state, a *admitted) error {
	vectors, err := e.frozenVectors(e.draft.rows)
	if err != nil {
		return err
	}
	table, err := a.table(s.Features, s.nominal())
	if err != nil {
		return err
	}
	reduced := *s.Reduction
	reduced.Declined = e.draft.declined
	s.Reduction, s.Classes, s.Rows = &reduced, a.classes, a.rowSet(a.kept, table)
	s.Members = []member{{Index: knn.NewIndex(vectors, s.Plan.Settings.searchMetric())}}
	return nil
}

// frozenVectors gives rows that were in the model their stored vectors, and added rows new ones.
func (e *Editor) frozenVectors(rows []editedRow) (*vector.Sparse, error) {
	s := e.base.state
	var added []Input
	for i := range rows {
		if rows[i].origin < 0 {
			added = append(added, rows[i].input())
		}
	}
	made, err := s.Spaces[0].transform(added, &vectorScratch{})
	if err != nil {
		return nil, err
	}
	stored, next := &s.Members[0].Index.Rows, 0
	vectors := &vector.Sparse{Width: stored.Width}
	for _, row := range rows {
		if row.origin >= 0 {
			vectors.Append(stored.Row(int(row.origin)))
		} else {
			vectors.Append(made.Vectors.Row(next))
			next++
		}
	}
	return vectors, nil
}

// condense keeps the fresh rows that ib2 needs, and notes the others in the draft.
func (e *Editor) condense(ctx context.Context, d *draft, fresh []editedRow, applied *Applied) ([]editedRow, error) {
	classOf := map[string]int32{}
	for class, name := range d.classes {
		classOf[name] = int32(class)
	}
	var sets [2]reduce.Set
	for i, rows := range [2][]editedRow{d.rows, fresh} {
		vectors, err := e.frozenVectors(rows)
		if err != nil {
			return nil, err
		}
		sets[i].Rows = vectors
		for _, row := range rows {
			sets[i].Labels = append(sets[i].Labels, classOf[row.Label])
		}
	}
	needed, err := reduce.Extend(ctx, sets[0], sets[1], e.base.Settings().searchMetric())
	if err != nil {
		return nil, err
	}
	var kept []editedRow
	for i, row := range fresh {
		if _, isNeeded := slices.BinarySearch(needed, int32(i)); isNeeded {
			kept = append(kept, row)
		} else {
			d.declined = append(d.declined, e.identity(&row))
			applied.Condensed++
		}
	}
	return kept, nil
}
