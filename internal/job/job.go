// Package job runs the library on files: it finds their columns, turns their
// records into examples, and writes the results. The command line and the
// server share it.
package job

import (
	"context"
	"fmt"
	"slices"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
)

// Runner runs jobs. The zero value runs them silently.
type Runner struct {
	// Progress is told of each step. The total is 0 where it is unknown.
	Progress func(stage string, done, total int)
	// Notice is told what the user should know, the Notices of a result included.
	Notice func(string)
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
	Where  []string // conditions that a record must meet, such as "stars>=4"
	Labels string   // for a row with several labels: FirstLabel, JoinedLabels, or empty to refuse it
}

// Columns gives columns by name, dotted JSON path or number from 1. The text,
// label, id and features are looked for if they are not given.
type Columns struct {
	Text     []string `json:"text,omitempty"`
	Features []string `json:"features,omitempty"`
	Label    string   `json:"label,omitempty"`
	ID       string   `json:"id,omitempty"`
	Group    string   `json:"group,omitempty"`
}

func (c Columns) names() []string {
	return slices.Concat(c.Text, c.Features, []string{c.Label, c.ID, c.Group})
}

// With returns the source with other files, read in the same way.
func (s Source) With(paths ...string) Source {
	s.Paths = paths
	return s
}

// open starts reading. A first row that holds an expected name is the header.
func (r Runner) open(ctx context.Context, src Source, expected ...string) (*corpora.Reader, error) {
	if err := src.Read.Check(); err != nil {
		return nil, usagef("%v", err)
	}
	src.Read.Cancel = ctx.Done()
	src.Read.Names = slices.DeleteFunc(append(src.names(), expected...), func(name string) bool { return name == "" || isWhole(name) })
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

func (r Runner) tell(notices ...string) {
	if r.Notice != nil {
		for _, notice := range notices {
			r.Notice(notice)
		}
	}
}

func (r Runner) tellf(format string, values ...any) { r.tell(fmt.Sprintf(format, values...)) }

// usagef reports a fault that another option mends.
func usagef(format string, values ...any) error {
	return &pipeline.OptionError{Problem: fmt.Sprintf(format, values...)}
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
