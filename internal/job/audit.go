package job

import (
	"context"
	"slices"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// Audit finds the rows whose labels are likely wrong.
func (r Runner) Audit(ctx context.Context, src Source, options pipeline.Options) (*study.Findings, error) {
	data, err := r.prepare(ctx, src, options)
	if err != nil {
		return nil, err
	}
	findings, err := study.Audit(ctx, data)
	if err != nil {
		return nil, err
	}
	r.tellAll(findings.Notices)
	return findings, nil
}

// WriteSuspects writes a table that Update takes for relabelling, once its new_label column is filled in.
func (r Runner) WriteSuspects(out Output, suspects []study.Suspect) error {
	format, err := out.format(noInput())
	if err != nil {
		return err
	}
	form := resultForm{nested: format == corpora.JSONLines}
	columns := []corpora.Column{
		numberColumn(rowColumn), textColumn(idColumn), textColumn("label"), textColumn("suggested"), textColumn(newLabelColumn),
		numberColumn("score"), textColumn("reason"), textColumn("text"), form.evidenceColumn("neighbours"),
	}
	hasIDs := slices.ContainsFunc(suspects, func(s study.Suspect) bool { return s.ID != "" })
	if !hasIDs {
		columns = slices.Delete(columns, 1, 2)
	}
	return r.write(out, noInput(), columns, func(w *corpora.Writer) error {
		text := corpora.StringValue
		var texts jsonTexts
		for _, s := range suspects {
			values := []corpora.Value{
				corpora.NumberValue(float64(s.Row)), text(s.ID), text(s.Label), text(s.Suggested), text(""),
				rounded(s.Score), text(string(s.Reason)), text(s.Text), form.neighbours(s.Neighbours, &texts),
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
