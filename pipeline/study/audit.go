package study

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/evaluation"
	"example.com/kith/pipeline/internal/model"
	"example.com/kith/pipeline/internal/selection"
)

// Reason says why a row is suspect.
type Reason string

// The reasons.
const (
	Disagrees Reason = "disagrees" // a model that never saw the row gives another label
	Conflict  Reason = "conflict"  // a copy of the row has another label
	Rare      Reason = "rare"      // only a row or two have its label
)

// Suspect is a row whose label may be wrong.
type Suspect struct {
	Row            int     `json:"row"`
	ID             string  `json:"id,omitempty"`
	Text           string  `json:"text"`
	Label          string  `json:"label"`
	Suggested      string  `json:"suggested"` // by a model that never saw the row
	LabelShare     float64 `json:"label_share"`
	SuggestedShare float64 `json:"suggested_share"`

	Neighbours []pipeline.Neighbour `json:"neighbours"` // the nearest few
	// Score, from 0 to 1, is the share of all other labels than the given one. Among many
	// classes that finds more wrong labels than the suggested label's lead does.
	Score     float64 `json:"score"`
	Reason    Reason  `json:"reason"`
	Conflicts []int   `json:"conflicts,omitempty"` // some copies with another label, by row
}

// Findings is the result of an audit.
type Findings struct {
	Rows     int           `json:"rows"`
	Model    pipeline.Kind `json:"model"` // the kind that scored the rows
	Suspects []Suspect     `json:"suspects"`
	Notices  []string      `json:"notices,omitempty"`

	SeveralLabels bool `json:"several_labels,omitempty"` // a row may have several

	Classes   []string `json:"-"` // the labels that the rows have
	Separator string   `json:"-"` // between a suspect's labels; empty unless rows have several
}

// Audit lists the rows whose labels are likely wrong, worst first. It goes by
// the blend, unless the options name another kind or the data is too large for it.
func Audit(ctx context.Context, data *pipeline.Dataset) (*Findings, error) {
	trainer := (*selection.Trainer)(data)
	f := &Findings{Rows: data.Intake().Rows, Model: data.Options().Model, SeveralLabels: trainer.Shape().SeveralLabels}
	if f.Model == "" {
		f.Model = pipeline.Blend
		if err := trainer.CheckSize(f.Model); err != nil {
			f.Model, f.Notices = pipeline.KNN, []string{fmt.Sprintf("kNN scores the rows, not the blend: %v", err)}
		}
	}
	f.Notices = append(trainer.Notices([]pipeline.Kind{f.Model}, "folds"), f.Notices...)
	var rare map[string]bool
	if !f.SeveralLabels { // most sets of labels are rare
		rare = rareClasses(data.Classes())
	}
	var err error
	if f.Suspects, err = disagreements(ctx, trainer, f.Model, rare); err != nil {
		return nil, err
	}
	f.markRare(data.Classes(), rare)
	placeOf := make(map[int]int, len(f.Suspects))
	for i, s := range f.Suspects {
		placeOf[s.Row] = i
	}
	for _, copies := range conflicts(trainer.Data(), rare) {
		f.addConflict(copies, placeOf)
	}
	if f.SeveralLabels {
		f.addMisspelt(trainer.Data(), placeOf)
	}
	layout := data.Options().Layout
	f.Classes = slices.SortedFunc(maps.Keys(data.Classes()), dataset.CompareLabels)
	if f.SeveralLabels {
		f.Separator = layout.Join([]string{"", ""})
	}
	for i := range f.Suspects {
		s := &f.Suspects[i]
		s.Label, s.Suggested = show(&layout, s.Label), show(&layout, s.Suggested)
	}
	slices.SortFunc(f.Suspects, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Reason, a.Reason), cmp.Compare(b.SuggestedShare, a.SuggestedShare), a.Row-b.Row)
	})
	return f, nil
}

// disagreements gives the rows to which a model of this kind, fitted to the other folds, gives
// another label. The settings are tuned once. No model sees a rare label, so none suggests it.
func disagreements(ctx context.Context, t *selection.Trainer, kind pipeline.Kind, rare map[string]bool) ([]Suspect, error) {
	data := t.Data()
	var common, others []int32
	for row, class := range data.Labels {
		if rare[data.Classes[class]] {
			others = append(others, int32(row))
		} else {
			common = append(common, int32(row))
		}
	}
	folds := t.Split(common, 0)
	if folds == nil {
		return nil, selection.ErrTooFewRows
	}
	folds[0].Held = append(folds[0].Held, others...)
	if err := t.CheckSize(kind); err != nil {
		return nil, err
	}
	plan, _, err := t.Tuner(common, t.FewHeld(kind, common)).Plan(ctx, t.Given(kind))
	if err != nil {
		return nil, err
	}
	all := []Suspect{}
	step := t.Progress("scoring rows", len(folds))
	for _, fold := range folds {
		m, err := t.Fit(ctx, plan, fold.Train)
		if err != nil {
			return nil, err
		}
		if all, err = appendDisagreements(ctx, all, m, data, fold.Held, rare); err != nil {
			return nil, err
		}
		step()
	}
	return all, nil
}

