package dataset

// Where rows have several labels, a row's class is its set of them. So order, copies,
// folds and updates work as they do for one label, and only what learns or scores looks inside.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/kith/pipeline/metrics"
)

// setMark starts the name of a set, and each label in it after the first.
const setMark = "\x1f"

// IsSet reports whether a class is a set of labels.
func IsSet(class string) bool { return strings.HasPrefix(class, setMark) }

// SetOf names the class of these labels, in any order.
func SetOf(labels []string) string {
	return setMark + strings.Join(slices.Compact(slices.Sorted(slices.Values(labels))), setMark)
}

// LabelsIn gives the labels of a set, or else the one that a class is.
func LabelsIn(class string) []string {
	if !IsSet(class) {
		return []string{class}
	}
	if class == setMark {
		return []string{}
	}
	return strings.Split(class[len(setMark):], setMark)
}

// Decompose finds the labels of some classes. Those of sets are in order.
func Decompose(classes []string) metrics.Classes {
	if len(classes) == 0 || !IsSet(classes[0]) {
		return metrics.Classes{Labels: classes}
	}
	numbers, labels := map[string]int32{}, make([][]string, len(classes))
	for class, name := range classes {
		labels[class] = LabelsIn(name)
		for _, label := range labels[class] {
			numbers[label] = 0
		}
	}
	c := metrics.Classes{Labels: slices.SortedFunc(maps.Keys(numbers), CompareLabels), Sets: make([][]int32, len(classes))}
	for number, label := range c.Labels {
		numbers[label] = int32(number)
	}
	for class := range classes {
		for _, label := range labels[class] {
			c.Sets[class] = append(c.Sets[class], numbers[label])
		}
		slices.Sort(c.Sets[class])
	}
	return c
}

// Renamed is a class, or a set, with a label under another name.
func Renamed(class, old, name string) string {
	labels := LabelsIn(class)
	at := slices.Index(labels, old)
	switch {
	case at < 0:
		return class
	case !IsSet(class):
		return name
	}
	labels[at] = name
	return SetOf(labels)
}

// Numbering gives classes numbers as they come.
type Numbering struct {
	Names   []string
	numbers map[string]int32
}

// Number is a class's place in Names, to which it is added if need be.
func (n *Numbering) Number(class string) int32 {
	if n.numbers == nil {
		n.numbers = make(map[string]int32, len(n.Names))
		for number, name := range n.Names {
			n.numbers[name] = int32(number)
		}
	}
	number, isKnown := n.numbers[class]
	if !isKnown {
		number = int32(len(n.Names))
		n.numbers[class], n.Names = number, append(n.Names, class)
	}
	return number
}

// Resolve finds the classes of the examples. The known classes keep their numbers and spellings; new ones follow
// in order, under their commonest spelling. They are sets if the known ones are or, without any, if an example has one.
func (r LabelRules) Resolve(examples []Example, known []string) (Labelling, error) {
	if len(known) > 0 && IsSet(known[0]) {
		return r.resolveSets(examples, known)
	}
	for i := range examples {
		switch e := &examples[i]; {
		case len(known) == 0 && (e.Labels != nil || IsSet(e.Label)):
			return r.resolveSets(examples, known)
		case len(e.Labels) > 1 || IsSet(e.Label):
			return Labelling{}, &RowError{Index: i, Err: errors.New("it has several labels, and the model gives one")}
		}
	}
	return r.resolve(len(examples), func(i int) string {
		if len(examples[i].Labels) == 1 {
			return examples[i].Labels[0]
		}
		return examples[i].Label
	}, known)
}

// resolveSets reads each label as it would a row's only one. The label map drops labels, not rows.
func (r LabelRules) resolveSets(examples []Example, known []string) (Labelling, error) {
	var all []string
	ends := make([]int, len(examples))
	for i := range examples {
		if e := &examples[i]; e.Labels != nil {
			all = append(all, e.Labels...)
		} else {
			all = append(all, LabelsIn(e.Label)...)
		}
		ends[i] = len(all)
	}
	found, err := r.resolve(len(all), func(i int) string { return all[i] }, Decompose(known).Labels)
	if rowErr, ok := errors.AsType[*RowError](err); ok {
		rowErr.Index, _ = slices.BinarySearch(ends, rowErr.Index+1)
	}
	if err != nil {
		return Labelling{}, err
	}
	sets, start := make([]string, len(examples)), 0
	var labels []string
	for i, end := range ends {
		labels = labels[:0]
		for _, label := range found.Labels[start:end] {
			if label >= 0 {
				labels = append(labels, found.Classes[label])
			}
		}
		if slices.ContainsFunc(labels, func(label string) bool { return strings.Contains(label, setMark) }) {
			return Labelling{}, &RowError{Index: i, Err: fmt.Errorf("a label among %q holds a control character", labels)}
		}
		if examples[i].Labels != nil || !r.IsMissing(examples[i].Label) {
			sets[i] = SetOf(labels)
		}
		start = end
	}
	classes := Numbering{Names: slices.Clone(known)}
	for _, set := range slices.Compact(slices.SortedFunc(slices.Values(sets), cmp.Compare)) {
		if set != "" {
			classes.Number(set)
		}
	}
	out := Labelling{Classes: classes.Names, Labels: make([]int32, len(examples)), notices: found.notices}
	for i, set := range sets {
		out.Labels[i] = noLabel
		if set != "" {
			out.Labels[i] = classes.Number(set)
		}
	}
	return out, nil
}
