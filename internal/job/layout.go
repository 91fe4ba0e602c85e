package job

import (
	"cmp"
	"slices"

	"example.com/kith/corpora"
	"example.com/kith/internal/cell"
	"example.com/kith/pipeline"
)

// shape is what a model, or one about to be made, reads.
type shape struct {
	pipeline.Layout
	features []string
	hasText  bool
	classes  []string
	labelMap string
	trained  bool // its classes and its kind of labels are settled
}

func shapeOf(m *pipeline.Model) shape {
	info := m.Info()
	t := shape{Layout: info.Layout, features: info.Features, hasText: m.HasText(), classes: m.Classes(), labelMap: info.LabelMap, trained: true}
	if info.SeveralLabels {
		t.Labels = AllLabels // also of a model that the library made
	}
	if info.Dimensions > 0 && info.Encoder == nil {
		t.Vectors = cmp.Or(t.Vectors, vectorColumn) // a model that the library made has no names
	}
	return t
}

func shapeFor(options pipeline.Options) shape {
	return shape{Layout: options.Layout, features: options.Features, hasText: len(options.Layout.Text) > 0, labelMap: options.LabelMap}
}

// separator is what the model joins several labels with.
func (t shape) separator() string { return t.Join([]string{"", ""}) }

// expected lists the names that mark a row as a header.
func (t shape) expected() []string {
	const enough = 64
	if !t.HasHeader {
		return nil
	}
	return slices.Concat(t.Text, t.features[:min(len(t.features), enough)], []string{t.Vectors, t.Label}, t.LabelColumns)
}

// locator returns a function that finds a training column in the sheet: by name
// or, without a header, by its place in the same layout, with or without the label.
func (s *sheet) locator(t shape) func(name string) int {
	if s.header {
		return func(name string) int {
			if name == "" {
				return none
			}
			return s.named(name)
		}
	}
	order := t.Columns
	if len(order) != len(s.columns) && !t.hasText {
		order = slices.DeleteFunc(slices.Clone(order), func(name string) bool { return name == t.Label || slices.Contains(t.LabelColumns, name) })
		if len(order) != len(s.columns) {
			order = t.features
		}
	}
	return func(name string) int {
		if len(order) != len(s.columns) {
			return none
		}
		return slices.Index(order, name)
	}
}

// matchInputs finds the columns that the model reads, unless they were given.
func (b *binding) matchInputs(t shape) error {
	if err := b.matchVectors(t); err != nil {
		return err
	}
	switch {
	case !t.hasText && len(b.text) > 0:
		return Usagef("text", "--text does not apply: the model reads no text")
	case len(b.features) > 0:
		if err := b.orderFeatures(t); err != nil {
			return err
		}
	default:
		if err := b.matchFeatures(t); err != nil {
			return err
		}
	}
	if !t.hasText || len(b.text) > 0 {
		return nil
	}
	return b.matchText(t)
}

func (b *binding) matchVectors(t shape) error {
	if t.Vectors == "" && b.vectors != none {
		return Usagef("vectors", "--vectors does not apply: the model was trained without it")
	}
	for _, name := range []string{t.Vectors, t.exported(vectorColumn)} {
		if b.vectors == none && t.Vectors != "" {
			b.vectors = b.locator(t)(name)
		}
	}
	if t.Vectors != "" && b.vectors == none {
		return missingColumn.with("vectors").in(b.file).sayf(
			"%s lacks the model's column of vectors, %q; name another with --vectors. Its columns:\n%s", b.name, t.Vectors, b.listAll())
	}
	return b.checkRoles()
}

// orderFeatures takes the given features in order, unless they have the model's own names.
func (b *binding) orderFeatures(t shape) error {
	if len(b.features) != len(t.features) {
		return Usagef("features", "--features names %s, but the model reads %d: %s", plural(len(b.features), "column"), len(t.features), quoteSome(t.features))
	}
	byName := make([]int, len(t.features))
	for i, name := range t.features {
		byName[i] = b.named(name)
		if !b.header || !slices.Contains(b.features, byName[i]) {
			return nil
		}
	}
	b.features = byName
	return nil
}

func (b *binding) matchFeatures(t shape) error {
	find := b.locator(t)
	var missing []string
	b.features = make([]int, len(t.features))
	for i, name := range t.features {
		b.features[i] = find(name)
		// A sparse file leaves out an index that is 0 throughout.
		if b.features[i] == none && (!b.sparse || !cell.IsDigits(name)) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return missingColumn.with("features").in(b.file).sayf(
			"%s lacks the model's columns %s; name others in their place with --features. Its columns:\n%s",
			b.name, quoteSome(missing), b.listAll())
	}
	return nil
}

func (b *binding) matchText(t shape) error {
	if col := b.withRole(corpora.TextRole); col != none {
		b.text = []int{col}
		return nil
	}
	find := b.locator(t)
	var found []int
	var missing []string
	for _, name := range t.Text {
		if col := find(name); col != none {
			found = append(found, col)
		} else {
			missing = append(missing, name)
		}
	}
	switch {
	case len(found) > 0 && len(missing) > 0:
		return missingColumn.with("text").in(b.file).sayf(
			"%s lacks %s of the model's text columns; choose with --text. Its columns:\n%s", b.name, quoteSome(missing), b.listAll())
	case len(found) > 1, len(found) == 1 && (b.header || !b.isMisplaced(found[0])):
		b.text = found
		return nil
	case len(b.columns) == 1:
		b.text = []int{0}
		b.guessed = b.header
		return nil
	}
	b.guessed = true
	return b.guessText()
}

// isMisplaced reports whether a column found by its place is no text, while another is.
func (b *binding) isMisplaced(col int) bool {
	texts := b.textCandidates()
	return len(texts) > 0 && !slices.Contains(texts, col)
}

// matchLabel finds the label and the id of a labelled file.
func (b *binding) matchLabel(t shape) error {
	find := b.locator(t)
	if b.id == none {
		b.id = find(t.ID)
	}
	if b.label != none {
		return nil
	}
	if err := b.matchIndicators(t); err != nil || b.label != none {
		return err
	}
	if col := find(t.Label); col != none && !slices.Contains(b.taken(), col) {
		b.label = col
		return nil
	}
	b.guessed = b.guessed || b.withRole(corpora.LabelRole) == none
	return b.guessLabel()
}
