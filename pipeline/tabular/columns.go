package tabular

import "slices"

// Columns says how each feature's cells are read.
type Columns struct {
	Names        []string
	Dots, Commas []role // what the separator means in 1.234, and in 1,234
	// Column c has Categories[FirstCategory[c]:FirstCategory[c+1]]: none if it is
	// numeric. The first is always "0", which is what a sparse row leaves out.
	FirstCategory []int32
	Categories    []string
}

// IsNominal reports whether a feature holds categories rather than numbers.
func (c *Columns) IsNominal(col int) bool { return c.FirstCategory[col] < c.FirstCategory[col+1] }

// Nominal names the features that hold categories. A column with no value at all
// is not yet of either kind.
func (c *Columns) Nominal() (names []string) {
	for col, name := range c.Names {
		if all := c.categories(col); len(all) > 2 || len(all) > 0 && foldCategory(all[len(all)-1]) != "" {
			names = append(names, name)
		}
	}
	return names
}

func (c *Columns) categories(col int) []string {
	return c.Categories[c.FirstCategory[col]:c.FirstCategory[col+1]]
}

func (c *Columns) fitTogether() bool {
	n := len(c.Names)
	return len(c.Dots) == n && len(c.Commas) == n && areStarts(c.FirstCategory, n, len(c.Categories))
}

// areStarts reports whether starts cuts total items into n runs.
func areStarts(starts []int32, n, total int) bool {
	return len(starts) == n+1 && starts[0] == 0 && int(starts[n]) == total && slices.IsSorted(starts)
}

// number reads a cell of a numeric column.
func (c *Columns) number(col int, cell string) (value float64, problem string) {
	value, f := readNumber(cell)
	switch f {
	case dotEither:
		return settle(cell, value, c.Dots[col])
	case commaEither:
		return settle(cell, value, c.Commas[col])
	case tooLarge:
		return 0, "is infinite or too large (the limit is 3.4e38); leave the cell empty if the value is missing"
	case word:
		return 0, "is not a number, though the column is numeric; correct it, or leave the cell empty if the value is missing"
	}
	return value, ""
}
