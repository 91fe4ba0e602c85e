package condense

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kith/knn/reduce"
	"example.com/kith/knn/vector"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/evaluation"
	"example.com/kith/pipeline/internal/feature"
	"example.com/kith/pipeline/internal/model"
	"example.com/kith/pipeline/internal/parts"
	"example.com/kith/pipeline/internal/selection"
	"example.com/kith/pipeline/internal/tabular"
)

// IB2 reads a stream's rows back once for the weights and once to condense them.
// It measures the result on the test examples or, if there are none, on held-out
// rows. Rows that were held out go through ib2 last. The unreduced model is
// never built, so its size and time are estimates. A *dataset.RowError is in test.
func IB2(ctx context.Context, s *Stream, test []dataset.Example) (before, after Measure, err error) {
	if test != nil && s.options.NoTune {
		s.held = newSketch(0, 0)
	}
	c, err := newCondenser(ctx, s)
	if err != nil {
		return before, after, err
	}
	forTuning, forTesting := s.heldRows(test != nil)
	if test == nil {
		err = c.whole.start(c.transformer, forTesting, c.exactSchema())
	} else {
		err = c.whole.start(c.transformer, test, s.schema())
	}
	if err != nil {
		return before, after, err
	}
	if err := c.condense(ctx, false); err != nil {
		return before, after, err
	}
	plan, err := c.tune(ctx, forTuning)
	if err != nil {
		return before, after, err
	}
	if test == nil && len(forTesting) > 0 {
		before.Outcomes = c.whole.finish(c.sizes)
		if after.Outcomes, err = c.testHeld(ctx, plan, forTesting); err != nil {
			return before, after, err
		}
	}
	if err := c.condense(ctx, true); err != nil {
		return before, after, err
	}
	if after.Model, err = c.model(ctx, plan, len(c.examples)); err != nil {
		return before, after, err
	}
	if test != nil {
		before.Outcomes = c.whole.finish(c.sizes)
		if after.Outcomes, err = outcomesOn(ctx, after.Model, test); err != nil {
			return before, after, err
		}
	}
	after.Info = after.Model.Info()
	return before, after, c.estimate(ctx, &before, after)
}

// heldRows parts the held-out rows, if both tuning and testing need some.
func (s *Stream) heldRows(hasTest bool) (forTuning, forTesting []dataset.Example) {
	for _, row := range s.held.sorted() {
		if !s.options.NoTune && (hasTest || row.rank>>32&1 == 0) {
			forTuning = append(forTuning, row.Example)
		} else {
			forTesting = append(forTesting, row.Example)
		}
	}
	return forTuning, forTesting
}

// condenser is a Stream's ib2 under way.
type condenser struct {
	*Stream
	member      parts.Member // as tuned on the sample, without reduction
	shape       parts.Shape
	columns     tabular.Header
	transformer feature.Transformer
	numbering   dataset.Numbering // of the classes
	whole       wholeSearch

	kept       reduce.Set
	examples   []dataset.Example // of kept
	keptWeight int
	sizes      []int // of the classes so far, before condensing
	postings   int   // likewise
}

func newCondenser(ctx context.Context, s *Stream) (*condenser, error) {
	if err := s.rows.flush(); err != nil {
		return nil, err
	}
	sampled, err := s.trainOnSample(ctx)
	if err != nil {
		return nil, err
	}
	s.sample = nil
	c := &condenser{
		Stream: s, member: sampled.Design().Members[0], shape: sampled.Shape(), columns: sampled.Schema().Columns,
		transformer: sampled.State().Transformers[0], sizes: make([]int, len(s.classes)),
	}
	c.whole.knn = knnOf(c.member)
	slices.SortFunc(s.classes, dataset.CompareLabels)
	c.numbering.Names = s.classes
	if err := c.weigh(ctx); err != nil {
		return nil, err
	}
	c.kept.Rows = &vector.Sparse{Width: c.transformer.Width()}
	return c, nil
}

// weigh fits the transformer to all the rows that are not held out, if the sample does not serve.
func (c *condenser) weigh(ctx context.Context) (err error) {
	streamer, ok := c.member.Featurizer.(feature.Streamer)
	if !ok {
		return nil
	}
	c.transformer, err = streamer.FitStream(c.transformer, func(use func([]dataset.Input, []int32) error) error {
		done := 0
		_, err := c.chunks(ctx, false, func() int { return c.rows.runWeight }, func(examples []dataset.Example) error {
			c.progress("weighing", done)
			done += len(examples)
			return use(dataset.Inputs(examples), c.labelsOf(examples))
		})
		return err
	})
	return err
}

func (c *condenser) progress(stage string, done int) {
	if c.options.Progress != nil {
		c.options.Progress(stage, done, c.intake.Rows)
	}
}

// exactSchema reads rows that have been through Add, whose labels are names of classes.
func (c *condenser) exactSchema() dataset.Schema {
	return dataset.Schema{Labels: dataset.LabelRules{Exact: true}, Known: c.classes, Columns: c.columns}
}

