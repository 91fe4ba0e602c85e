// Package report shows the pipeline's results to people, as aligned text for a
// terminal or as one self-contained page with charts.
//
// Each kind of result is first written as a document of plain values, which
// either renderer can draw.
package report

import (
	"fmt"
	"slices"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// document is a report, apart from its looks. The renderers make every string
// in it safe to show. Exported fields are those that the page's template reads.
type document struct {
	Title    string
	Lead     string   // what was measured, in a line
	Settings string   // of the model, if there is one
	Origin   []figure // on pages only
	Figures  []figure
	Notes    []string
	Notices  []string // on pages only: a command prints them apart
	Sections []section
}

// figure is a headline number.
type figure struct{ Name, Value, Detail string }

// IsLong gives a figure, such as a list of labels, a line to itself.
func (f figure) IsLong() bool { return len(f.Value) > 12 }

type section struct {
	Title    string
	Notes    []string
	Command  string
	Plots    []*plot // on pages only
	Table    *table
	Exhibits []exhibit // on pages only
	pageOnly bool
}

// exhibit is one row of data with the evidence about it.
type exhibit struct {
	Text    string
	Facts   []figure
	Nearest *table
}

func (d *document) figure(name, value, detail string) {
	d.Figures = append(d.Figures, figure{name, value, detail})
}

func (d *document) noteIf(wanted bool, format string, values ...any) {
	if wanted {
		d.Notes = append(d.Notes, fmt.Sprintf(format, values...))
	}
}

// notice adds one that the document does not have yet.
func (d *document) notice(message string) {
	if !slices.Contains(d.Notices, message) {
		d.Notices = append(d.Notices, message)
	}
}

// add leaves out the sections that have nothing to show.
func (d *document) add(sections ...section) {
	for _, s := range sections {
		if s.Table != nil && len(s.Table.rows) == 0 {
			s.Table = nil
		}
		if s.Table != nil || s.Command != "" || len(s.Plots)+len(s.Exhibits) > 0 {
			d.Sections = append(d.Sections, s)
		}
	}
}

func compose(v any) (*document, error) {
	switch v := v.(type) {
	case *pipeline.Training:
		return trainingReport(v), nil
	case *pipeline.Tuning:
		return tuningReport(v), nil
	case *pipeline.Evaluation:
		return evaluationReport(v), nil
	case pipeline.Info:
		return modelReport(v), nil
	case pipeline.Applied:
		return updateReport(v), nil
	case Said:
		return answerReport(v), nil
	case *study.Comparison:
		return comparisonReport(v), nil
	case *study.Paired:
		return differenceReport(v), nil
	case *study.Findings:
		return auditReport(v), nil
	case *study.Summary:
		return summaryReport(v), nil
	case *study.Receipt:
		return receiptReport(v), nil
	case []*study.Receipt:
		return receiptsReport(v), nil
	}
	return nil, fmt.Errorf("there is no report for a %T", v)
}
