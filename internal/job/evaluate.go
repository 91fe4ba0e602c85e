package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// Evaluate scores a model on labelled rows.
func (r Runner) Evaluate(ctx context.Context, m *pipeline.Model, src Source) (*pipeline.Evaluation, error) {
	s, src, err := r.readFor(ctx, src, shapeOf(m))
	if err != nil {
		return nil, err
	}
	scored, err := r.score(ctx, m, s, src)
	if err != nil {
		return nil, err
	}
	return scored.Evaluation, nil
}

func (r Runner) score(ctx context.Context, m *pipeline.Model, s *sheet, src Source) (*study.Scored, error) {
	src.Group = ""
	rows, err := r.collect(s, src, func(b *binding) error {
		err := modelColumns(shapeOf(m))(b)
		if b.id == none { // the file's ids name its rows, even for a model without any
			b.id = b.named(idColumn)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := r.undoLabelMap(m, rows); err != nil {
		return nil, err
	}
	if r.Progress != nil {
		r.Progress("classifying", 0, 0)
	}
	scored, err := study.Score(ctx, m, rows.examples)
	if err != nil {
		return nil, rows.locate(err)
	}
	r.tellLeftOut(scored.Skipped, scored.Dropped)
	r.tellAll(scored.Notices)
	r.tellThreshold(m)
	return scored, nil
}

// EvaluateAgainst also compares the model with an old one. The rows are those that Evaluate reads.
func (r Runner) EvaluateAgainst(ctx context.Context, m, old *pipeline.Model, given Source) (*study.Paired, error) {
	s, src, err := r.readFor(ctx, given, shapeOf(m), shapeOf(old).expected()...)
	if err != nil {
		return nil, err
	}
	again := s.clone()
	told := map[Diagnostic]bool{}
	each := r
	each.Notice = func(d Diagnostic) {
		told[d] = true
		r.tell(d)
	}
	after, err := each.score(ctx, m, s, src)
	if err != nil {
		return nil, err
	}
	each.Notice = func(d Diagnostic) {
		if !told[d] {
			d.Message = "the old model: " + d.Message
			r.tell(d)
		}
	}
	if src.Labels == AllLabels { // whether a model gives several is its own affair
		src.Labels = ""
	}
	src.Labels = cmp.Or(given.Labels, old.Layout().Labels, src.Labels)
	src.Blank = cmp.Or(given.Blank, old.Layout().Blank, src.Blank)
	before, err := each.score(ctx, old, again, src)
	if err != nil {
		return nil, fmt.Errorf("the old model: %w", err)
	}
	paired, err := study.Diff(before, after)
	if err != nil {
		return nil, err
	}
	r.tellAll(paired.Against.Notices)
	return paired, nil
}

// RequireF1 reports a macro-F1 below the least that is wanted.
func RequireF1(e *pipeline.Evaluation, least float64) error {
	const rounding = 1e-9
	if e.Macro.F1 >= least-rounding {
		return nil
	}
	return lowScore.sayf("macro-F1 is %.6g, below --min-f1 %v", e.Macro.F1, least)
}

// WriteChanges writes the rows that two models answer differently.
func (r Runner) WriteChanges(out Output, changes []study.Change) error {
	columns := []corpora.Column{
		numberColumn(rowColumn), textColumn(idColumn), textColumn("text"), textColumn("label"), textColumn("old"), textColumn("new"), textColumn("change"),
	}
	hasIDs := slices.ContainsFunc(changes, func(c study.Change) bool { return c.ID != "" })
	if !hasIDs {
		columns = slices.Delete(columns, 1, 2)
	}
	return r.write(out, noInput(), columns, func(w *corpora.Writer) error {
		text := corpora.StringValue
		for _, c := range changes {
			values := []corpora.Value{
				corpora.NumberValue(float64(c.Row)), text(c.ID), text(c.Text), text(c.Label), textOrNull(c.Old), textOrNull(c.New), text(string(c.Kind)),
			}
			if !hasIDs {
				values = slices.Delete(values, 1, 2)
			}
			if err := w.Write(corpora.Record{}, values); err != nil {
				return err
			}
		}
		return nil
	})
}

func textOrNull(text string) corpora.Value {
	if text == "" {
		return corpora.Value{}
	}
	return corpora.StringValue(text)
}