func appendDisagreements(ctx context.Context, all []Suspect, m *model.Model, data *dataset.Set, rows []int32, rare map[string]bool) ([]Suspect, error) {
	held := data.Examples(rows, data.Classes)
	suspects := make([]*Suspect, len(held))
	err := m.Predict(ctx, dataset.Inputs(held), func(i int, p *model.Prediction) {
		label := data.Labels[rows[i]]
		if p.Scorer != nil {
			suspects[i] = doubtLabels(p, &held[i], data, data.Parts.Sets[label])
			return
		}
		if !rare[held[i].Label] && (p.Status != pipeline.OK || p.Class == label) {
			return
		}
		s := newSuspect(&held[i], data)
		s.Reason, s.LabelShare, s.Neighbours = Disagrees, p.ShareOf(label), p.Evidence(evaluation.NeighboursShown).Neighbours
		if p.Status == pipeline.OK && !rare[data.Classes[p.Class]] {
			s.Suggested, s.SuggestedShare = data.Classes[p.Class], p.ShareOf(p.Class)
		}
		s.Score, suspects[i] = 1-s.LabelShare, &s
	})
	for _, s := range suspects {
		if s != nil && (s.Suggested != "" || rare[s.Label]) {
			all = append(all, *s)
		}
	}
	return all, err
}

// doubtLabels scores a row by the label that the model is surest is missing or wrong. It is nil
// unless that is likelier than not. The shares are those of the least likely decision of each set.
func doubtLabels(p *model.Prediction, e *dataset.Example, data *dataset.Set, given []int32) *Suspect {
	if p.Status != pipeline.OK {
		return nil
	}
	s := newSuspect(e, data)
	var suggested []string
	s.Reason, s.LabelShare, s.SuggestedShare = Disagrees, 1, p.Confidence
	for label, name := range data.Parts.Labels {
		isGiven := slices.Contains(given, int32(label))
		if isGiven || p.Scorer.Logits[label] > 0 {
			chance := p.Scorer.Probability(int32(label))
			if !isGiven {
				chance = 1 - chance
			}
			s.LabelShare = min(s.LabelShare, chance)
		}
		if slices.Contains(p.Labels, int32(label)) {
			suggested = append(suggested, name)
		}
	}
	s.Suggested, s.Score = dataset.SetOf(suggested), 1-s.LabelShare
	if s.Score <= 0.5 || s.Suggested == s.Label {
		return nil
	}
	s.Neighbours = p.Evidence(evaluation.NeighboursShown).Neighbours
	return &s
}

func newSuspect(e *dataset.Example, data *dataset.Set) Suspect {
	return Suspect{Row: e.Row, ID: e.ID, Text: dataset.Describe(dataset.InputOf(e), data.Features()), Label: e.Label, Neighbours: []pipeline.Neighbour{}}
}

// conflicts gives each set of copies whose labels differ, rare ones aside.
func conflicts(data *dataset.Set, rare map[string]bool) (sets [][]Suspect) {
	for lo, hi := range data.Copies() {
		if slices.Min(data.Labels[lo:hi]) == slices.Max(data.Labels[lo:hi]) {
			continue
		}
		var copies []Suspect
		for row := lo; row < hi; row++ {
			if e := data.Example(row, data.Classes); !rare[e.Label] {
				copies = append(copies, newSuspect(&e, data))
			}
		}
		if slices.ContainsFunc(copies, func(c Suspect) bool { return c.Label != copies[0].Label }) {
			sets = append(sets, copies)
		}
	}
	return sets
}

// addConflict marks the copies that are already suspect, and adds those that
// lack the label which most of the others have.
func (f *Findings) addConflict(copies []Suspect, placeOf map[int]int) {
	const named = 5
	rowsOf, counts := map[string][]int{}, map[string]int{}
	for _, c := range copies {
		rowsOf[c.Label] = append(rowsOf[c.Label], c.Row)
		counts[c.Label]++
	}
	otherOf := map[string]string{}
	for label := range rowsOf {
		counts[label] = 0
		otherOf[label] = commonest(counts)
		counts[label] = len(rowsOf[label])
		slices.Sort(rowsOf[label])
	}
	for _, c := range copies {
		other := otherOf[c.Label]
		place, listed := placeOf[c.Row]
		if !listed && counts[c.Label] > counts[other] {
			continue
		}
		if !listed {
			place, c.Suggested = len(f.Suspects), other
			f.Suspects, placeOf[c.Row] = append(f.Suspects, c), place
		}
		f.Suspects[place].Reason, f.Suspects[place].Conflicts = Conflict, rowsOf[other][:min(counts[other], named)]
	}
}
