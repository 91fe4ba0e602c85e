package job

import (
	"context"
	"fmt"

	"example.com/kith/corpora"
)

// Description is what a source holds, for a user who is to choose its columns.
type Description struct {
	Format  corpora.Format `json:"format"`
	Rows    int            `json:"rows"`
	Columns []ColumnSample `json:"columns"`
	// Guess holds the columns that training would take, as far as they are clear.
	Guess   Columns `json:"guess"`
	Problem string  `json:"problem,omitempty"` // why the guess is incomplete
}

// ColumnSample is a column and its first few values.
type ColumnSample struct {
	Name    string   `json:"name"`
	Samples []string `json:"samples"`
}

// Describe lists a source's columns and guesses their parts.
func (r Runner) Describe(ctx context.Context, src Source) (*Description, error) {
	const longest = 120
	s, batches, err := r.readAll(ctx, src)
	if err != nil {
		return nil, err
	}
	if len(batches) == 0 {
		return nil, fmt.Errorf("%s: %w", s.name, errNoRows)
	}
	b, err := s.bindGiven(src.Columns)
	if err != nil {
		return nil, err
	}
	d := &Description{Format: s.format, Rows: countRecords(batches)}
	if err := b.guess(); err != nil {
		d.Problem = err.Error()
	}
	d.Guess = b.columnsChosen()
	for col, c := range s.columns[:min(len(s.columns), corpora.MaxColumns)] {
		column := ColumnSample{Name: c.Name, Samples: []string{}}
		for _, value := range s.profile(col).samples {
			column.Samples = append(column.Samples, shorten(value, longest))
		}
		d.Columns = append(d.Columns, column)
	}
	return d, nil
}
