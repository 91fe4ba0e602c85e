package pipeline

import (
	"context"

	"example.com/kith/pipeline/tune"
)

// Opinion is what a model that never saw a training row makes of it.
type Opinion struct {
	Row            int     `json:"row"`
	ID             string  `json:"id,omitempty"`
	Text           string  `json:"text"`
	Label          string  `json:"label"`
	Suggested      string  `json:"suggested"`
	LabelShare     float64 `json:"label_share"`
	SuggestedShare float64 `json:"suggested_share"`

	Neighbours []Neighbour `json:"neighbours"` // the nearest few
}

// Disagreements gives the rows to which a model of this kind, fitted to the
// other folds, gives another label. The settings are tuned once, on all rows.
func (d *Dataset) Disagreements(ctx context.Context, kind Kind) ([]Opinion, error) {
	folds := d.split(nil, 0)
	if folds == nil {
		return nil, errTooFewRows
	}
	p, _, err := d.newTuner(ctx, nil, nil).plan(kind)
	if err != nil {
		return nil, err
	}
	var all []Opinion
	step := d.progress("judging rows", len(folds))
	for _, fold := range folds {
		opinions, err := d.disagreementsIn(ctx, p, fold)
		if err != nil {
			return nil, err
		}
		for _, opinion := range opinions {
			if opinion != nil {
				all = append(all, *opinion)
			}
		}
		step()
	}
	return all, nil
}

func (d *Dataset) disagreementsIn(ctx context.Context, p plan, fold tune.Fold) ([]*Opinion, error) {
	model, err := d.fit(ctx, p, fold.Train)
	if err != nil {
		return nil, err
	}
	held := d.examples(fold.Held)
	opinions := make([]*Opinion, len(held))
	return opinions, model.judgeAll(ctx, inputsOf(held), func(j *judge, first, i int, v *verdict) {
		e, label := &held[first+i], d.rows.Labels[fold.Held[first+i]]
		if v.status != OK || v.class == label {
			return
		}
		o := &Opinion{
			Row: e.Row, ID: e.ID, Text: describe(e.input(), d.options.Features), Label: e.Label,
			Suggested: d.classes[v.class], SuggestedShare: v.signs.Share,
			Neighbours: j.evidence(i, v, neighboursShown).Neighbours,
		}
		for _, share := range v.shares {
			if share.Class == label {
				o.LabelShare = share.Share
			}
		}
		opinions[first+i] = o
	})
}

// Conflicts gives each set of copies whose labels differ. Text shows the cells too.
func (d *Dataset) Conflicts() [][]Example {
	var conflicts [][]Example
	for first, end := 0, 0; first < d.rows.len(); first = end {
		differ := false
		for end = first; end < d.rows.len() && int(d.copyOf[end]) == first; end++ {
			differ = differ || d.rows.Labels[end] != d.rows.Labels[first]
		}
		if !differ {
			continue
		}
		copies := make([]Example, end-first)
		for i := range copies {
			e := d.rows.example(first+i, d.classes)
			copies[i] = Example{Row: e.Row, ID: e.ID, Label: e.Label, Text: describe(e.input(), d.options.Features)}
		}
		conflicts = append(conflicts, copies)
	}
	return conflicts
}
