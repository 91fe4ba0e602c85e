package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rivo/uniseg"

	"example.com/kith/pipeline/metrics"
)

const (
	terminalMatrix = 12 // the most classes whose matrix fits a terminal
	pageMatrix     = 20
)

// confusions are the cells off the diagonal, largest first.
func confusions(r metrics.Report) []metrics.Cell {
	wrong := slices.DeleteFunc(slices.Clone(r.Confusion), func(c metrics.Cell) bool { return c.True == c.Predicted })
	slices.SortStableFunc(wrong, func(a, b metrics.Cell) int { return b.Count - a.Count })
	return wrong
}

func classesByLabel(r metrics.Report) map[string]metrics.Class {
	classes := make(map[string]metrics.Class, len(r.Classes))
	for _, c := range r.Classes {
		classes[c.Label] = c
	}
	return classes
}

func confusionsSection(r metrics.Report) section {
	const listed = 10
	if len(r.Classes) <= terminalMatrix {
		return section{}
	}
	t := newTable(column{"true class", names}, column{"taken for", names}, column{"rows", numbers}, column{"of the class", bars})
	classes, wrong := classesByLabel(r), confusions(r)
	for _, c := range wrong[:min(len(wrong), listed)] {
		t.row(labelCell(c.True), labelCell(c.Predicted), countCell(c.Count), shareCell(ratio(c.Count, classes[c.True].Support)))
	}
	return section{Title: "The commonest confusions", Table: t}
}

// mostConfused picks classes pair by pair, so that those confused stand side by side.
func mostConfused(r metrics.Report) []metrics.Class {
	var picked []metrics.Class
	classes := classesByLabel(r)
	for _, c := range confusions(r) {
		for _, name := range []string{c.True, c.Predicted} {
			if class, left := classes[name]; left && len(picked) < pageMatrix {
				picked = append(picked, class)
				delete(classes, name)
			}
		}
	}
	return picked
}

func matrixSection(r metrics.Report) section {
	s := section{Title: "Confusion matrix", Notes: []string{"True classes go down, answers across."}, pageOnly: len(r.Classes) > terminalMatrix}
	classes := r.Classes
	if len(classes) > pageMatrix {
		classes = mostConfused(r)
		s.Title = fmt.Sprintf("Confusion matrix of the %d most confused classes", len(classes))
	}
	counts := map[[2]string]int{}
	for _, c := range r.Confusion {
		counts[[2]string{c.True, c.Predicted}] = c.Count
	}
	heads, sides := matrixNames(classes)
	s.Table = &table{Columns: []column{{Kind: names}}, Matrix: true}
	for _, head := range heads {
		s.Table.Columns = append(s.Table.Columns, column{head, heat})
	}
	hasOthers, hasUnanswered := len(classes) < len(r.Classes), r.Unpredicted > 0
	if hasOthers {
		s.Table.Columns = append(s.Table.Columns, column{"other", heat})
	}
	if hasUnanswered {
		s.Table.Columns = append(s.Table.Columns, column{"no answer", heat})
	}
	for i, truth := range classes {
		row, others := []cell{text(sides[i])}, truth.Support-truth.Unpredicted
		for j, answer := range classes {
			n, tint := counts[[2]string{truth.Label, answer.Label}], accent
			if i == j {
				tint = plain
			}
			row, others = append(row, matrixCell(truth, label(answer.Label), n, tint)), others-n
		}
		if hasOthers {
			row = append(row, matrixCell(truth, "other classes", others, muted))
		}
		if hasUnanswered {
			row = append(row, matrixCell(truth, "no answer", truth.Unpredicted, muted))
		}
		s.Table.row(row...)
	}
	return s
}

// matrixNames numbers the classes if their labels would not fit across the top.
func matrixNames(classes []metrics.Class) (heads, sides []string) {
	const room = 60
	across := 0
	for _, c := range classes {
		heads, across = append(heads, label(c.Label)), across+len(gutter)+uniseg.StringWidth(label(c.Label))
	}
	sides = slices.Clone(heads)
	if across > room {
		for i := range classes {
			heads[i] = fmt.Sprintf("%0*d", len(strconv.Itoa(len(classes))), i+1)
			sides[i] = heads[i] + " " + sides[i]
		}
	}
	return heads, sides
}

func matrixCell(truth metrics.Class, answer string, rows int, tint style) cell {
	if rows == 0 {
		return text("·")
	}
	share := ratio(rows, truth.Support)
	return cell{
		Text: count(rows), Share: share, Style: tint, Strong: tint == plain,
		Tip: fmt.Sprintf("%s → %s: %s, %s of the class", label(truth.Label), answer, counted(rows, "row"), percent(share)),
	}
}
