package tabular

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/kith/internal/cell"

	"example.com/kith/internal/parallel"
)

// rowsPerTask is large enough to repay a dictionary of categories for each task.
const rowsPerTask = 4096

// Header is what is known of the columns before their cells are read.
type Header struct {
	Names   []string
	Nominal []string // columns of categories, though they may look like numbers
	// MixedPercents lets 85% and 0.85 share a column, for rows that were stored without their % signs.
	MixedPercents bool
}

// Parse reads n rows and finds which columns are numeric. It calls row on many
// goroutines, and may ask for a row more than once. A cell that cannot be used gives a *CellError.
func Parse(h Header, n int, row func(i int) Cells) (*Table, error) {
	width := len(h.Names)
	p := &parser{Table: &Table{Columns: Columns{Names: slices.Clone(h.Names)}, Rows: n}, source: row, percents: make([]atomic.Bool, width)}
	p.allocate()
	surveys, err := p.readNumbers()
	if err != nil {
		return nil, err
	}
	p.Dots, p.Commas = cell.SeparatorRoles(surveys)
	declared := map[string]bool{}
	for _, name := range h.Nominal {
		declared[name] = true
	}
	p.nominal, p.again = make([]bool, width), make([]bool, width)
	if !h.MixedPercents {
		p.Percents = make([]uint8, width)
	}
	for col, s := range surveys {
		p.nominal[col] = declared[h.Names[col]] || s.IsNominal(n, func() map[string]int { return p.spellings(col) })
		if !h.MixedPercents && p.percents[col].Load() {
			p.Percents[col] = 1
		}
		p.again[col] = p.nominal[col] || p.isPercent(col) || s.NeedsRereading(p.Dots[col], p.Commas[col])
	}
	if err := p.reread(); err != nil {
		return nil, err
	}
	return p.Table, nil
}

type parser struct {
	*Table
	source   func(i int) Cells
	nominal  []bool
	percents []atomic.Bool // the columns that have one
	again    []bool        // the columns whose first reading does not stand
}

// allocate makes the table sparse if any of some rows, spread through it, is.
func (p *parser) allocate() {
	const probes = 64
	sparse := false
	for i := 0; i < p.Rows && !sparse; i += p.Rows/probes + 1 {
		sparse = p.source(i).isSparse()
	}
	if !sparse {
		p.Values = make([]float64, p.Rows*len(p.Names))
		return
	}
	p.Starts = make([]int64, p.Rows+1)
	for i := range p.Rows {
		p.Starts[i+1] = p.Starts[i] + int64(len(p.source(i).Values))
	}
	p.Values, p.At = make([]float64, p.Starts[p.Rows]), make([]int32, p.Starts[p.Rows])
}

// cells gives a row's text, each cell where the table keeps its value.
func (p *parser) cells(i int) ([]string, error) {
	cells, err := p.source(i).ordered(len(p.Names))
	if err != nil {
		return nil, err
	}
	if p.isSparse() {
		_, at := p.row(i)
		for j := range at {
			at[j] = int32(column(cells.At, j))
		}
	} else if cells.isSparse() {
		full := slices.Repeat([]string{"0"}, len(p.Names))
		for j, col := range cells.At {
			full[col] = cells.Values[j]
		}
		return full, nil
	}
	return cells.Values, nil
}

func (p *parser) tasks() int { return (p.Rows + rowsPerTask - 1) / rowsPerTask }

func (p *parser) rowsOf(task int) (lo, hi int) {
	return task * rowsPerTask, min((task+1)*rowsPerTask, p.Rows)
}

// readNumbers reads every cell as a number, which for most tables is all there is to do.
func (p *parser) readNumbers() ([]cell.Survey, error) {
	var lock sync.Mutex
	var parts [][]cell.Survey
	failures := make([]error, p.tasks())
	_ = parallel.Ranges(context.Background(), p.tasks(), 1, func() func(task, _ int) {
		surveys := make([]cell.Survey, len(p.Names))
		lock.Lock()
		defer lock.Unlock()
		parts = append(parts, surveys)
		return func(task, _ int) { failures[task] = p.surveyRows(task, surveys) }
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	total := make([]cell.Survey, len(p.Names))
	for _, part := range parts {
		for col := range part {
			for f, count := range part[col] {
				total[col][f] += count
			}
		}
	}
	return total, nil
}

func (p *parser) surveyRows(task int, surveys []cell.Survey) error {
	for i, hi := p.rowsOf(task); i < hi; i++ {
		cells, err := p.cells(i)
		if err != nil {
			return err
		}
		values, at := p.row(i)
		for j, text := range cells {
			var f cell.Form
			values[j], f = cell.ReadNumber(text)
			col := column(at, j)
			surveys[col][f]++
			if f.IsNumber() && cell.IsPercent(text) {
				p.percents[col].Store(true)
			}
		}
	}
	return nil
}

// spellings counts the different cells of a column.
func (p *parser) spellings(col int) map[string]int {
	counts := map[string]int{}
	for i := range p.Rows {
		if j, stored := p.locate(i, col); stored {
			cells, _ := p.cells(i) // the first reading checked the rows
			counts[cells[j]]++
		}
	}
	return counts
}

// reread settles ambiguous numbers, reports bad ones, and numbers the categories.
func (p *parser) reread() error {
	if !slices.Contains(p.again, true) {
		p.FirstCategory = make([]int32, len(p.Names)+1)
		return nil
	}
	found := make([][]sighting, p.tasks())
	err := parallel.Each(context.Background(), p.tasks(), func(task int) (err error) {
		found[task], err = p.rereadRows(task)
		return err
	})
	if err != nil {
		return err
	}
	positions := p.listCategories(found)
	return parallel.For(context.Background(), p.tasks(), 1, func(task, _ int) {
		for i, hi := p.rowsOf(task); i < hi; i++ {
			values, at := p.row(i)
			for j, value := range values {
				if p.nominal[column(at, j)] {
					values[j] = float64(positions[task][int(value)])
				}
			}
		}
	})
}

// rereadRows leaves in each nominal cell its index in found.
func (p *parser) rereadRows(task int) (found []sighting, err error) {
	indexes := map[category]int{}
	for i, hi := p.rowsOf(task); i < hi; i++ {
		cells, _ := p.cells(i) // the first reading checked the rows
		values, at := p.row(i)
		for j, text := range cells {
			switch col := column(at, j); {
			case p.nominal[col]:
				c := category{col, text}
				index, seen := indexes[c]
				if !seen {
					index, found = len(found), append(found, sighting{category: c})
					indexes[c] = index
				}
				values[j] = float64(index)
				found[index].count++
			case p.again[col]:
				values[j], err = p.number(col, text)
				if err != nil {
					return nil, &CellError{i, p.Names[col], text, err.Error()}
				}
			}
		}
	}
	return found, nil
}
