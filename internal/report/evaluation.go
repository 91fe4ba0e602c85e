package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/metrics"
)

// Up to this many classes are listed whole, in their own order.
const fewClasses = 40

func evaluationReport(e *pipeline.Evaluation) *document {
	d := &document{Title: "Evaluation", Lead: testedOn(e.Rows, e.Folds) + ".", Notices: e.Notices}
	d.introduce(e.Settings)
	d.figure("macro-F1", percent(e.Macro.F1), "95% interval "+interval(e.MacroF1Interval))
	if e.SeveralLabels {
		d.figure("micro-F1", percent(e.Micro.F1), "over all the labels of all the rows")
	}
	d.figure(accuracyName(e.SeveralLabels), percent(e.Accuracy), fmt.Sprintf("%s of %s", count(int(e.Accuracy*float64(e.Rows)+0.5)), counted(e.Rows, "row")))
	if e.Top3Accuracy != nil {
		d.figure("top-3 accuracy", percent(*e.Top3Accuracy), "the true class is among the three likeliest")
	}
	d.figure("answered", percent(ratio(e.Rows-e.Unpredicted, e.Rows)), abstentions(e.Statuses))
	if len(e.Coverage) > 0 {
		d.figure("calibration error", fmt.Sprintf("%.3f", e.CalibrationError), "confidence against accuracy")
	} else if e.SeveralLabels && len(e.Reliability) > 0 {
		d.figure("calibration error", fmt.Sprintf("%.3f", e.CalibrationError), "of the probabilities from 0.1 up")
	}
	d.promise(e.Promise, "test", e.SeveralLabels)
	if e.Foreign > 0 {
		d.figure("rightly declined", percent(ratio(e.ForeignDeclined, e.Foreign)),
			fmt.Sprintf("%s of %s whose label the model lacks", count(e.ForeignDeclined), counted(e.Foreign, "row")))
	}
	d.caveats(e)
	d.add(classSection(e.Report))
	d.add(detailSections(e)...)
	return d
}

// detailSections go behind the scores.
func detailSections(e *pipeline.Evaluation) []section {
	regions, curve := regionsSection(titledRegions{"", e.Regions}), section{}
	if e.Tuning != nil {
		curve = pageOnly(curveSection(e.Tuning))
	}
	if e.Folds > 0 {
		regions.Title, curve.Title = regions.Title+", in the first fold", curve.Title+", in the first fold"
	}
	if e.SeveralLabels {
		return []section{atKSection(e.AtK), labelReliabilitySection(e.Reliability), curve, mistakesSection(e.Mistakes)}
	}
	return []section{matrixSection(e.Report), confusionsSection(e.Report), confidenceSection(e), regions, curve, mistakesSection(e.Mistakes)}
}

func atKSection(all []metrics.AtK) section {
	t := newTable(column{"at", numbers}, column{"precision", bars}, column{"recall", bars})
	for _, at := range all {
		t.row(countCell(at.K), shareCell(at.Precision), shareCell(at.Recall))
	}
	return section{Title: "Precision and recall of each row's likeliest labels", Table: t}
}

func testedOn(rows, folds int) string {
	if folds > 0 {
		return fmt.Sprintf("Cross-validated on %s, in %d folds", counted(rows, "row"), folds)
	}
	return "Tested on " + counted(rows, "row")
}

func abstentions(statuses map[pipeline.Status]int) string {
	var parts []string
	for _, status := range pipeline.Statuses() {
		if n := statuses[status]; n > 0 && status != pipeline.OK {
			parts = append(parts, count(n)+" "+string(status))
		}
	}
	return list(parts)
}

