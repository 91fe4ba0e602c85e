package pipeline

import (
	"errors"
	"fmt"

	"example.com/kith/pipeline/tabular"
)

// Intake accounts for the examples that were offered.
type Intake struct {
	Rows    int `json:"rows"`    // those used
	Skipped int `json:"skipped"` // without a label, or without text and cells
	Dropped int `json:"dropped"` // by the label map
	// Copies counts rows whose text, with case and space folded, another has too.
	Copies  int      `json:"copies"`
	Deduped int      `json:"deduped"` // copies that Options.Dedupe dropped
	Notices []string `json:"notices,omitempty"`
}

// admitted is the usable part of a list of examples.
type admitted struct {
	labelling
	examples []Example
	kept     []int32 // indexes into examples and labels
	intake   Intake
}

// admit finds each example's class and sets aside those that have none. Blank
// ones are set aside too, unless they are wanted.
func admit(examples []Example, rules labelRules, known []string, wantBlank bool) (*admitted, error) {
	labels, err := rules.resolve(examples, known)
	if err != nil {
		return nil, err
	}
	a := &admitted{labelling: labels, examples: examples, kept: make([]int32, 0, len(examples))}
	a.intake.Notices = labels.notices
	for i := range examples {
		switch {
		case a.labels[i] == droppedLabel:
			a.intake.Dropped++
		case a.labels[i] == noLabel || !wantBlank && examples[i].input().isBlank():
			a.intake.Skipped++
		default:
			a.kept = append(a.kept, int32(i))
		}
	}
	a.intake.Rows = len(a.kept)
	return a, nil
}

func (in Input) isBlank() bool {
	return isBlank(in.Text) && (len(in.Columns) == 0 && in.At == nil || in.cells().Blank())
}

// needRows explains why nothing was admitted, if so.
func (a *admitted) needRows() error {
	switch {
	case len(a.kept) > 0:
		return nil
	case len(a.examples) == 0:
		return errors.New("there are no rows")
	}
	return fmt.Errorf("no row can be used: %d lack a label or a text, and the label map drops %d", a.intake.Skipped, a.intake.Dropped)
}

func (a *admitted) example(i int) *Example { return &a.examples[a.kept[i]] }

func (a *admitted) label(i int) int32 { return a.labels[a.kept[i]] }

func (a *admitted) textAndLabel(i int) (text, label string) {
	return a.example(i).Text, a.classes[a.label(i)]
}

// table parses the cells of the admitted rows. It is nil without features.
func (a *admitted) table(features, nominal []string) (*tabular.Table, error) {
	for i := range a.kept {
		if err := a.example(i).input().fits(features); err != nil {
			return nil, &RowError{Index: int(a.kept[i]), Err: err}
		}
	}
	if len(features) == 0 {
		return nil, nil
	}
	table, err := tabular.Parse(features, nominal, len(a.kept), func(i int) tabular.Cells { return a.example(i).input().cells() })
	return table, a.locate(cellFault(err))
}

// rowSet copies the admitted rows, and their table if any, in the given order.
func (a *admitted) rowSet(order []int32, table *tabular.Table) rowSet {
	rows := rowSet{
		Texts:   pack(len(order), func(i int) string { return a.example(int(order[i])).Text }),
		IDs:     pack(len(order), func(i int) string { return a.example(int(order[i])).ID }),
		Numbers: make([]int32, len(order)),
		Labels:  make([]int32, len(order)),
	}
	eachRow(len(order), func(i int) {
		at := int(order[i])
		rows.Numbers[i], rows.Labels[i] = int32(a.example(at).number(int(a.kept[at]))), a.label(at)
	})
	if table != nil {
		rows.Table = table.Select(order)
	}
	return rows
}

// locate makes a RowError that counts admitted rows count all the examples.
func (a *admitted) locate(err error) error {
	if fault, ok := errors.AsType[*RowError](err); ok {
		return &RowError{Index: int(a.kept[fault.Index]), Err: fault.Err}
	}
	return err
}

// cellFault turns a fault in a cell into a RowError.
func cellFault(err error) error {
	if cell, ok := errors.AsType[*tabular.CellError](err); ok {
		return &RowError{Index: cell.Row, Err: fmt.Errorf("column %q holds %q: %s", cell.Column, cell.Value, cell.Problem)}
	}
	return err
}

// fits checks that the input has a cell for each feature.
func (in Input) fits(features []string) error {
	want := len(features)
	if in.At != nil {
		want = len(in.At)
	}
	if len(in.Columns) != want {
		return fmt.Errorf("it has %d cells for %d features", len(in.Columns), want)
	}
	for _, at := range in.At {
		if at < 0 || int(at) >= len(features) {
			return fmt.Errorf("it has a cell for feature %d of %d", at+1, len(features))
		}
	}
	return nil
}
