// Package pipeline trains, stores and applies models that label texts, or rows
// of a table, by their nearest labelled neighbours.
//
// Train and Load give a Model, which is safe for concurrent use. Work is spread
// over GOMAXPROCS cores, and the results do not depend on their number.
package pipeline

import (
	"fmt"

	"example.com/kith/pipeline/tabular"
)

// Input is one thing to label: a text, the cells of a table row, or both.
type Input struct {
	Text string
	// Columns holds a cell for each of Options.Features, in that order. If At is
	// set the row is sparse: Columns[i] belongs to feature At[i], and the rest are 0.
	Columns []string
	At      []int32
}

func (in Input) cells() tabular.Cells { return tabular.Cells{Values: in.Columns, At: in.At} }

// Example is a labelled Input.
type Example struct {
	Text    string
	Label   string
	Columns []string // as in Input
	At      []int32  // as in Input
	ID      string   // optional; names the row in evidence and in updates
	Group   string   // optional; the rows of a group share a fold
	Row     int      // optional; its record number, by default its position from 1
}

func (e *Example) input() Input { return Input{Text: e.Text, Columns: e.Columns, At: e.At} }

func (e *Example) number(position int) int {
	if e.Row > 0 {
		return e.Row
	}
	return position + 1
}

// Layout names the columns that the examples came from. A model only keeps it,
// so that the same columns can be found in other files.
type Layout struct {
	Text      []string `json:"text,omitempty"`
	Label     string   `json:"label,omitempty"`
	ID        string   `json:"id,omitempty"`
	Columns   []string `json:"columns,omitempty"` // all of the file's, in order
	HasHeader bool     `json:"has_header"`
}

// RowError is a fault in one example or input.
type RowError struct {
	Index int // in the slice that was passed, from 0
	Err   error
}

func (e *RowError) Error() string { return fmt.Sprintf("record %d: %v", e.Index+1, e.Err) }

func (e *RowError) Unwrap() error { return e.Err }
