package job

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
)

// saysTotal reports whether a record is headed like the sums under a spreadsheet's table.
func saysTotal(r *corpora.Record) bool {
	return len(r.Cells) > 1 && slices.ContainsFunc(r.Cells, func(cell string) bool {
		switch strings.ToLower(strings.Trim(cell, ": ")) {
		case "total", "totals", "grand total":
			return true
		}
		return false
	})
}

// dropTotals takes back the example of a file's last record, if that says
// "Total" and would be a class of its own.
func (c *collector) dropTotals() {
	n := len(c.examples) - 1
	if n < 1 || c.examples[n].Row != c.records || !saysTotal(c.last) ||
		slices.ContainsFunc(c.examples[:n], func(e pipeline.Example) bool { return e.Label == c.examples[n].Label }) {
		return
	}
	c.examples, c.lines = c.examples[:n], c.lines[:n]
	c.notices = append(c.notices, fmt.Sprintf("%s: line %d skipped as a row of totals", c.last.File, c.last.Line))
}