func (d *document) caveats(e *pipeline.Evaluation) {
	d.noteIf(e.Folds > 0 && e.Tuning != nil, "Each fold was tuned without its test rows. The settings shown are the first fold's.")
	d.noteIf(e.Unpredicted > 0, "Without an answer, and counted as misses: %s.", counted(e.Unpredicted, "row"))
	d.noteIf(len(e.MissingLabels) > 0, "Labels that the model lacks, and so always misses: %s.", someLabels(e.MissingLabels))
	if u := e.Unseen; u != nil {
		d.noteIf(true, "Seen in training: %s. Without them, macro-F1 is %s and %s %s, on %s.",
			counted(e.SeenRows, "text"), percent(u.Macro.F1), accuracyName(e.SeveralLabels), percent(u.Accuracy), counted(u.Rows, "row"))
	}
	d.noteIf(e.Unseen == nil && e.SeenRows > 0, "Every text was seen in training, so these scores say little about new texts.")
	d.noteIf(!e.Calibrated, uncalibratedNote)
}

func classSection(r metrics.Report) section {
	t := newTable(column{"class", names}, column{"precision", bars}, column{"recall", bars}, column{"F1", bars}, column{"support", numbers})
	s, classes := section{Title: "By class", Table: t}, r.Classes
	if len(classes) > fewClasses {
		s.Title, s.Plots, t.limit = fmt.Sprintf("The %s classes, worst first", count(len(classes))), []*plot{spreadPlot(classes)}, rowsShown
		classes = slices.SortedStableFunc(slices.Values(classes), func(a, b metrics.Class) int {
			return cmp.Or(cmp.Compare(a.F1, b.F1), b.Support-a.Support)
		})
	}
	row := func(name string, precision, recall, f1 float64, support int) []cell {
		return []cell{text(name), shareCell(precision), shareCell(recall), shareCell(f1), countCell(support)}
	}
	for _, c := range classes {
		t.row(row(label(c.Label), c.Precision, c.Recall, c.F1, c.Support)...)
	}
	average := func(name string, a metrics.Average) {
		t.Footer = append(t.Footer, row(name+" average", a.Precision, a.Recall, a.F1, support(r)))
	}
	if r.SeveralLabels {
		average("micro", r.Micro)
	}
	average("macro", r.Macro)
	average("weighted", r.Weighted)
	return s
}

// support counts the true labels, of which a row may have several.
func support(r metrics.Report) (labels int) {
	if !r.SeveralLabels {
		return r.Rows
	}
	for _, c := range r.Classes {
		labels += c.Support
	}
	return labels
}

// spreadPlot is a histogram of F1, for more classes than anyone would read.
func spreadPlot(classes []metrics.Class) *plot {
	const bins = 20
	counts := make([]int, bins)
	for _, c := range classes {
		counts[min(int(c.F1*bins), bins-1)]++
	}
	p := &plot{Size: strip, X: shareAxis("F1", 0, 1), Y: countAxis("classes", slices.Max(counts))}
	for i, n := range counts {
		low, high := ratio(i, bins), ratio(i+1, bins)
		p.box(point{low + 0.002, 0}, point{high - 0.002, float64(n)}, plain, fmt.Sprintf("F1 from %s to %s: %s", tickPercent(low), tickPercent(high), counted(n, "class")))
	}
	return p
}

func mistakesSection(mistakes []pipeline.Mistake) section {
	s := section{Title: "The most confident mistakes", Notes: []string{"Where the evidence is all against a label, the label itself may be wrong."}}
	for _, m := range mistakes {
		e := exhibit{Text: m.Text, Facts: []figure{
			{Name: "row", Value: rowName(m.Row, m.ID)},
			{Name: "labelled", Value: labelOrNone(m.Label)},
			{Name: "predicted", Value: labelOrNone(m.Predicted)},
			{Name: "confidence", Value: percent(m.Confidence)},
		}}
		e.Nearest = neighbourTable(m.Neighbours)
		if len(m.Terms) > 0 {
			e.Facts = append(e.Facts, figure{Name: "weighed most", Value: pullList(m.Terms)})
		}
		s.Exhibits = append(s.Exhibits, e)
	}
	return s
}

// rowName has no separators, since users type it into other commands.
func rowName(row int, id string) string {
	if id != "" {
		return fmt.Sprintf("%d (%s)", row, cutMiddle(label(id), 24))
	}
	return strconv.Itoa(row)
}
