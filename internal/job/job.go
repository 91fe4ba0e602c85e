// Package job runs the library on files: it finds their columns, turns their
// records into examples, and writes the results. The command line and the
// server share it.
package job

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/internal/cell"
)

// Runner runs jobs. The zero value runs them silently.
type Runner struct {
	// Progress is told of each step. The total is 0 where it is unknown.
	Progress func(stage string, done, total int)
	// Notice is told what the user should know, the Notices of a result included.
	Notice func(Diagnostic)
	// Outputs are the files that the caller will write. No input may be one of them.
	Outputs []string
	// MaxBytes, unless 0, limits the memory of the records of a source that is read whole.
	MaxBytes int64
}

// Source is the data of a job.
type Source struct {
	Paths []string
	Read  corpora.ReadOptions
	Columns
	Where []string // conditions that a record must meet, such as "stars>=4"
	// Labels is for rows with several: AllLabels, FirstLabel or JoinedLabels. By default the format decides, or it is an error.
	Labels         string
	LabelSeparator string // between the labels in a plain cell, or "none"; by default the cells show it
	Blank          string // what a blank cell means under AllLabels: "none" of the labels, or "skip" the row
	// DateOrder is dmy, mdy or ymd, for dates such as 01/02/2024. By default the column's other dates decide.
	DateOrder string
	NoID      bool // training looks for no id

	remembersWhere bool // Where is the model's, not the user's
}

// Columns gives columns by name, dotted JSON path or number from 1. The text,
// label, id and features are looked for if they are not given. Beside Vectors, an empty Text that is not nil means no text.
type Columns struct {
	Text     []string `json:"text,omitempty"`
	Features []string `json:"features,omitempty"`
	Vectors  string   `json:"vectors,omitempty"`
	Label    string   `json:"label,omitempty"`
	ID       string   `json:"id,omitempty"`
	Group    string   `json:"group,omitempty"`
}

func (c Columns) names() []string {
	return slices.Concat(c.Text, c.Features, []string{c.Vectors, c.Label, c.ID, c.Group}, strings.Split(c.Label, ","))
}

// With returns the source with other files, read in the same way.
func (s Source) With(paths ...string) Source {
	s.Paths = paths
	return s
}

// conditions leaves out an empty one, which only stands in the place of a model's own.
func (s Source) conditions() []string {
	return slices.DeleteFunc(slices.Clone(s.Where), func(source string) bool { return source == "" })
}

// check reports a setting that no input could satisfy.
func (s Source) check() error {
	for _, one := range []struct {
		setting string
		options corpora.ReadOptions
	}{
		{"from", corpora.ReadOptions{Format: s.Read.Format}},
		{"encoding", corpora.ReadOptions{Encoding: s.Read.Encoding}},
		{"quoting", corpora.ReadOptions{Quoting: s.Read.Quoting}},
		{"label-from", corpora.ReadOptions{LabelFrom: s.Read.LabelFrom}},
		{"", s.Read},
	} {
		if err := one.options.Check(); err != nil {
			return Usagef(one.setting, "%v", err)
		}
	}
	if !slices.Contains([]string{"", AllLabels, FirstLabel, JoinedLabels}, s.Labels) {
		return Usagef("labels", "--labels is %q, but must be all, first or joined", s.Labels)
	}
	if !slices.Contains([]string{"", blankIsNone, blankSkips}, s.Blank) {
		return Usagef("blank", "--blank is %q, but must be none or skip", s.Blank)
	}
	if s.DateOrder != "" && dateOrders[s.DateOrder] == 0 {
		return Usagef("date-order", "--date-order is %q, but must be dmy, mdy or ymd", s.DateOrder)
	}
	return nil
}

// open starts reading. A first row that holds an expected name is the header.
func (r Runner) open(ctx context.Context, src Source, expected ...string) (*corpora.Reader, error) {
	if err := src.check(); err != nil {
		return nil, err
	}
	names := append(src.names(), expected...)
	for _, source := range src.conditions() {
		c, err := parseCondition(source)
		if err != nil {
			return nil, err
		}
		names = append(names, c.column)
	}
	src.Read.Names = slices.DeleteFunc(names, func(name string) bool { return name == "" || cell.IsDigits(name) })
	src.Read.Cancel = ctx.Done()
	in, err := corpora.Open(src.Paths, src.Read)
	if err != nil {
		return nil, err
	}
	if err := CheckOutputs(r.Outputs, in.Files()); err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

func (r Runner) progress(stage string, in *corpora.Reader) {
	if r.Progress != nil {
		done, total := in.Progress()
		r.Progress(stage, int(done>>10), int(total>>10))
	}
}

func (r Runner) tellUnusedDateOrder(src Source, used bool) {
	if src.DateOrder != "" && !used {
		r.tell(unusedOption.with("date-order").sayf("--date-order has no effect: neither --where nor --by reads dates"))
	}
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