func (c *condenser) labelsOf(examples []dataset.Example) []int32 {
	labels := make([]int32, len(examples))
	for i := range examples {
		labels[i] = c.numbering.Number(examples[i].Label)
	}
	return labels
}

// vectors names a bad row by its number, since it has no place in the caller's examples.
func (c *condenser) vectors(examples []dataset.Example) (*feature.Batch, error) {
	made := &feature.Batch{}
	err := c.transformer.Transform(dataset.Inputs(examples), made)
	if rowErr, ok := errors.AsType[*dataset.RowError](err); ok {
		return nil, fmt.Errorf("record %d: %w", examples[rowErr.Index].Row, rowErr.Err)
	}
	return made, err
}

// condense runs ib2 over the held-out rows or the others. Each chunk costs an
// index of the kept rows, so the chunks grow with those.
func (c *condenser) condense(ctx context.Context, held bool) error {
	deduped, err := c.chunks(ctx, held, func() int { return max(c.rows.runWeight, c.keptWeight/8) }, func(examples []dataset.Example) error {
		c.progress("reducing", c.rowsSeen())
		made, err := c.vectors(examples)
		if err != nil {
			return err
		}
		more := reduce.Set{Rows: &made.Vectors, Labels: c.labelsOf(examples)}
		if err := c.whole.search(ctx, more); err != nil {
			return err
		}
		added, err := reduce.Extend(ctx, c.kept, more, c.whole.knn.Metric)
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

func (c *condenser) rowsSeen() (rows int) {
	for _, size := range c.sizes {
		rows += size
	}
	return rows
}

// tune chooses the vote and fits the confidence, on one fold: the rows kept so far, and the held-out ones.
func (c *condenser) tune(ctx context.Context, held []dataset.Example) (model.Plan, error) {
	tuner := selection.Tuner{Options: selection.WithDefaults(c.options), Shape: c.shape, Rows: c.rowsSeen(), Classes: len(c.classes)}
	if len(held) > 0 && len(c.examples) > 0 {
		made, err := c.vectors(held)
		if err != nil {
			return model.Plan{}, err
		}
		v := selection.Vectors{X: feature.BatchOf(c.kept.Rows, c.transformer), Y: dataset.NewTargets(c.kept.Labels, len(c.classes)), Held: made}
		made.WordLengths = v.X.WordLengths
		tuner.Folds = []selection.Fold{{
			Train: v.Y, Truth: c.labelsOf(held),
			Vectors: func(context.Context, parts.Member) (selection.Vectors, error) { return v, nil },
		}}
	}
	plan, _, err := tuner.Plan(ctx, selection.WithVote(c.member.Settings, c.options.Settings))
	return plan, err
}

func (c *condenser) testHeld(ctx context.Context, plan model.Plan, held []dataset.Example) (evaluation.Outcomes, error) {
	m, err := c.model(ctx, plan, len(c.examples))
	if err != nil {
		return evaluation.Outcomes{}, err
	}
	card := evaluation.Scorecard{Outcomes: evaluation.Outcomes{Labels: c.classes}}
	err = card.Test(ctx, answeringAll(m), held, c.labelsOf(held))
	return card.Outcomes, err
}

// model is made of the first rows that are kept.
func (c *condenser) model(ctx context.Context, plan model.Plan, rows int) (m *model.Model, err error) {
	s := selection.NewState(c.options, plan)
	s.Rows, s.Classes, err = dataset.Pack(c.examples[:rows], c.exactSchema())
	if err != nil {
		return nil, err
	}
	s.Transformers, s.LastRow = []feature.Transformer{c.transformer}, c.lastRow
	s.Reduction = &model.Reduction{Methods: string(reduce.IB2), Condensing: true}
	vectors := c.kept.Rows
	if rows < vectors.Len() {
		vectors = vectors.Select(dataset.AllRows(rows))
	}
	return model.Refit(ctx, s, parts.Build(plan.Settings, c.shape).Members[0], vectors)
}

// estimate describes the unreduced model. It takes each dropped posting to cost
// what one in the later half of the kept rows does.
func (c *condenser) estimate(ctx context.Context, before *Measure, after Measure) error {
	halfModel, err := c.model(ctx, after.Model.State().Plan, after.Rows/2)
	if err != nil {
		return err
	}
	half := halfModel.Info()
	perPosting := float64(max(after.Bytes-half.Bytes, 0)) / float64(max(after.Postings-half.Postings, 1))
	before.Info = model.Info{
		Settings: c.member.Settings, Rows: c.rowsSeen(), Classes: dataset.Targets{Sizes: c.sizes}.SizesByName(c.classes),
		Postings: c.postings, Bytes: after.Bytes + int64(perPosting*float64(c.postings-after.Postings)),
	}
	// Searching in chunks overstates the time, and so does scaling by the postings.
	scaled := float64(after.Outcomes.Took) * float64(c.postings) / float64(max(after.Postings, 1))
	before.Outcomes.Took = min(before.Outcomes.Took, time.Duration(scaled))
	return nil
}
