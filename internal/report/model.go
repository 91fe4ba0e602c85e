package report

import (
	"fmt"
	"slices"

	"example.com/kith/pipeline"
)

const uncalibratedNote = "Confidence is the bare vote share: it was not calibrated."

func trainingReport(t *pipeline.Training) *document {
	d := &document{
		Title: "Training", Notices: t.Notices,
		Lead: fmt.Sprintf("Trained on %s in %s: %s", counted(t.Rows, "row"), counted(len(t.Classes), "class"), t.Settings),
	}
	d.leftOut(t.Skipped, t.Dropped)
	d.countNotice("Rows that are copies of another", t.Copies)
	d.countNotice("Copies dropped", t.Deduped)
	d.noteIf(!t.Calibrated, uncalibratedNote)
	d.add(classSizes(t.Classes, t.Rows, nil))
	if t.Tuning != nil {
		d.tunedScore(t.Tuning)
		d.add(pageOnly(curveSection(t.Tuning)), pageOnly(candidatesSection(t.Tuning)))
	}
	return d
}

func pageOnly(s section) section {
	s.pageOnly = true
	return s
}

func classSizes(sizes map[string]int, rows int, telling map[string][]string) section {
	t := newTable(column{"class", names}, column{"rows", numbers}, column{"share", bars}).folded(rowsShown)
	if telling != nil {
		t.Columns = append(t.Columns, column{"telling terms", prose})
	}
	for _, class := range largestFirst(sizes) {
		row := []cell{labelCell(class), countCell(sizes[class]), shareCell(ratio(sizes[class], rows)), text(list(telling[class]))}
		t.row(row[:len(t.Columns)]...)
	}
	return section{Title: "Classes", Table: t}
}

func modelReport(m pipeline.Info) *document {
	d := &document{Title: "Model", Lead: m.Settings.String()}
	d.figure("rows", count(m.Rows), "")
	d.figure("classes", count(len(m.Classes)), "")
	d.figure("terms", count(m.Terms), "")
	if m.Postings > 0 {
		d.figure("postings", count(m.Postings), "")
	}
	d.figure("size", fileSize(m.Bytes), fmt.Sprintf("file format %d", m.Format))
	d.noteIf(m.Calibrated, "Confidence is calibrated on held-out rows.")
	d.noteIf(!m.Calibrated, uncalibratedNote)
	d.noteIf(m.MinConfidence > 0, "It answers unsure below a confidence of %s.", percent(m.MinConfidence))
	d.noteIf(m.Precision > 0, "It answers unsure as often as a precision of %s needs.", percent(m.Precision))
	d.noteIf(m.Reduced != "", "Reduced by %s, so its vocabulary and weights are frozen.", m.Reduced)
	d.noteIf(m.Prototypes > 0, "Prototypes among its rows: %s.", count(m.Prototypes))
	d.noteIf(m.Changes != pipeline.ChangeCounts{}, "Since training: %s added, %s removed, %s relabelled.",
		counted(m.Changes.Added, "row"), count(m.Changes.Removed), count(m.Changes.Relabelled))
	d.add(inputSection(m), classSizes(m.Classes, m.Rows, m.TellingTerms))
	return d
}

// inputSection gives what the settings' short description leaves out.
func inputSection(m pipeline.Info) section {
	t := newTable(column{Kind: names}, column{Kind: prose})
	for _, fact := range [][2]string{
		{"text", someLabels(m.Layout.Text)},
		{"features", someLabels(m.Features)},
		{"label", m.Layout.Label},
		{"id", m.Layout.ID},
		{"label map", m.LabelMap},
		{"language", m.Settings.Lang},
		{"tokenizer", m.Settings.Tokenizer},
		{"stop words", someLabels(m.Settings.StopWords)},
		{"metric", string(m.Settings.Metric)},
	} {
		if fact[1] != "" {
			t.row(text(fact[0]), text(fact[1]))
		}
	}
	return section{Title: "Input", Table: t}
}

func updateReport(a pipeline.Applied) *document {
	d := &document{Title: "Update", Lead: fmt.Sprintf("The model now has %s.", counted(a.Rows, "row"))}
	d.figure("added", count(a.Added), rowRange(a.AddedRows))
	d.figure("removed", count(a.Removed), "")
	d.figure("relabelled", count(a.Relabelled), "")
	d.noteIf(a.Present > 0, "Already in the model: %s.", counted(a.Present, "row"))
	d.noteIf(a.Condensed > 0, "Left out, since the model labels them rightly as it is: %s.", counted(a.Condensed, "row"))
	d.leftOut(a.Skipped, a.Dropped)
	d.noteIf(len(a.NewClasses) > 0, "New classes: %s.", someLabels(a.NewClasses))
	return d
}

func rowRange(rows []int) string {
	switch len(rows) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("row %d", rows[0])
	}
	return fmt.Sprintf("rows %d to %d", slices.Min(rows), slices.Max(rows))
}
