package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/kith/knn"
	"example.com/kith/knn/reduce"
	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/tune"
)

// Trial is a set of settings and its cross-validated score.
type Trial struct {
	Settings
	Score float64 `json:"score"`
}

// Tuning is the account of a search over settings.
type Tuning struct {
	Best Trial `json:"best"`
	// Trials is the curve over k for the best of the other settings, from the
	// largest k to where the search stopped. Without a k, it is Candidates.
	Trials     []Trial `json:"trials"`
	Candidates []Trial `json:"candidates"` // the best with each recipe, weighting, cost and so on
	// Dismissed were behind the best so far after the first folds, and got no more.
	Dismissed []Settings    `json:"dismissed,omitempty"`
	Ks        []int         `json:"ks,omitempty"`
	SkippedKs int           `json:"skipped_ks"`
	Search    tune.Search   `json:"search"`
	ScoredBy  metrics.Score `json:"scored_by"`
	Folds     int           `json:"folds"` // those scored
	Rows      int           `json:"rows"`
	HeldOut   int           `json:"held_out"` // rows scored
	Sampled   bool          `json:"sampled"`  // HeldOut is only a sample of Rows
}

var errTooFewRows = errors.New("cross-validation needs at least two rows that are neither copies nor in one group")

// tuner cross-validates on some rows. Its cases are the held-out rows, fold
// after fold. Kinds of model that share a member share the work.
type tuner struct {
	ctx    context.Context
	data   *Dataset
	rows   int
	folds  []tune.Fold
	starts []int // each fold's first case
	truth  []int32
	steps  []reduce.Step // applied to each fold's training rows
	ready  *readyFold    // if set, the only fold

	quiet bool // reports no progress

	tuned  map[string]*heldOut // by the settings given
	reused time.Duration       // what taking members from there has saved
}

// heldOut is what one member, with the best of the settings tried, made of the cases.
type heldOut struct {
	Trial
	candidates []Trial
	dismissed  []Settings
	facts      []inputFacts
	took       time.Duration

	curve     []Trial // kNN
	predicted []int32
	found     [][]knn.Neighbour
	tallies   []*knn.Tally // by fold

	signal []float32 // a linear member: case × class
}

func (d *Dataset) newTuner(ctx context.Context, rows []int32, steps []reduce.Step) *tuner {
	t := &tuner{ctx: ctx, data: d, rows: len(rows), steps: steps, tuned: map[string]*heldOut{}}
	if rows == nil {
		t.rows = d.rows.len()
	}
	if !d.options.NoTune {
		t.folds = d.split(rows, t.maxHeld())
	}
	for _, fold := range t.folds {
		t.starts = append(t.starts, len(t.truth))
		t.truth = append(t.truth, pick(d.rows.Labels, fold.Held)...)
	}
	return t
}

// maxHeld bounds the cases: more would cost time and tell little more.
func (t *tuner) maxHeld() int {
	const (
		usual, manyRows, whenMany = 20_000, 200_000, 10_000
		scoresKept                = 1 << 24 // a linear member keeps one for each case and class
		whenReducing              = 2_000   // every fold scored is one more reduction
		whenSampled               = 4_000   // their neighbours would be most of a streamed run's memory
	)
	switch {
	case t.data.isSample:
		return whenSampled
	case t.steps != nil:
		return min(max(whenReducing, t.rows/t.data.options.Folds+t.rows/100), whenMany)
	case t.rows > manyRows:
		return min(whenMany, max(scoresKept/len(t.data.classes), 100))
	}
	return min(usual, max(scoresKept/len(t.data.classes), 100))
}

// plan tunes one kind of model. The Tuning is nil if there are no folds.
func (t *tuner) plan(kind Kind) (plan, *Tuning, error) {
	given := t.data.options.Settings
	given.Model = kind
	return t.planFor(given)
}

func (t *tuner) planFor(given Settings) (plan, *Tuning, error) {
	kind := given.Model
	if err := t.data.CanFit(kind); err != nil {
		return plan{}, nil, err
	}
	if t.folds == nil {
		settings := t.data.complete(given)
		return plan{Settings: settings, Mix: untunedMix(settings)}, nil, nil
	}
	members, settings, err := t.members(given)
	if err != nil {
		return plan{}, nil, err
	}
	p := plan{Settings: settings}
	signals := t.signals(kind, members)
	if kind != KNN {
		p.Mix, _ = t.fitMix(settings, members[0], signals)
	}
	score := t.calibrate(&p, members[0], signals)
	return p, t.account(Trial{p.Settings, score}, members), nil
}

// members tunes each classifier alone, and gives the settings of the whole.
func (t *tuner) members(given Settings) ([]*heldOut, Settings, error) {
	first := given
	if given.Model == Blend {
		first.Model = KNN
	}
	h, err := t.tuneMember(first)
	if err != nil {
		return nil, Settings{}, err
	}
	if given.Model != Blend {
		return []*heldOut{h}, h.Settings, nil
	}
	settings, defaults := h.Settings, t.data.complete(given)
	settings.Model, settings.Cost, settings.Alpha, settings.BlendRecipes = Blend, defaults.Cost, defaults.Alpha, defaults.BlendRecipes
	if !t.data.rows.hasText() { // no one cost or smoothing suits all tables
		svm, bayes := given, given
		svm.Model, bayes.Model = SVM, Bayes
		tunedSVM, svmErr := t.tuneMember(svm)
		tunedBayes, bayesErr := t.tuneMember(bayes)
		if err := cmp.Or(svmErr, bayesErr); err != nil {
			return nil, Settings{}, err
		}
		settings.Cost, settings.Alpha = tunedSVM.Cost, tunedBayes.Alpha
	}
	members := []*heldOut{h}
	for _, s := range settings.members()[1:] {
		if h, err = t.once(s, t.tryLinear); err != nil {
			return nil, Settings{}, err
		}
		members = append(members, h)
	}
	return members, settings, nil
}

func (t *tuner) tuneMember(given Settings) (*heldOut, error) {
	if given.Model == KNN {
		return t.once(given, t.tuneNeighbours)
	}
	return t.tuneLinear(given)
}

// once does the work for some settings only the first time that it is asked for.
func (t *tuner) once(s Settings, work func(Settings) (*heldOut, error)) (*heldOut, error) {
	key := s.String()
	if h := t.tuned[key]; h != nil {
		t.reused += h.took
		return h, nil
	}
	start := time.Now()
	h, err := work(s)
	if err == nil {
		h.took, t.tuned[key] = time.Since(start), h
	}
	return h, err
}

// score scores the first cases, as many as are predicted.
func (t *tuner) score(predicted []int32) float64 {
	return t.data.options.Score.Of(len(t.data.classes), t.truth, predicted)
}

func (t *tuner) account(best Trial, members []*heldOut) *Tuning {
	o := t.data.options
	tuning := &Tuning{
		Best: best, Trials: members[0].curve, Dismissed: members[0].dismissed, Search: o.Search, ScoredBy: o.Score,
		Folds: len(t.folds), Rows: t.rows, HeldOut: len(t.truth), Sampled: len(t.truth) < t.rows,
	}
	tuning.Candidates = slices.Clone(members[0].candidates)
	for _, m := range members[1:] {
		tuning.Candidates = append(tuning.Candidates, m.Trial)
	}
	if tuning.Trials == nil {
		tuning.Trials = slices.Clone(tuning.Candidates)
	} else {
		tuning.Ks = t.ks(o.Settings)
		tuning.SkippedKs = len(tuning.Ks) - len(tuning.Trials)
	}
	return tuning
}
