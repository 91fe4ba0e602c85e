package report

import (
	"fmt"

	"example.com/kith/pipeline"
)

const uncalibratedNote = "Confidence is a rough guess: no held-out rows went into it."

const severalLabelsNote = "A row may have several labels, or none, so the shares need not add up to 100%%."

func trainingReport(t *pipeline.Training) *document {
	classes := "in " + counted(len(t.Classes), "class")
	if t.SeveralLabels {
		classes = "with " + counted(len(t.Classes), "label")
	}
	d := &document{Title: "Training", Lead: fmt.Sprintf("Trained on %s %s.", counted(t.Rows, "row"), classes), Notices: t.Notices}
	d.introduce(t.Settings)
	d.noteIf(t.SeveralLabels, severalLabelsNote)
	d.noteIf(!t.Calibrated, uncalibratedNote)
	d.add(classSizes(t.Classes, t.Rows, nil))
	if t.Tuning != nil {
		d.tunedScore(t.Tuning)
		d.add(pageOnly(curveSection(t.Tuning)), pageOnly(candidatesSection(t.Tuning)))
	}
	d.promise(t.Promise, "held-out", t.SeveralLabels)
	return d
}

// promise sets the precision that was asked for beside what the rows gave.
func (d *document) promise(p *pipeline.Promise, rows string, severalLabels bool) {
	switch {
	case p == nil:
	case severalLabels && p.Threshold > 1:
		d.figure("precision asked", percent(p.Asked), "no threshold reaches it, so no label is given")
	case severalLabels:
		d.figure("precision asked", percent(p.Asked), fmt.Sprintf("by giving the labels with a probability of %.3f or more", p.Threshold))
		d.figure("precision reached", percent(p.Precision), fmt.Sprintf("with a recall of %s on the %s rows", percent(p.Coverage), rows))
	case p.Threshold > 1:
		d.figure("precision asked", percent(p.Asked), "no threshold reaches it, so every answer is unsure")
	default:
		d.figure("precision asked", percent(p.Asked), fmt.Sprintf("by a confidence of %.3f or more", p.Threshold))
		d.figure("precision reached", percent(p.Precision), fmt.Sprintf("with a coverage of %s of the %s rows", percent(p.Coverage), rows))
	}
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
	t.stretchBars()
	return section{Title: "Classes", Table: t}
}

func modelReport(m pipeline.Info) *document {
	d := &document{Title: "Model"}
	d.introduce(m.Settings)
	d.figure("rows", count(m.Rows), "")
	d.figure("classes", count(len(m.Classes)), "")
	d.figure("terms", count(m.Terms), "")
	if m.Postings > 0 {
		d.figure("postings", count(m.Postings), "")
	}
	d.figure("size", fileSize(m.Bytes), fmt.Sprintf("file format %d", m.Format))
	if e := m.Encoder; e != nil {
		d.noteIf(true, "It holds the encoder %s at revision %s, which reads up to %d tokens of a text.", ShortEncoder(e.Name), e.Revision, e.MaxTokens)
	}
	d.noteIf(m.Dimensions > 0, "Its embeddings have %s.", counted(m.Dimensions, "dimension"))
	d.noteIf(m.Calibrated, "Confidence is calibrated on held-out rows.")
	d.noteIf(!m.Calibrated, uncalibratedNote)
	d.noteIf(m.MinConfidence > 0, "It answers unsure below a confidence of %s.", percent(m.MinConfidence))
	d.noteIf(m.SeveralLabels, severalLabelsNote)
	d.noteIf(m.Precision > 0 && m.SeveralLabels, "It gives only the labels that are likely enough for a precision of %s.", percent(m.Precision))
	d.noteIf(m.Precision > 0 && !m.SeveralLabels, "It answers unsure as often as a precision of %s needs.", percent(m.Precision))
	d.noteIf(m.Reduced != "", "Reduced by %s, so its vocabulary and weights are frozen.", m.Reduced)
	d.noteIf(m.Prototypes > 0, "Prototypes among its rows: %s.", count(m.Prototypes))
	d.noteIf(m.Changes != pipeline.ChangeCounts{}, "Since training: %s added, %s removed, %s relabelled.",
		counted(m.Changes.Added, "row"), count(m.Changes.Removed), count(m.Changes.Relabelled))
	d.noteIf(m.Changes.Replaced > 0, "Replaced since training: %s.", counted(m.Changes.Replaced, "row"))
	d.noteIf(m.Corrections > 0, "Corrections, each of which decides its own input: %s.", count(m.Corrections))
	d.noteIf(m.TuningDue, "A quarter of the rows have changed since it was tuned; kith update --retune tunes it again.")
	d.add(inputSection(m), classSizes(m.Classes, m.Rows, m.TellingTerms))
	return d
}

// inputSection gives what the settings' short description leaves out.
func inputSection(m pipeline.Info) section {
	t := newTable(column{Kind: names}, column{Kind: prose})
	for _, fact := range [][2]string{
		{"text", someLabels(m.Layout.Text)},
		{"features", someLabels(m.Features)},
		{"vectors", m.Layout.Vectors},
		{"label", m.Layout.Label},
		{"id", m.Layout.ID},
		{"group", m.Layout.Group},
		{"label map", m.LabelMap},
		{"labels", m.Layout.Labels},
		{"label separator", m.Layout.LabelSeparator},
		{"blank", m.Layout.Blank},
		{"label from", m.Layout.LabelFrom},
		{"records", m.Layout.Records},
		{"sheet", m.Layout.Sheet},
		{"where", list(m.Layout.Where)},
		{"date order", m.Layout.DateOrder},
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
