package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

func summaryReport(s *study.Summary) *document {
	d := &document{Title: "Summary", Lead: "Classified " + counted(s.Rows, "row") + "."}
	all := newTable(column{"label", names}, column{"rows", numbers}, column{"share", bars}).folded(rowsShown)
	for _, c := range s.Labels {
		row := []cell{text(outcome(c)), countCell(c.Count), shareCell(c.Share)}
		if c.Status != pipeline.OK {
			all.Footer = append(all.Footer, row)
			continue
		}
		all.row(row...)
	}
	if len(all.rows) == 0 {
		all.rows, all.Footer = all.Footer, nil
	}
	d.add(section{Title: "In all", Table: all})
	if len(s.Groups) > 0 {
		d.add(groupSection(s))
	}
	d.add(typicalSection("Typical texts", []study.Group{{Breakdown: s.Breakdown}}, ""))
	d.add(typicalSection("A typical text by "+cmp.Or(s.Period, s.By), s.Groups, cmp.Or(s.Period, s.By)))
	return d
}

func outcome(c study.Count) string {
	if c.Status != pipeline.OK {
		return "(" + string(c.Status) + ")"
	}
	return label(c.Label)
}

func groupName(g study.Group) string {
	if g.Name == "" {
		return "(blank)"
	}
	return label(g.Name)
}

// bands divide every group alike: the commonest labels, the others, and the abstentions.
type bands struct {
	keys   []key
	labels []string // those with a band of their own
}

func bandsOf(whole study.Breakdown) bands {
	var b bands
	others, abstentions := false, false
	for _, c := range whole.Labels {
		switch {
		case c.Status != pipeline.OK:
			abstentions = true
		case len(b.labels) < colours:
			b.keys, b.labels = append(b.keys, key{label(c.Label), colour(len(b.labels)), 1}), append(b.labels, c.Label)
		default:
			others = true
		}
	}
	if others {
		b.keys = append(b.keys, key{"(others)", muted, 1})
	}
	if abstentions {
		b.keys = append(b.keys, key{"(no answer)", faint, 1})
	}
	return b
}

// divide gives a cell for each band.
func (b bands) divide(g study.Group) []cell {
	counts := make([]int, len(b.keys))
	for _, c := range g.Labels {
		band := slices.Index(b.labels, c.Label)
		if c.Status != pipeline.OK {
			band = len(b.keys) - 1
		} else if band < 0 {
			band = len(b.labels)
		}
		counts[band] += c.Count
	}
	cells := make([]cell, len(counts))
	for band, n := range counts {
		share := ratio(n, g.Rows)
		cells[band] = cell{
			Text: fmt.Sprintf("%s (%s)", count(n), percent(share)), Share: share, Style: b.keys[band].Style,
			Tip: fmt.Sprintf("%s, %s: %s, %s", groupName(g), b.keys[band].Name, counted(n, "row"), percent(share)),
		}
	}
	return cells
}

func groupSection(s *study.Summary) section {
	const groupsShown = 50
	b := bandsOf(s.Breakdown)
	t := newTable(column{cmp.Or(s.Period, s.By), names}, column{"rows", numbers}, column{Kind: stacks}).folded(groupsShown)
	t.Legend = b.keys
	for _, k := range b.keys {
		t.Columns = append(t.Columns, column{cutMiddle(k.Name, 16), numbers})
	}
	for _, g := range s.Groups {
		cells := b.divide(g)
		t.row(append([]cell{text(groupName(g)), countCell(g.Rows), {Parts: cells}}, cells...)...)
	}
	if s.Period == "" {
		return section{Title: "By " + s.By, Table: t}
	}
	return section{Title: fmt.Sprintf("By %s of %s", s.Period, s.By), Table: t, Plots: timePlots(s, b)}
}

func timePlots(s *study.Summary, b bands) []*plot {
	const named, inset = 4, 0.08
	var periods []string
	most := 0
	for _, g := range s.Groups {
		periods, most = append(periods, groupName(g)), max(most, g.Rows)
	}
	x := listAxis(s.Period+"s with rows", periods, named)
	shares := &plot{Title: "Shares", X: x, Y: shareAxis("share", 0, 1)}
	counts := &plot{Title: "Counts", X: x, Y: countAxis("rows", most)}
	for i, g := range s.Groups {
		left, right, below, rows := float64(i)+inset, float64(i+1)-inset, 0.0, float64(g.Rows)
		for _, c := range b.divide(g) {
			if above := below + c.Share; c.Share > 0 {
				shares.box(point{left, below}, point{right, above}, c.Style, c.Tip)
				counts.box(point{left, below * rows}, point{right, above * rows}, c.Style, c.Tip)
				below = above
			}
		}
	}
	return []*plot{shares, counts}
}

// typicalSection gives all the typical texts of the whole, or one for each label of each group.
func typicalSection(title string, groups []study.Group, by string) section {
	t := newTable(column{by, names}, column{"label", names}, column{"text", prose}).folded(rowsShown)
	for _, g := range groups {
		group := text(groupName(g))
		for _, c := range g.Labels {
			name := text(outcome(c))
			for _, typical := range c.Typical {
				if by == "" {
					t.row(name, text(typical))
					name = cell{}
					continue
				}
				t.row(group, name, text(typical))
				group = cell{}
				break
			}
		}
	}
	if by == "" {
		t.Columns = t.Columns[1:]
	}
	return section{Title: title, Table: t}
}
