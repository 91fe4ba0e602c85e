package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"example.com/kith/pipeline/internal/tabular"
)

// Intake accounts for the examples that were offered.
type Intake struct {
	Rows    int `json:"rows"`    // those used
	Skipped int `json:"skipped"` // without a label, or without text and cells
	Dropped int `json:"dropped"` // by the label map
	// Copies counts rows whose text, with case and space folded, another has too.
	Copies  int      `json:"copies"`
	Deduped int      `json:"deduped"`       // copies that Options.Dedupe dropped
	Cut     int      `json:"cut,omitempty"` // texts that were longer than the encoder reads
	Notices []string `json:"notices,omitempty"`
}

// Progress is told of each step, by one goroutine at a time. It may be nil.
type Progress = func(stage string, done, total int)

// Schema says how to read examples.
type Schema struct {
	Labels    LabelRules
	Known     []string       // classes that keep their numbers and spellings
	Columns   tabular.Header // of the cells
	Embedding Embedding
	Progress  Progress // of encoding
	KeepBlank bool     // an example without text and cells is used
}

// Usable is the part of a list of examples that has a class, in the order given.
type Usable struct {
	Classes []string
	Intake  Intake

	schema   Schema
	examples []Example
	labels   []int32 // by example
	kept     []int32 // indexes into examples

	// Of those that are kept. The examples themselves are too large to visit out of order.
	texts             []string
	numbers           []int32
	hasIDs, hasGroups bool
}

// Filter finds each example's class, and sets aside those that have none.
func Filter(examples []Example, schema Schema) (*Usable, error) {
	found, err := schema.Labels.Resolve(examples, schema.Known)
	if err != nil {
		return nil, err
	}
	u := &Usable{Classes: found.Classes, schema: schema, examples: examples, labels: found.Labels, kept: make([]int32, 0, len(examples))}
	u.texts, u.numbers = make([]string, 0, len(examples)), make([]int32, 0, len(examples))
	for i, label := range u.labels {
		switch e := &examples[i]; {
		case label == droppedLabel:
			u.Intake.Dropped++
		case label == noLabel || !schema.KeepBlank && e.isBlank():
			u.Intake.Skipped++
		default:
			u.kept, u.texts, u.numbers = append(u.kept, int32(i)), append(u.texts, e.Text), append(u.numbers, int32(Number(e, i)))
			u.hasIDs, u.hasGroups = u.hasIDs || e.ID != "", u.hasGroups || e.Group != ""
		}
	}
	u.Intake.Rows, u.Intake.Notices = len(u.kept), found.notices
	return u, nil
}

// Len counts the usable examples.
func (u *Usable) Len() int { return len(u.kept) }

// ErrNoUsableRow says that every example was set aside.
var ErrNoUsableRow = errors.New("no row can be used")

// NeedRows explains why no example is usable, if so.
func (u *Usable) NeedRows() error {
	switch {
	case len(u.kept) > 0:
		return nil
	case len(u.examples) == 0:
		return errors.New("there are no rows")
	case u.zeroVectors() == len(u.examples):
		return fmt.Errorf("%w: every vector is all zeros", ErrNoUsableRow)
	}
	unlabelled := 0
	for _, label := range u.labels {
		if label == noLabel {
			unlabelled++
		}
	}
	var causes []string
	add := func(format string, count int) {
		if count > 0 {
			causes = append(causes, fmt.Sprintf(format, count))
		}
	}
	add("%d lack a label", unlabelled)
	add("%d lack a text or values", u.Intake.Skipped-unlabelled)
	add("the label map drops %d", u.Intake.Dropped)
	return fmt.Errorf("%w: %s", ErrNoUsableRow, strings.Join(causes, ", and "))
}

// Labels gives the class of each usable example.
func (u *Usable) Labels() []int32 { return Pick(u.labels, u.kept) }

// Examples gives the usable examples, each with its class's name and its record
// number. Those that need a number are counted from after the given one.
func (u *Usable) Examples(after int) []Example {
	examples := Pick(u.examples, u.kept)
	for i := range examples {
		examples[i].Labels = nil
		examples[i].Label, examples[i].Row = u.Classes[u.label(i)], Number(&examples[i], after+int(u.kept[i]))
	}
	return examples
}

// LastNumber is the highest record number, of the examples set aside too, counted as by Examples.
func (u *Usable) LastNumber(after int) int {
	last := 0
	for i := range u.examples {
		last = max(last, Number(&u.examples[i], after+i))
	}
	return last
}

func (u *Usable) example(i int) *Example { return &u.examples[u.kept[i]] }

func (u *Usable) label(i int) int32 { return u.labels[u.kept[i]] }

// Table checks the inputs and parses their cells. It is nil without features.
func (u *Usable) Table() (*tabular.Table, error) {
	for i, at := range u.kept {
		in := InputOf(u.example(i))
		if err := cmp.Or(CheckCells(in, u.schema.Columns.Names), u.schema.Embedding.Check(in)); err != nil {
			return nil, &RowError{Index: int(at), Err: err}
		}
	}
	if len(u.schema.Columns.Names) == 0 {
		return nil, nil
	}
	table, err := tabular.Parse(u.schema.Columns, u.Len(), func(i int) tabular.Cells { return Cells(InputOf(u.example(i))) })
	return table, u.Locate(CellError(err))
}

// Pack copies examples to rows, in the order given, and gives their classes.
func Pack(examples []Example, schema Schema) (Rows, []string, error) {
	u, err := Filter(examples, schema)
	if err != nil {
		return Rows{}, nil, err
	}
	table, err := u.Table()
	if err != nil {
		return Rows{}, nil, err
	}
	return u.rows(AllRows(u.Len()), table), u.Classes, nil
}

func (u *Usable) rows(order []int32, table *tabular.Table) Rows {
	rows := Rows{
		Texts:   pack(len(order), func(i int) string { return u.texts[order[i]] }),
		Numbers: Pick(u.numbers, order),
		Labels:  Pick(u.Labels(), order),
		Vectors: u.vectors(order),
		Encoder: u.schema.Embedding.Encoder,
	}
	if u.hasIDs {
		rows.IDs = pack(len(order), func(i int) string { return u.example(int(order[i])).ID })
	}
	if u.hasGroups {
		rows.Groups = pack(len(order), func(i int) string { return digest(u.example(int(order[i])).Group) })
	}
	if table != nil {
		rows.Table = table.Select(order)
	}
	return rows
}

// Locate makes a RowError that counts the usable examples count all of them.
func (u *Usable) Locate(err error) error {
	if rowErr, ok := errors.AsType[*RowError](err); ok {
		return &RowError{Index: int(u.kept[rowErr.Index]), Err: rowErr.Err}
	}
	return err
}
