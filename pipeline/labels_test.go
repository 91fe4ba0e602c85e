package pipeline

import (
	"errors"
	"slices"
	"testing"
)

func labelled(labels ...string) []Example {
	examples := make([]Example, len(labels))
	for i, label := range labels {
		examples[i] = Example{Text: "text", Label: label}
	}
	return examples
}

func TestLabelsBecomeClasses(t *testing.T) {
	for _, c := range []struct {
		rules   labelRules
		labels  []string
		classes []string
		numbers []int32
	}{
		{labelRules{}, []string{"Pos", "pos ", "pos", "pos", "NEG", " "}, []string{"NEG", "pos"}, []int32{1, 1, 1, 1, 0, noLabel}},
		{labelRules{}, []string{"10", "1.0", "1", "1", "1.1", "1.10", "2"}, []string{"1", "1.1", "1.10", "2", "10"}, []int32{4, 0, 0, 0, 1, 2, 3}},
		{labelRules{}, []string{"NA", "NaN", "#N/A"}, []string{"NA"}, []int32{0, noLabel, noLabel}},
		{labelRules{Exact: true}, []string{"a", "A", "1", "1.0"}, []string{"1", "1.0", "A", "a"}, []int32{3, 2, 0, 1}},
		{labelRules{Map: "1-2=neg,3=,4-5=pos"}, []string{"1.0", "2", "3.0", "4.5", "Pos"}, []string{"neg", "pos"}, []int32{0, 0, droppedLabel, 1, 1}},
		{labelRules{Map: "-2--1=low, Iris-Setosa = a ,0=1,1=0"}, []string{"-1", "iris-setosa", "0", "1"}, []string{"0", "1", "a", "low"}, []int32{3, 2, 1, 0}},
	} {
		got := must(c.rules.resolve(labelled(c.labels...), nil))
		if !slices.Equal(got.classes, c.classes) || !slices.Equal(got.labels, c.numbers) {
			t.Errorf("%q under %+v: %q %v, want %q %v", c.labels, c.rules, got.classes, got.labels, c.classes, c.numbers)
		}
	}
}

func TestAnUnmappedLabelNamesItsRow(t *testing.T) {
	_, err := Train(t.Context(), labelled("1", "5", "6"), Options{LabelMap: "1-2=neg,4-5=pos"})
	if fault, ok := errors.AsType[*RowError](err); !ok || fault.Index != 2 {
		t.Errorf("got %v", err)
	}
	wantError(t, err, `"6" is not in the label map`)
	_, err = Train(t.Context(), labelled("3"), Options{LabelMap: "1-3=neg,3-5=pos"})
	wantError(t, err, `both "neg" and "pos"`)
}

func FuzzLabelMap(f *testing.F) {
	f.Add("1-2=neg,3=,4-5=pos", "4.0")
	f.Fuzz(func(t *testing.T, spec, label string) {
		got, err := labelRules{Map: spec}.resolve(labelled(label), nil)
		if err == nil && got.labels[0] >= 0 && isBlank(got.classes[got.labels[0]]) {
			t.Errorf("a class without a name")
		}
	})
}
