package job

import (
	"fmt"
	"slices"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
)

// shape is what a model, or one about to be made, reads.
type shape struct {
	pipeline.Layout
	features []string
	hasText  bool
}

func shapeOf(m *pipeline.Model) shape { return shape{m.Layout(), m.Features(), m.HasText()} }

// expected lists the names that mark a row as a header.
func (t shape) expected() []string {
	const enough = 64
	if !t.HasHeader {
		return nil
	}
	return slices.Concat(t.Text, t.features[:min(len(t.features), enough)], []string{t.Label})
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
		if order = slices.DeleteFunc(slices.Clone(order), func(name string) bool { return name == t.Label }); len(order) != len(s.columns) {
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
	switch {
	case !t.hasText && len(b.text) > 0:
		return usagef("--text does not apply: the model reads only the columns %s", quoteSome(t.features))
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

// orderFeatures takes the given features in order, unless they have the model's own names.
func (b *binding) orderFeatures(t shape) error {
	if len(b.features) != len(t.features) {
		return usagef("--features names %s, but the model reads %d: %s", plural(len(b.features), "column"), len(t.features), quoteSome(t.features))
	}
	byName := make([]int, len(t.features))
	for i, name := range t.features {
		if byName[i] = b.named(name); !b.header || !slices.Contains(b.features, byName[i]) {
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
		// A sparse file leaves out an index that is 0 throughout.
		if b.features[i] = find(name); b.features[i] == none && (!b.isSparse() || !isWhole(name)) {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%s lacks the model's columns %s; name others in their place with --features. Its columns:\n%s",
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
	var missing []string
	for _, name := range t.Text {
		if col := find(name); col != none {
			b.text = append(b.text, col)
		} else {
			missing = append(missing, name)
		}
	}
	switch {
	case len(b.text) > 0 && len(missing) > 0:
		return fmt.Errorf("%s lacks %s of the model's text columns; choose with --text. Its columns:\n%s", b.name, quoteSome(missing), b.listAll())
	case len(b.text) > 1, len(b.text) == 1 && (b.header || !b.isOutranked(b.text[0])):
		return nil
	case len(b.columns) == 1:
		b.text, b.guessed = []int{0}, b.header
		return nil
	}
	b.text, b.guessed = nil, true
	return b.needText()
}

// isOutranked reports whether a column found by its place is no text, while another is.
func (b *binding) isOutranked(col int) bool {
	_, top := b.best(nil, b.textRank)
	return b.textRank(col) < plausible && top >= plausible
}

// matchLabel finds the label and the id of a labelled file.
func (b *binding) matchLabel(t shape) (err error) {
	find := b.locator(t)
	if b.id == none {
		b.id = find(t.ID)
	}
	if b.label != none {
		return nil
	}
	if col := find(t.Label); col != none && !slices.Contains(b.taken(), col) {
		b.label = col
		return nil
	}
	b.guessed = b.guessed || b.withRole(corpora.LabelRole) == none
	b.label, err = b.guessLabel(b.taken())
	return err
}
