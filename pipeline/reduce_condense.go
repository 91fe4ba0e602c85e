package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kith/internal/modelfile"
	"example.com/kith/knn"
	"example.com/kith/knn/reduce"
	"example.com/kith/knn/vector"
	"example.com/kith/pipeline/tune"
	"example.com/kith/textproc"
)

// Condense reads the rows back once for the weights and once for ib2. It
// measures the result on the test examples or, if there are none, on held-out
// rows. Rows that were held out go through ib2 last. The unreduced model is
// never built, so its size and time are estimates. A *RowError is in test.
func (s *Stream) Condense(ctx context.Context, test []Example) (before, after Measure, err error) {
	if test != nil && s.options.NoTune {
		s.held = newSketch(0, 0)
	}
	c, err := s.newCondensing(ctx)
	if err != nil {
		return before, after, err
	}
	forTuning, forTesting := s.heldRows(test != nil)
	if test == nil {
		c.whole, err = c.newWholeSearch(forTesting, labelRules{Exact: true})
	} else {
		c.whole, err = c.newWholeSearch(test, s.labelRules())
	}
	if err != nil {
		return before, after, err
	}
	if err := c.condense(ctx, false); err != nil {
		return before, after, err
	}
	p, err := c.tune(ctx, forTuning)
	if err != nil {
		return before, after, err
	}
	if test == nil && len(forTesting) > 0 {
		before.Outcomes = c.whole.outcomes(c.design.Plan.Settings, c.sizes)
		if after.Outcomes, err = c.testHeld(ctx, p, forTesting); err != nil {
			return before, after, err
		}
	}
	if err := c.condense(ctx, true); err != nil {
		return before, after, err
	}
	if after.Model, err = c.model(p); err != nil {
		return before, after, err
	}
	if test != nil {
		e, err := after.Model.answeringAll().Evaluate(ctx, test)
		if err != nil {
			return before, after, err
		}
		before.Outcomes, after.Outcomes = c.whole.outcomes(c.design.Plan.Settings, c.sizes), e.Outcomes
	}
	after.Info = after.Model.Info()
	before.Info = c.wholeInfo(after)
	// Searching in chunks overstates the time, and so does scaling by the postings.
	scaled := float64(after.Outcomes.Took) * float64(before.Postings) / float64(max(after.Postings, 1))
	before.Outcomes.Took = min(before.Outcomes.Took, time.Duration(scaled))
	return before, after, nil
}

// heldRows parts the held-out rows, if both tuning and testing need some.
func (s *Stream) heldRows(hasTest bool) (forTuning, forTesting []Example) {
	for _, row := range s.held.sorted() {
		if !s.options.NoTune && (hasTest || row.rank>>32&1 == 0) {
			forTuning = append(forTuning, row.Example)
		} else {
			forTesting = append(forTesting, row.Example)
		}
	}
	return forTuning, forTesting
}

// condensing is a Stream's ib2 under way.
type condensing struct {
	*Stream
	design  *state // of the sample's model
	space   space
	classOf map[string]int32
	whole   *wholeSearch

	kept       reduce.Set
	examples   []Example // of kept
	keptWeight int
	sizes      []int // of the classes so far, before condensing
	postings   int   // likewise
}

