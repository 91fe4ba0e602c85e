package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// layout is a table's columns with their widths. One of width 0 is not drawn in the row.
type layout struct {
	columns []column
	widths  []int
	// Prose that would be cut too short to read goes on lines of its own, under its row.
	proseBelow bool
}

func (s *screen) table(t *table) {
	var heads []cell
	for _, c := range t.Columns {
		heads = append(heads, text(c.Head))
	}
	l := fit(t.Columns, slices.Concat([][]cell{heads}, t.Shown(), t.Footer), s.width)
	for i, block := range l.blocks(s.width) {
		if i > 0 {
			s.line("")
		}
		s.block(t, block, heads)
	}
}

func (s *screen) block(t *table, l layout, heads []cell) {
	s.cells(l, heads)
	s.rows(l, t.Shown())
	if t.Hidden() > 0 {
		s.line(fmt.Sprintf("%s… and %s more (--json lists all)", gutter, count(t.Hidden())))
	}
	if len(t.Footer) > 0 {
		s.line("")
		s.rows(l, t.Footer)
	}
}

func fit(columns []column, rows [][]cell, width int) layout {
	const readable = 72
	wanted := make([]int, len(columns))
	for i, c := range columns {
		for _, row := range rows {
			if c.Kind != stacks {
				wanted[i] = max(wanted[i], min(uniseg.StringWidth(clean(row[i].Text)), longestText))
			}
		}
	}
	l := layout{columns: columns, widths: slices.Clone(wanted)}
	l.narrow(width)
	for i, c := range columns {
		if c.Kind == prose {
			l.proseBelow = l.proseBelow || l.widths[i] < min(wanted[i], readable)
			wanted[i] = 0
		}
	}
	if l.proseBelow {
		l.widths = wanted
		l.narrow(width)
	}
	return l
}

// narrow takes from the widest columns of words until the table fits. Numbers are never cut.
func (l *layout) narrow(width int) {
	const narrowest = 14
	total := 0
	for _, w := range l.widths {
		if w > 0 {
			total += len(gutter) + w
		}
	}
	for ; total > width; total-- {
		widest, most := -1, narrowest
		for i, c := range l.columns {
			if c.Kind.isWords() && l.widths[i] > most {
				widest, most = i, l.widths[i]
			}
		}
		if widest < 0 {
			return
		}
		l.widths[widest]--
	}
}

// blocks deals the columns of a table that is still too wide into several, each led by the first column.
func (l *layout) blocks(width int) []layout {
	var blocks []layout
	used := 0
	for i := 1; i < len(l.widths); i++ {
		if len(blocks) == 0 || l.widths[i] > 0 && used+len(gutter)+l.widths[i] > width {
			blocks = append(blocks, layout{columns: l.columns, widths: make([]int, len(l.widths))})
			blocks[len(blocks)-1].widths[0], used = l.widths[0], len(gutter)+l.widths[0]
		}
		if l.widths[i] > 0 {
			blocks[len(blocks)-1].widths[i], used = l.widths[i], used+len(gutter)+l.widths[i]
		}
	}
	blocks[len(blocks)-1].proseBelow = l.proseBelow
	return blocks
}

func (s *screen) rows(l layout, rows [][]cell) {
	for _, row := range rows {
		s.cells(l, row)
		for i, c := range row {
			if l.proseBelow && l.columns[i].Kind == prose && c.Text != "" {
				// Prose after other prose needs its name.
				if i > 0 && l.columns[i-1].Kind == prose {
					c.Text = l.columns[i].Head + ": " + c.Text
				}
				s.below(c.Text)
			}
		}
	}
}

// below gives a text about two lines.
func (s *screen) below(text string) {
	const indent = gutter + gutter + gutter
	width := s.width - len(indent)
	for _, line := range wrap(cut(clean(text), 2*width-width/5), width) {
		s.line(indent + cut(line, width))
	}
}

func (s *screen) cells(l layout, row []cell) {
	line := ""
	for i, c := range row {
		if l.widths[i] > 0 {
			line += gutter + s.cell(c, l.columns[i].Kind, l.widths[i])
		}
	}
	if strings.TrimSpace(line) != "" {
		s.line(line)
	}
}

func (s *screen) cell(c cell, kind columnKind, width int) string {
	shorten := cut
	if kind == names {
		shorten = cutMiddle
	}
	shown := shorten(clean(c.Text), width)
	padding := strings.Repeat(" ", max(width-uniseg.StringWidth(shown), 0))
	if c.Strong {
		shown = s.bold(shown)
	}
	if kind.isWords() {
		return shown + padding
	}
	return padding + shown
}
