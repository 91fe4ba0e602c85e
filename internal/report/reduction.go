package report

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kith/pipeline/study"
)

func measuredOn(r *study.Receipt) string {
	if r.HeldOut {
		return "measured on " + counted(r.TestRows, "held-out row")
	}
	return "measured on " + counted(r.TestRows, "test row")
}

func receiptReport(r *study.Receipt) *document {
	d := &document{Title: "Reduction", Lead: fmt.Sprintf("Reduced by %s, %s.", r.Method, measuredOn(r)), Notices: r.Notices}
	d.introduce(r.Settings)
	d.figure("rows kept", percent(ratio(r.RowsAfter, r.RowsBefore)), count(r.RowsAfter)+" of "+count(r.RowsBefore))
	d.figure("macro-F1", percent(r.F1After), points(r.F1After-r.F1Before)+" points")
	d.noteIf(len(r.LostClasses) > 0, "Classes left without a row: %s.", someLabels(r.LostClasses))

	t := newTable(column{Kind: names}, column{"before", numbers}, column{"after", numbers}, column{"of before", bars})
	t.row(text("rows"), countCell(r.RowsBefore), countCell(r.RowsAfter), shareCell(ratio(r.RowsAfter, r.RowsBefore)))
	t.row(text("postings"), countCell(r.PostingsBefore), countCell(r.PostingsAfter), shareCell(ratio(r.PostingsAfter, r.PostingsBefore)))
	t.row(text("model size"), text(fileSize(r.BytesBefore)), text(fileSize(r.BytesAfter)), shareCell(ratio(r.BytesAfter, r.BytesBefore)))
	t.row(text("query time"), text(duration(r.QueryMicrosBefore)), text(duration(r.QueryMicrosAfter)), shareCell(ratio(r.QueryMicrosAfter, r.QueryMicrosBefore)))
	t.row(text("macro-F1"), shareCell(r.F1Before), shareCell(r.F1After), shareCell(ratio(r.F1After, r.F1Before)))
	d.add(section{Title: "Before and after", Table: t}, classesLeft(r.Classes), regionsSection(titledRegions{"Before", r.RegionsBefore}, titledRegions{"After", r.RegionsAfter}))
	return d
}

func classesLeft(classes []study.ClassLeft) section {
	t := newTable(column{"class", names}, column{"before", numbers}, column{"after", numbers}, column{"kept", bars}).folded(rowsShown)
	s := section{Title: "What is left of each class", Table: t}
	if len(classes) > rowsShown {
		s.Title += ", least first"
		classes = slices.SortedStableFunc(slices.Values(classes), func(a, b study.ClassLeft) int {
			return cmp.Compare(ratio(a.After, a.Before), ratio(b.After, b.Before))
		})
	}
	for _, c := range classes {
		t.row(labelCell(c.Label), countCell(c.Before), countCell(c.After), shareCell(ratio(c.After, c.Before)))
	}
	return s
}

func receiptsReport(all []*study.Receipt) *document {
	d := &document{Title: "Reduction methods", Lead: "No method was run."}
	if len(all) == 0 {
		return d
	}
	first := all[0]
	d.Lead = fmt.Sprintf("%s on %s, %s.", counted(len(all), "method"), counted(first.RowsBefore, "row"), measuredOn(first))
	whole := &study.Receipt{
		Method: "unreduced", RowsAfter: first.RowsBefore, PostingsAfter: first.PostingsBefore,
		BytesAfter: first.BytesBefore, QueryMicrosAfter: first.QueryMicrosBefore, F1After: first.F1Before, RegionsAfter: first.RegionsBefore,
	}
	all = append([]*study.Receipt{whole}, all...)
	t := newTable(column{"method", names}, column{"rows", numbers}, column{"kept", bars}, column{"postings", numbers},
		column{"size", numbers}, column{"query", numbers}, column{"macro-F1", numbers}, column{"change", numbers})
	var panels []titledRegions
	for _, r := range all {
		t.row(strong(r == whole, text(r.Method), countCell(r.RowsAfter), shareCell(ratio(r.RowsAfter, whole.RowsAfter)), countCell(r.PostingsAfter),
			text(fileSize(r.BytesAfter)), text(duration(r.QueryMicrosAfter)), shareCell(r.F1After), text(points(r.F1After-whole.F1After)))...)
		d.noteIf(len(r.LostClasses) > 0, "Classes that %s leaves without a row: %s.", r.Method, someLabels(r.LostClasses))
		for _, notice := range r.Notices {
			d.notice(notice)
		}
		panels = append(panels, titledRegions{r.Method + ": " + counted(r.RowsAfter, "row"), r.RegionsAfter})
	}
	d.add(section{Title: "F1 against size", Table: t, Plots: []*plot{tradePlot(all)}}, regionsSection(panels...))
	return d
}

// tradePlot takes the unreduced model first.
func tradePlot(all []*study.Receipt) *plot {
	var sizes, scores []float64
	for _, r := range all {
		sizes, scores = append(sizes, float64(max(r.BytesAfter, 1))), append(scores, r.F1After)
	}
	p := &plot{
		Size: crowded,
		Y:    shareAxis("macro-F1", scores...),
		X:    logAxis("model size", slices.Min(sizes), slices.Max(sizes), func(v float64) string { return fileSize(int64(v)) }),
	}
	p.line(muted, point{p.X.low, scores[0]}, point{p.X.high, scores[0]})
	for i, r := range all {
		m := mark{Style: plain, Label: r.Method, Tip: fmt.Sprintf("%s: %s, %s, macro-F1 %s", r.Method, counted(r.RowsAfter, "row"), fileSize(r.BytesAfter), percent(r.F1After))}
		if i == 0 {
			m.Style, m.Shape = accent, diamond
		}
		p.mark(point{sizes[i], scores[i]}, m)
	}
	p.partLabels()
	return p
}
