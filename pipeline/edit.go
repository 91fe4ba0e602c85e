package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Ref names a training row: by ID if that is set, else by its number.
type Ref struct {
	Row int    `json:"row,omitempty"`
	ID  string `json:"id,omitempty"`
	// Text, if set, is how a Neighbour shows the row. The change fails if the row
	// reads otherwise, as it may once the model has been trained again.
	Text string `json:"text,omitempty"`
}

func (r Ref) String() string {
	if r.ID != "" {
		return fmt.Sprintf("id %q", r.ID)
	}
	return fmt.Sprintf("row %d", r.Row)
}

// Relabel gives a row another class, which may be a new one.
type Relabel struct {
	Ref
	Label string `json:"label"`
}

// Changes are made in this order: removals, relabellings, additions.
type Changes struct {
	Remove  []Ref
	Relabel []Relabel
	Add     []Example
	// ClassNames says that the labels of Add name classes, as those of Relabel
	// do, and so do not go through the model's label map.
	ClassNames bool
}

// ChangeCounts counts changed rows.
type ChangeCounts struct {
	Added      int `json:"added"`
	Removed    int `json:"removed"`
	Relabelled int `json:"relabelled"`
}

func (c *ChangeCounts) add(more ChangeCounts) {
	c.Added, c.Removed, c.Relabelled = c.Added+more.Added, c.Removed+more.Removed, c.Relabelled+more.Relabelled
}

// Applied is the account of one set of Changes.
type Applied struct {
	ChangeCounts
	Present    int      `json:"present"`   // rows to add that the model already had
	Condensed  int      `json:"condensed"` // rows to add that an ib2 model does not need
	Skipped    int      `json:"skipped"`   // rows to add without a label or a text
	Dropped    int      `json:"dropped"`   // by the label map
	AddedRows  []int    `json:"-"`         // the numbers that the added rows got
	NewClasses []string `json:"new_classes,omitempty"`
	Rows       int      `json:"rows"` // in the model afterwards
}

// Editor collects changes to a model, so that many cost one refit. It is not
// safe for concurrent use.
type Editor struct {
	base    *Model
	draft   draft
	changed bool
}

// draft is a model's rows as they will be.
type draft struct {
	rows     []editedRow
	classes  []string
	lastRow  int
	counts   ChangeCounts
	declined []uint64
}

type editedRow struct {
	Example
	content uint64
	origin  int32 // its place in the model, or -1 if it was added
}

// Edit starts a set of changes. The model must not be closed before they are made.
func (m *Model) Edit(ctx context.Context) (*Editor, error) {
	s := m.state
	keys, err := keysOf(ctx, s.Rows.len(), func(i int) (string, string) { return s.Rows.Texts.view(i), "" }, s.Rows.Table)
	if err != nil {
		return nil, err
	}
	d := draft{rows: make([]editedRow, len(keys)), classes: s.Classes, lastRow: s.LastRow, counts: s.Changes}
	for i, key := range keys {
		d.rows[i] = editedRow{s.Rows.example(i, s.Classes), key.content, key.index}
	}
	if s.Reduction != nil {
		d.declined = s.Reduction.Declined
	}
	return &Editor{base: m, draft: d}, nil
}

// Apply makes all of the changes or, on an error, none. A fault in a row to add is a *RowError.
func (e *Editor) Apply(ctx context.Context, changes Changes) (Applied, error) {
	var applied Applied
	d := e.draft
	d.rows, d.classes, d.declined = slices.Clip(d.rows), slices.Clip(d.classes), slices.Clip(d.declined)
	if err := e.amend(&d, changes, &applied); err != nil {
		return Applied{}, err
	}
	if err := e.add(ctx, &d, changes, &applied); err != nil {
		return Applied{}, err
	}
	if len(d.rows) == 0 {
		return Applied{}, errors.New("that would leave the model without rows")
	}
	d.counts.add(applied.ChangeCounts)
	applied.Rows, applied.NewClasses = len(d.rows), d.classes[len(e.draft.classes):]
	e.draft, e.changed = d, e.changed || applied.ChangeCounts != ChangeCounts{} || applied.Condensed > 0
	return applied, nil
}

// amend removes and relabels, in a copy of the draft's rows.
func (e *Editor) amend(d *draft, changes Changes, applied *Applied) error {
	refs := slices.Clone(changes.Remove)
	relabelled := make([]Example, len(changes.Relabel))
	for i, r := range changes.Relabel {
		if e.base.state.Labels.isMissing(r.Label) {
			return fmt.Errorf("the new label for %v is empty", r.Ref)
		}
		refs, relabelled[i].Label = append(refs, r.Ref), r.Label
	}
	if len(refs) == 0 {
		return nil
	}
	places, err := e.find(d.rows, refs)
	if err != nil {
		return err
	}
	labels, err := labelRules{Exact: e.base.state.Labels.Exact}.resolve(relabelled, d.classes)
	if err != nil {
		return err
	}
	const removed = "" // no class has this name
	fates := map[int]string{}
	for i, ref := range refs {
		fate := removed
		if at := i - len(changes.Remove); at >= 0 {
			fate = labels.classes[labels.labels[at]]
		}
		if earlier, named := fates[places[i]]; named && earlier != fate {
			return fmt.Errorf("%v is given two different changes", ref)
		}
		fates[places[i]] = fate
	}
	rows := make([]editedRow, 0, len(d.rows))
	for place, row := range d.rows {
		switch fate, named := fates[place]; {
		case named && fate == removed:
			applied.Removed++
			continue
		case named && fate != row.Label:
			applied.Relabelled++
			row.Label = fate
		}
		rows = append(rows, row)
	}
	d.rows, d.classes = rows, labels.classes
	return nil
}

// find gives the place of the one row that each reference names.
func (e *Editor) find(rows []editedRow, refs []Ref) ([]int, error) {
	given, refs := refs, slices.Clone(refs)
	matches := map[Ref][]int{}
	for i := range refs {
		if refs[i].ID, refs[i].Text = strings.TrimSpace(refs[i].ID), ""; refs[i].ID != "" {
			refs[i].Row = 0
		}
		matches[refs[i]] = nil
	}
	for place := range rows {
		for _, ref := range [2]Ref{{Row: rows[place].Row}, {ID: strings.TrimSpace(rows[place].ID)}} {
			if found, wanted := matches[ref]; wanted && ref != (Ref{}) {
				matches[ref] = append(found, place)
			}
		}
	}
	places := make([]int, len(refs))
	for i, ref := range refs {
		switch found := matches[ref]; {
		case len(found) == 0:
			return nil, fmt.Errorf("the model has no %v", ref)
		case rows[found[0]].origin >= 0 && e.base.state.Reduction.isPrototype(int(rows[found[0]].origin)):
			return nil, fmt.Errorf("%v stands for a prototype, which cannot be removed or relabelled; reduce the corrected data again", ref)
		case len(found) > 1:
			return nil, fmt.Errorf("%v is ambiguous: rows %d and %d both have it; name the row by number", ref, rows[found[0]].Row, rows[found[1]].Row)
		case given[i].Text != "" && given[i].Text != describe(rows[found[0]].input(), e.base.state.Features):
			return nil, fmt.Errorf("%v has another text in this model; the change was meant for another model, or for an earlier one", ref)
		default:
			places[i] = found[0]
		}
	}
	return places, nil
}