func (s *Stream) newCondensing(ctx context.Context) (*condensing, error) {
	if err := s.rows.flush(); err != nil {
		return nil, err
	}
	design, err := s.design(ctx)
	if err != nil {
		return nil, err
	}
	s.sample = nil
	c := &condensing{Stream: s, design: design, space: design.Spaces[0], classOf: map[string]int32{}, sizes: make([]int, len(s.classes))}
	slices.SortFunc(s.classes, compareLabels)
	for class, name := range s.classes {
		c.classOf[name] = int32(class)
	}
	if c.space.Text != nil {
		c.space.Text, err = c.weigh(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.kept.Rows = &vector.Sparse{Width: c.space.width()}
	return c, nil
}

func (c *condensing) weigh(ctx context.Context) (*textproc.Vectorizer, error) {
	settings, done := c.design.Plan.Settings, 0
	tally := textproc.NewTally(settings.analysis(), settings.Recipe)
	_, err := c.chunks(ctx, false, func() int { return c.rows.runWeight }, func(examples []Example) error {
		c.progress("weighing", done)
		done += len(examples)
		texts := make([]string, len(examples))
		for i := range examples {
			texts[i] = examples[i].Text
		}
		return tally.Add(texts, c.labelsOf(examples))
	})
	if err != nil {
		return nil, err
	}
	selection, err := settings.selection()
	return tally.Vectorizer(weightings[settings.Weighting], selection), err
}

func (c *condensing) progress(stage string, done int) {
	if c.options.Progress != nil {
		c.options.Progress(stage, done, c.intake.Rows)
	}
}

func (c *condensing) labelsOf(examples []Example) []int32 {
	labels := make([]int32, len(examples))
	for i := range examples {
		labels[i] = c.classOf[examples[i].Label]
	}
	return labels
}

// vectors names a faulty row by its number, since it has no place in the caller's examples.
func (c *condensing) vectors(examples []Example) (*batch, error) {
	made, err := c.space.transform(inputsOf(examples), &vectorScratch{})
	if fault, ok := errors.AsType[*RowError](err); ok {
		return nil, fmt.Errorf("record %d: %w", examples[fault.Index].Row, fault.Err)
	}
	return made, err
}

// condense runs ib2 over the held-out rows or the others. Each chunk costs an
// index of the kept rows, so the chunks grow with those.
func (c *condensing) condense(ctx context.Context, held bool) error {
	deduped, err := c.chunks(ctx, held, func() int { return max(c.rows.runWeight, c.keptWeight/8) }, func(examples []Example) error {
		c.progress("reducing", c.rowsSeen())
		made, err := c.vectors(examples)
		if err != nil {
			return err
		}
		more := reduce.Set{Rows: &made.Vectors, Labels: c.labelsOf(examples)}
		if err := c.whole.meet(ctx, more); err != nil {
			return err
		}
		added, err := reduce.Extend(ctx, c.kept, more, c.whole.metric)
		for _, i := range added {
			c.kept.Rows.Append(more.Rows.Row(int(i)))
			c.kept.Labels, c.examples = append(c.kept.Labels, more.Labels[i]), append(c.examples, examples[i])
			c.keptWeight += (&spilled{Example: examples[i]}).weight()
		}
		for _, label := range more.Labels {
			c.sizes[label]++
		}
		c.postings += len(more.Rows.Cols)
		return err
	})
	c.intake.Deduped += deduped
	return err
}

func (c *condensing) rowsSeen() (rows int) {
	for _, size := range c.sizes {
		rows += size
	}
	return rows
}

// tune chooses the vote and fits the confidence, for the rows kept so far.
func (c *condensing) tune(ctx context.Context, held []Example) (plan, error) {
	d := &Dataset{options: c.options, classes: c.classes, rows: c.design.Rows}
	t := &tuner{ctx: ctx, data: d, tuned: map[string]*heldOut{}, quiet: true}
	if len(held) > 0 && len(c.examples) > 0 {
		made, err := c.vectors(held)
		if err != nil {
			return plan{}, err
		}
		d.rows.Labels = c.kept.Labels
		t.folds = []tune.Fold{{Train: allRows(len(c.examples)), Held: allRows(len(held))}}
		t.starts, t.truth, t.ready = []int{0}, c.labelsOf(held), &readyFold{c.kept, made}
	}
	p, _, err := t.planFor(c.options.withVectorsOf(c.design.Plan.Settings))
	return p, err
}

// readyFold is a fold whose vectors do not come from a Dataset.
type readyFold struct {
	train reduce.Set
	held  *batch
}

func (c *condensing) testHeld(ctx context.Context, p plan, held []Example) (Outcomes, error) {
	c.whole.batch = nil
	model, err := c.model(p)
	if err != nil {
		return Outcomes{}, err
	}
	card := scorecard{Outcomes: Outcomes{Labels: c.classes}}
	err = card.test(ctx, model.answeringAll(), held, c.labelsOf(held))
	return card.Outcomes, err
}

func (c *condensing) model(p plan) (*Model, error) {
	s := *c.design
	a := &admitted{labelling: labelling{classes: c.classes, labels: c.kept.Labels}, examples: c.examples, kept: allRows(len(c.examples))}
	table, err := a.table(s.Features, s.nominal())
	if err != nil {
		return nil, err
	}
	s.Plan, s.Classes, s.Labels, s.LastRow = p, c.classes, c.labelRules(), c.lastRow
	s.Rows, s.Spaces, s.Members = a.rowSet(a.kept, table), []space{c.space}, []member{{Index: knn.NewIndex(c.kept.Rows, c.whole.metric)}}
	s.Reduction = &reduction{Methods: string(reduce.IB2), Condensing: true}
	return newModel(&s)
}

// wholeInfo takes each dropped posting to cost what one in the later half of the kept rows does.
func (c *condensing) wholeInfo(after Measure) Info {
	half, earlier := *after.Model.state, allRows(after.Rows/2)
	index := knn.NewIndex(c.kept.Rows.Select(earlier), c.whole.metric)
	half.Rows, half.Members = half.Rows.subset(earlier), []member{{Index: index}}
	perPosting := float64(max(after.Bytes-modelfile.Size(&half), 0)) / float64(max(after.Postings-len(index.Rows.Cols), 1))
	info := Info{
		Settings: c.design.Plan.Settings, Rows: c.rowsSeen(), Postings: c.postings, Classes: map[string]int{},
		Bytes: after.Bytes + int64(perPosting*float64(c.postings-after.Postings)),
	}
	for class, size := range c.sizes {
		info.Classes[c.classes[class]] = size
	}
	return info
}
