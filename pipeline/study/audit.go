package study

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/kith/pipeline"
)

// Reason says why a row is suspect.
type Reason string

// The reasons.
const (
	Disagrees Reason = "disagrees" // a model that never saw the row gives another label
	Conflict  Reason = "conflict"  // a copy of the row has another label
)

// Suspect is a row whose label may be wrong.
type Suspect struct {
	pipeline.Opinion
	// Score, from 0 to 1, is the share of all other labels than the given one. Among many
	// classes that finds more wrong labels than the suggested label's lead does.
	Score     float64 `json:"score"`
	Reason    Reason  `json:"reason"`
	Conflicts []int   `json:"conflicts,omitempty"` // some copies with another label, by row
}

// Findings is the result of an audit.
type Findings struct {
	Rows     int           `json:"rows"`
	Model    pipeline.Kind `json:"model"` // the judge
	Suspects []Suspect     `json:"suspects"`
	Notices  []string      `json:"notices,omitempty"`
}

// Audit lists the rows whose labels are likely wrong, worst first. The judge is
// the blend, unless the options name another kind or the data is too large for it.
func Audit(ctx context.Context, data *pipeline.Dataset) (*Findings, error) {
	intake := data.Intake()
	f := &Findings{Rows: intake.Rows, Model: data.Options().Model, Suspects: []Suspect{}, Notices: slices.Clone(intake.Notices)}
	if f.Model == "" {
		f.Model = pipeline.Blend
		if err := data.CanFit(f.Model); err != nil {
			f.Model, f.Notices = pipeline.KNN, append(f.Notices, fmt.Sprintf("kNN judges the rows, not the blend: %v", err))
		}
	}
	opinions, err := data.Disagreements(ctx, f.Model)
	if err != nil {
		return nil, err
	}
	placeOf := make(map[int]int, len(opinions))
	for i, o := range opinions {
		placeOf[o.Row] = i
		f.Suspects = append(f.Suspects, Suspect{Opinion: o, Score: 1 - o.LabelShare, Reason: Disagrees})
	}
	for _, copies := range data.Conflicts() {
		f.addConflict(copies, placeOf)
	}
	slices.SortFunc(f.Suspects, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.SuggestedShare, a.SuggestedShare), a.Row-b.Row)
	})
	return f, nil
}

// addConflict marks the copies that are already suspect, and adds those that
// lack the label which most of the others have.
func (f *Findings) addConflict(copies []pipeline.Example, placeOf map[int]int) {
	const named = 5
	rowsOf, counts := map[string][]int{}, map[string]int{}
	for _, c := range copies {
		rowsOf[c.Label] = append(rowsOf[c.Label], c.Row)
		counts[c.Label]++
	}
	rivalOf := map[string]string{}
	for label := range rowsOf {
		counts[label] = 0
		rivalOf[label] = commonest(counts)
		counts[label] = len(rowsOf[label])
		slices.Sort(rowsOf[label])
	}
	for _, c := range copies {
		rival := rivalOf[c.Label]
		place, listed := placeOf[c.Row]
		if !listed && counts[c.Label] > counts[rival] {
			continue
		}
		if !listed {
			place = len(f.Suspects)
			f.Suspects = append(f.Suspects, Suspect{Opinion: pipeline.Opinion{
				Row: c.Row, ID: c.ID, Text: c.Text, Label: c.Label, Suggested: rival, Neighbours: []pipeline.Neighbour{},
			}})
		}
		f.Suspects[place].Reason, f.Suspects[place].Conflicts = Conflict, rowsOf[rival][:min(counts[rival], named)]
	}
}
