package job

import (
	"context"

	"example.com/kith/corpora"
)

// Description is what a source holds, for a user who is to choose its columns.
type Description struct {
	Format  corpora.Format `json:"format"`
	Rows    int            `json:"rows"`
	Columns []ColumnSample `json:"columns"`
	// Guess holds the columns that training would take, as far as they are clear.
	Guess Columns `json:"guess"`
}

// ColumnSample is a column and its first few values.
type ColumnSample struct {
	Name    string   `json:"name"`
	Samples []string `json:"samples"`
}

// Describe lists a source's columns and guesses their parts.
func (r Runner) Describe(ctx context.Context, src Source) (*Description, error) {
	const longest = 120
	s, err := r.readAll(ctx, src)
	if err != nil {
		return nil, err
	}
	if s.rows() == 0 {
		return nil, errNoRows(src)
	}
	b, err := s.bindGiven(src.Columns)
	if err != nil {
		return nil, err
	}
	_ = b.guess() // the user chooses what it leaves open
	d := &Description{Format: s.format, Rows: s.rows(), Guess: b.columnsChosen()}
	for col, c := range s.columns[:min(len(s.columns), corpora.MaxColumns)] {
		column := ColumnSample{Name: c.Name, Samples: []string{}}
		for _, value := range s.samples(col) {
			column.Samples = append(column.Samples, shorten(value, longest))
		}
		d.Columns = append(d.Columns, column)
	}
	return d, nil
}
