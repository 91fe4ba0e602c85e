package job

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// prepare reads the training rows.
func (r Runner) prepare(ctx context.Context, src Source, options pipeline.Options) (*pipeline.Dataset, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(src.Paths, IsModel) {
		for _, flag := range src.parsingFlags() {
			r.tell(unusedOption.with(flag).sayf("--%s has no effect on a model's rows", flag))
		}
		return r.modelData(ctx, src, options)
	}
	rows, err := r.examples(ctx, src, nil, trainingColumns(src, &options))
	if err != nil {
		return nil, err
	}
	return r.dataset(ctx, rows, options)
}

func (r Runner) dataset(ctx context.Context, rows *labelled, options pipeline.Options) (*pipeline.Dataset, error) {
	if shapeFor(options).exportsAs(options.Layout.Columns) {
		r.tellMappedAgain(rows, options.LabelMap)
	}
	options.Progress = r.Progress
	data, err := pipeline.Prepare(ctx, rows.examples, options)
	if err != nil {
		return nil, rows.locate(err)
	}
	r.tellIntake(data.Intake(), options)
	r.tellStrayLabels(data.Classes())
	r.tellSimilarLabels(data.Classes())
	return data, nil
}

func (r Runner) tellIntake(intake pipeline.Intake, options pipeline.Options) {
	r.tellLeftOut(intake.Skipped, intake.Dropped)
	switch {
	case intake.Deduped > 0:
		r.tell(droppedRows.with("dedupe").sayf("%s dropped for repeating another with the same label", plural(intake.Deduped, "row")))
	case intake.Copies > 0 && len(options.Layout.Text) > 0:
		r.tell(copiedRows.sayf("%d of %d rows are copies of another's text; copies share a fold, and --dedupe drops them", intake.Copies, intake.Rows))
	}
}

// tellStrayLabels names the classes of one row, where such classes are the exception.
func (r Runner) tellStrayLabels(classes map[string]int) {
	const fewRows, mostSlips = 20, 3
	var stray []string
	rows := 0
	for label, size := range classes {
		rows += size
		if size == 1 {
			stray = append(stray, label)
		}
	}
	slices.Sort(stray)
	if len(stray) > 0 && len(stray) <= min(len(classes)/2, mostSlips) && rows >= fewRows {
		r.tell(rareLabel.sayf("only one row has the label %s; if that is a slip, --label-map can merge or drop it", quoteSome(stray)))
	}
}

// tellSimilarLabels names classes that differ only by a closing mark or by the width of their letters.
// They are not merged, since a model keeps its classes apart for life.
func (r Runner) tellSimilarLabels(classes map[string]int) {
	const shown = 5
	var pairs []Diagnostic
	seen := map[string]string{}
	for _, label := range slices.Sorted(maps.Keys(classes)) {
		key := strings.TrimRight(width.Fold.String(label), ".,;:。")
		if other, isSeen := seen[key]; isSeen {
			pairs = append(pairs, similarLabels.sayf("the labels %q and %q are two classes; if that is a slip, --label-map can merge them", other, label))
		}
		seen[key] = label
	}
	r.tell(pairs[:min(len(pairs), shown)]...)
}

func (r Runner) tellLeftOut(skipped, dropped int) {
	if skipped > 0 {
		r.tell(skippedRows.sayf("%s skipped for want of a label or a text", plural(skipped, "row")))
	}
	if dropped > 0 {
		r.tell(droppedRows.with("label-map").sayf("%s dropped by the label map", plural(dropped, "row")))
	}
}

// tellThreshold warns of a model that will answer nothing.
func (r Runner) tellThreshold(m *pipeline.Model) {
	switch {
	case m.Threshold() <= 1:
	case m.SeveralLabels():
		r.tell(alwaysUnsure.sayf("no probability reached that precision on the held-out rows, so only corrections get labels; ask for a lower one, or label more rows"))
	default:
		r.tell(alwaysUnsure.sayf("no confidence reached that precision on the held-out rows, so every answer but a correction is unsure; ask for a lower one, or label more rows"))
	}
}

// Train fits a model.
func (r Runner) Train(ctx context.Context, src Source, options pipeline.Options) (*pipeline.Model, *pipeline.Training, error) {
	data, err := r.prepare(ctx, src, options)
	if err != nil {
		return nil, nil, err
	}
	model, training, err := data.Train(ctx)
	if err != nil {
		return nil, nil, err
	}
	r.tellAll(training.Notices)
	r.tellThreshold(model)
	return model, training, nil
}

// Tune chooses the settings. It also returns the columns that it read.
func (r Runner) Tune(ctx context.Context, src Source, options pipeline.Options) (*pipeline.Tuning, pipeline.Layout, error) {
	data, err := r.prepare(ctx, src, options)
	if err != nil {
		return nil, pipeline.Layout{}, err
	}
	tuning, err := data.Tune(ctx)
	if err != nil {
		return nil, pipeline.Layout{}, err
	}
	r.tellAll(tuning.Notices)
	return tuning, data.Options().Layout, nil
}

// CrossValidate scores the model that Train would make, by nested cross-validation.
func (r Runner) CrossValidate(ctx context.Context, src Source, options pipeline.Options) (*pipeline.Evaluation, error) {
	data, err := r.prepare(ctx, src, options)
	if err != nil {
		return nil, err
	}
	evaluation, err := data.CrossValidate(ctx)
	if err != nil {
		return nil, err
	}
	r.tellAll(evaluation.Notices)
	return evaluation, nil
}

// heldOut reads the test files of a study, of which there may be none.
func (r Runner) heldOut(ctx context.Context, test Source, options pipeline.Options, classes map[string]int) (*labelled, error) {
	if len(test.Paths) == 0 {
		return &labelled{}, nil
	}
	test.Columns = Columns{}
	t := shapeFor(options)
	t.classes, t.trained = slices.Collect(maps.Keys(classes)), true
	rows, err := r.examples(ctx, test, t.expected(), modelColumns(t))
	if err == nil && rows.isExport {
		r.tellMappedAgain(rows, options.LabelMap)
	}
	return rows, err
}

// Compare scores every kind of model on the test files or, without any, by cross-validation.
func (r Runner) Compare(ctx context.Context, src Source, test []string, options pipeline.Options) (*study.Comparison, error) {
	data, err := r.prepare(ctx, src, options)
	if err != nil {
		return nil, err
	}
	rows, err := r.heldOut(ctx, src.With(test...), data.Options(), data.Classes())
	if err != nil {
		return nil, err
	}
	if rows.numbers != nil && IsModel(src.Paths[0]) { // whose label map the test rows go through
		m, err := pipeline.Load(src.Paths[0])
		if err == nil {
			err = r.undoLabelMap(m, rows)
		}
		if err != nil {
			return nil, err
		}
	}
	comparison, err := study.Compare(ctx, data, rows.examples)
	if err != nil {
		return nil, rows.locate(err)
	}
	r.tellAll(comparison.Notices)
	return comparison, nil
}
