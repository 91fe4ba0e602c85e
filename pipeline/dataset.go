package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/tune"
	"example.com/kith/textproc"
)

// Dataset is examples made ready for any number of fits: checked, put in an
// order that their content decides, and tokenized at most once.
type Dataset struct {
	options Options
	classes []string
	rows    rowSet
	copyOf  []int32 // each row's first copy, which may be itself
	groups  []int32 // the rows that must share a fold
	lastRow int     // the highest record number offered
	intake  Intake

	isSample bool // it stands for more rows than fit in memory

	corpus     *textproc.Corpus // nil without texts
	progressMu sync.Mutex
}

// Prepare checks the examples and the options. The Dataset keeps no reference
// to the examples, and serves calls made under ctx.
func Prepare(ctx context.Context, examples []Example, options Options) (*Dataset, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	a, err := admit(examples, labelRules{options.LabelMap, options.ExactLabels}, nil, false)
	if err != nil {
		return nil, err
	}
	return prepare(ctx, a, options)
}

func prepare(ctx context.Context, a *admitted, options Options) (*Dataset, error) {
	if err := a.needRows(); err != nil {
		return nil, err
	}
	table, err := a.table(options.Features, options.Nominal)
	if err != nil {
		return nil, err
	}
	keys, err := keysOf(ctx, len(a.kept), a.textAndLabel, table)
	if err != nil {
		return nil, err
	}
	options.Folds = cmp.Or(options.Folds, defaultFolds)
	options.Search = cmp.Or(options.Search, tune.Early)
	options.Score = cmp.Or(options.Score, metrics.MacroF1)
	d := &Dataset{options: options, intake: a.intake}
	order := d.arrange(sortKeys(keys), a)
	d.intake.Rows = len(order)
	d.rows = a.rowSet(order, table)
	for i := range a.examples {
		d.lastRow = max(d.lastRow, a.examples[i].number(i))
	}
	d.dropEmptyClasses(a.classes)
	d.groupCopies()
	if slices.ContainsFunc(a.kept, func(at int32) bool { return a.examples[at].Group != "" }) {
		d.joinGroups(func(row int) string { return a.example(int(order[row])).Group })
	}
	if d.rows.hasText() {
		texts := make([]string, len(order))
		for i := range texts {
			texts[i] = d.rows.Texts.view(i)
		}
		d.corpus = textproc.NewCorpus(ctx, texts, options.analysis())
	}
	return d, d.checkSettings()
}

// arrange gives the order of the admitted rows, less the copies that Dedupe drops.
func (d *Dataset) arrange(keys []rowKey, a *admitted) []int32 {
	order := make([]int32, 0, len(keys))
	d.copyOf = make([]int32, 0, len(keys))
	first := 0
	var labelsSeen []int32
	for i, key := range keys {
		if i == 0 || key.content != keys[i-1].content {
			first, labelsSeen = len(order), labelsSeen[:0]
		} else {
			d.intake.Copies++
		}
		if d.options.Dedupe {
			label := a.label(int(key.index))
			if slices.Contains(labelsSeen, label) {
				d.intake.Deduped++
				continue
			}
			labelsSeen = append(labelsSeen, label)
		}
		order = append(order, key.index)
		d.copyOf = append(d.copyOf, int32(first))
	}
	return order
}

// dropEmptyClasses forgets the classes all of whose rows were skipped.
func (d *Dataset) dropEmptyClasses(classes []string) {
	renumbered := make([]int32, len(classes))
	for class, size := range classSizes(d.rows.Labels, len(classes)) {
		if renumbered[class] = int32(len(d.classes)); size > 0 {
			d.classes = append(d.classes, classes[class])
		}
	}
	for i, label := range d.rows.Labels {
		d.rows.Labels[i] = renumbered[label]
	}
}

func (d *Dataset) groupCopies() {
	d.groups = slices.Clone(d.copyOf)
	// In a table of a few categories, equal rows are separate observations. Held
	// out together, they would hide from every fold what it is asked about.
	const repeatsOfACoarseTable = 4
	if distinct := d.intake.Rows + d.intake.Deduped - d.intake.Copies; !d.rows.hasText() && distinct*repeatsOfACoarseTable < d.rows.len() {
		d.groups = allRows(d.rows.len())
	}
}

// joinGroups also joins the rows that name the same group.
func (d *Dataset) joinGroups(nameOf func(row int) string) {
	root := func(row int32) int32 {
		for d.groups[row] != row {
			d.groups[row] = d.groups[d.groups[row]]
			row = d.groups[row]
		}
		return row
	}
	firstIn := map[string]int32{}
	for row := range int32(d.rows.len()) {
		name := nameOf(int(row))
		if name == "" {
			continue
		}
		if other, seen := firstIn[name]; seen {
			a, b := root(row), root(other)
			d.groups[max(a, b)] = min(a, b)
		} else {
			firstIn[name] = row
		}
	}
	for row := range d.groups {
		d.groups[row] = root(int32(row))
	}
}

// Intake accounts for the examples that Prepare was given.
func (d *Dataset) Intake() Intake { return d.intake }

// Classes gives the number of rows of each class.
func (d *Dataset) Classes() map[string]int { return sizesByName(d.rows.Labels, d.classes) }

func sizesByName(labels []int32, classes []string) map[string]int {
	sizes := map[string]int{}
	for class, size := range classSizes(labels, len(classes)) {
		sizes[classes[class]] = size
	}
	return sizes
}

// split deals the rows, or all for nil, into folds.
func (d *Dataset) split(rows []int32, maxHeld int) []tune.Fold {
	if rows == nil {
		rows = allRows(d.rows.len())
	}
	return tune.Folding{
		Rows: rows, Labels: d.rows.Labels, Groups: d.groups, Classes: len(d.classes),
		Folds: d.options.Folds, Seed: d.options.Seed, MaxHeld: maxHeld,
	}.Split()
}

func (d *Dataset) examples(rows []int32) []Example {
	examples := make([]Example, len(rows))
	for i, row := range rows {
		examples[i] = d.rows.example(int(row), d.classes)
	}
	return examples
}

// progress returns a function to call after each of total steps.
func (d *Dataset) progress(stage string, total int) func() {
	done := 0
	report := func(steps int) {
		if d.options.Progress != nil {
			d.progressMu.Lock()
			defer d.progressMu.Unlock()
			done += steps
			d.options.Progress(stage, done, total)
		}
	}
	report(0)
	return func() { report(1) }
}

// Options are those given to Prepare, with the defaults for folds, search and score.
func (d *Dataset) Options() Options { return d.options }

// Dataset prepares the model's own rows, under their numbers and classes, as for
// an audit. Of the options it replaces those that say how to read the rows.
func (m *Model) Dataset(ctx context.Context, options Options) (*Dataset, error) {
	s := m.state
	options.Features, options.Nominal, options.Layout = s.Features, s.nominal(), s.Layout
	options.Lang, options.Tokenizer, options.StopWords = s.Plan.Settings.Lang, s.Plan.Settings.Tokenizer, s.Plan.Settings.StopWords
	options.LabelMap, options.ExactLabels = "", true
	return Prepare(ctx, s.examples(), options)
}
