package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/kith/pipeline/metrics"
)

// Evaluation is how well a model labelled rows whose labels are known. A row
// that got no label counts as a miss.
type Evaluation struct {
	metrics.Report
	MacroF1Interval metrics.Interval `json:"macro_f1_interval"` // 95%, by distinct text
	Statuses        map[Status]int   `json:"statuses"`
	Skipped         int              `json:"skipped"` // rows without a label
	Dropped         int              `json:"dropped"` // by the label map

	// MissingLabels are in the test rows but not in the model.
	MissingLabels []string `json:"missing_labels,omitempty"`
	// SeenRows have a text that was in training. Unseen is the report without them.
	SeenRows int             `json:"seen_rows"`
	Unseen   *metrics.Report `json:"unseen,omitempty"`

	Calibrated       bool                    `json:"calibrated"`
	CalibrationError float64                 `json:"calibration_error"`
	Reliability      []metrics.Bin           `json:"reliability"`
	Coverage         []metrics.CoveragePoint `json:"coverage"`
	Mistakes         []Mistake               `json:"mistakes"` // the most confident

	// Under cross-validation, each fold is tuned on its own, and these are the first fold's.
	Settings Settings `json:"settings"`
	Tuning   *Tuning  `json:"tuning,omitempty"`
	Folds    int      `json:"folds,omitempty"`

	Plane    *Plane   `json:"-"`
	Outcomes Outcomes `json:"-"`
	Notices  []string `json:"notices,omitempty"`
}

// Outcomes is an evaluation row by row, for paired comparisons.
type Outcomes struct {
	Labels           []string
	Truth, Predicted []int32       // indexes into Labels; a prediction may be metrics.None
	Groups           []int32       // the same for copies
	Took             time.Duration // to classify the rows
}

// Mistake is a wrong answer, with its nearest evidence.
type Mistake struct {
	Row   int    `json:"row"`
	ID    string `json:"id,omitempty"`
	Text  string `json:"text"`
	Label string `json:"label"`
	Result
}

const (
	mistakesShown   = 10
	neighboursShown = 3
)

// Evaluate scores the model on labelled examples, whose labels go through the
// model's label map. It fails if the model knows none of their labels.
func (m *Model) Evaluate(ctx context.Context, examples []Example) (*Evaluation, error) {
	s := m.state
	a, err := admit(examples, s.Labels, s.Classes, true)
	if err != nil {
		return nil, err
	}
	if err := a.needRows(); err != nil {
		return nil, err
	}
	tested := make([]Example, len(a.kept))
	for i, at := range a.kept {
		tested[i] = examples[at]
		tested[i].Row = examples[at].number(int(at))
	}
	card := &scorecard{Outcomes: Outcomes{Labels: a.classes}}
	truth := pick(a.labels, a.kept)
	if int(slices.Min(truth)) >= len(s.Classes) {
		return nil, fmt.Errorf("none of the labels %s is one of the model's, %s; is it the right column? If so, train with a label map",
			listSome(a.classes[len(s.Classes):]), listSome(s.Classes))
	}
	if err := card.test(ctx, m, tested, truth); err != nil {
		return nil, a.locate(err)
	}
	seen, err := m.findCopies(ctx, tested, card)
	if err != nil {
		return nil, err
	}
	e := card.evaluation(m, a.intake)
	e.MissingLabels, e.Plane = a.classes[len(s.Classes):], m.Plane(ctx)
	e.leaveOut(seen)
	return e, ctx.Err()
}

func listSome(labels []string) string {
	const shown = 6
	if len(labels) > shown {
		return fmt.Sprintf("%q and %d more", labels[:shown], len(labels)-shown)
	}
	return fmt.Sprintf("%q", labels)
}

// findCopies groups the tested rows by text, and marks those whose text was in training.
func (m *Model) findCopies(ctx context.Context, tested []Example, card *scorecard) (seen []bool, err error) {
	if !m.HasText() {
		return nil, nil
	}
	rows := &m.state.Rows
	testKeys, testErr := keysOf(ctx, len(tested), func(i int) (string, string) { return tested[i].Text, "" }, nil)
	trainKeys, trainErr := keysOf(ctx, rows.len(), func(i int) (string, string) { return rows.Texts.view(i), "" }, nil)
	if err := cmp.Or(testErr, trainErr); err != nil {
		return nil, err
	}
	groupOf := make(map[uint64]int32, len(tested))
	for _, key := range slices.Backward(testKeys) {
		groupOf[key.content] = key.index
	}
	seen = make([]bool, len(tested))
	for _, key := range trainKeys {
		if group, ok := groupOf[key.content]; ok && !isBlank(tested[group].Text) {
			seen[group] = true
		}
	}
	card.Groups = make([]int32, len(tested))
	for i, key := range testKeys {
		card.Groups[i] = groupOf[key.content]
		seen[i] = seen[card.Groups[i]]
	}
	return seen, nil
}

// leaveOut adds the report without the rows seen in training, if there are both kinds.
func (e *Evaluation) leaveOut(seen []bool) {
	var unseen []int32
	for i, wasSeen := range seen {
		if wasSeen {
			e.SeenRows++
		} else {
			unseen = append(unseen, int32(i))
		}
	}
	if o := e.Outcomes; e.SeenRows > 0 && len(unseen) > 0 {
		e.Unseen = new(metrics.NewReport(o.Labels, pick(o.Truth, unseen), pick(o.Predicted, unseen)))
	}
}
