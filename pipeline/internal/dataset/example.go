// Package dataset checks labelled examples, puts them in an order that their
// content decides, and splits them into folds.
package dataset

import (
	"errors"
	"fmt"
	"strings"

	"example.com/kith/pipeline/internal/tabular"
)

// Input is one thing to label: a text, the cells of a table row, a vector, or a text with the others.
type Input struct {
	Text string
	// Columns holds a cell for each of Options.Features, in that order. If At is
	// set the row is sparse: Columns[i] belongs to feature At[i], and the rest are 0.
	Columns []string
	At      []int32
	// Vector is the caller's own embedding, for a model that was trained on such.
	Vector []float32
}

// Cells is the input's part of a table.
func Cells(in Input) tabular.Cells { return tabular.Cells{Values: in.Columns, At: in.At} }

// Example is a labelled Input.
type Example struct {
	Text  string
	Label string
	// Labels, unless nil, takes the place of Label: the row has all of these, or none. A model that is
	// trained on any such row gives several labels.
	Labels  []string
	Columns []string  // as in Input
	At      []int32   // as in Input
	Vector  []float32 // as in Input
	ID      string    // optional; names the row in evidence and in updates
	Group   string    // optional; the rows of a group share a fold
	Row     int       // optional; its record number, by default its position from 1
}

// InputOf is an example without its label.
func InputOf(e *Example) Input {
	return Input{Text: e.Text, Columns: e.Columns, At: e.At, Vector: e.Vector}
}

// Inputs are the examples without their labels.
func Inputs(examples []Example) []Input {
	inputs := make([]Input, len(examples))
	for i := range examples {
		inputs[i] = InputOf(&examples[i])
	}
	return inputs
}

// Number is the record number of the example at a position.
func Number(e *Example, position int) int {
	if e.Row > 0 {
		return e.Row
	}
	return position + 1
}

// RowError is an error in one example or input.
type RowError struct {
	Index int // in the slice that was passed, from 0
	Err   error
}

func (e *RowError) Error() string { return fmt.Sprintf("record %d: %v", e.Index+1, e.Err) }

func (e *RowError) Unwrap() error { return e.Err }

// Describe shows a text and the first of its cells, in memory of its own.
func Describe(in Input, features []string) string {
	const shown = 30
	if len(in.Columns) == 0 {
		return strings.Clone(in.Text)
	}
	var parts []string
	if in.Text != "" {
		parts = append(parts, strings.Clone(in.Text))
	}
	for i, cell := range in.Columns {
		if i == shown {
			parts = append(parts, "…")
			break
		}
		if in.At != nil {
			i = int(in.At[i])
		}
		parts = append(parts, features[i]+"="+cell)
	}
	return strings.Join(parts, ", ")
}

// CheckCells checks that the input has a cell for each feature.
func CheckCells(in Input, features []string) error {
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

// CellError turns an error in a cell into a RowError.
func CellError(err error) error {
	if cell, ok := errors.AsType[*tabular.CellError](err); ok {
		return &RowError{Index: cell.Row, Err: fmt.Errorf("column %q holds %q: %s", cell.Column, cell.Value, cell.Problem)}
	}
	return err
}

// IsBlank reports whether a text is nothing but space.
func IsBlank(s string) bool { return strings.TrimSpace(s) == "" }

func (e *Example) isBlank() bool {
	return IsBlank(e.Text) && IsZero(e.Vector) && (len(e.Columns) == 0 && e.At == nil || Cells(InputOf(e)).Blank())
}
