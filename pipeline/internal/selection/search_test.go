package selection

import (
	"fmt"
	"reflect"
	"testing"

	"example.com/kith/knn"
	"example.com/kith/pipeline/internal/classifier"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/dataset/datasettest"
	"example.com/kith/pipeline/internal/settings"
)

func TestARecipeThatTrailsIsDismissedEarly(t *testing.T) {
	examples := datasettest.Topics(11, 5200, 2)
	for i := range examples { // only the order of two words gives the label, and only pairs see it
		examples[i].Text = examples[i].Text[:4] + []string{" dog bites ", " bites dog "}[i%2] + fmt.Sprint(i)
		examples[i].Label = fmt.Sprint(i % 2)
	}
	trainer, err := Prepare(t.Context(), examples, Options{})
	if err != nil {
		t.Fatal(err)
	}
	tuner := trainer.Tuner(nil, 0)
	tuner.numberCases()
	try := func(candidates ...settings.Settings) *search {
		s := &search{Tuner: tuner, grid: &classifier.Grid{Rules: []knn.Rule{{Vote: knn.Uniform}}, Ks: []int{1, 3}, Balances: []float64{0}}}
		if err := s.tryAll(t.Context(), candidates); err != nil {
			t.Fatal(err)
		}
		return s
	}
	words, pairs := settings.Settings{Recipe: "words"}, settings.Settings{Recipe: "pairs"}
	first, second := try(pairs, words), try(words, pairs)
	if len(first.dismissed) != 1 || first.dismissed[0].Recipe != "words" || !reflect.DeepEqual(first.dismissed, second.dismissed) {
		t.Errorf("dismissed after pairs: %v; after words: %v", first.dismissed, second.dismissed)
	}
	if !reflect.DeepEqual(first.best.sweep.predicted, second.best.sweep.predicted) {
		t.Errorf("pairs scores %v when it comes first, and %v when second", first.best.Score, second.best.Score)
	}
}

func TestHopelessValuesOfKAreDroppedAfterTheFirstFolds(t *testing.T) {
	var examples []dataset.Example
	for i := range 3000 { // a row's own ten share its label; further rows, which all weigh alike, are chance
		examples = append(examples, dataset.Example{Text: fmt.Sprintf("common group%d row%d", i/10, i), Label: fmt.Sprint(i / 10 % 2)})
	}
	for largest, options := range map[int]Options{0: {}, 256: {Search: Exhaustive}, 200: {Ks: []int{3, 200}}} {
		options.Vote = knn.Uniform
		trainer, err := Prepare(t.Context(), examples, options)
		if err != nil {
			t.Fatal(err)
		}
		tuning, err := trainer.Tune(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		first := tuning.Trials[0].K
		if tuning.Best.Score < 0.99 || largest == 0 && first > 64 || largest != 0 && first != largest {
			t.Errorf("%+v: the curve starts at k = %d, and the best scores %v", options, first, tuning.Best.Score)
		}
	}
}
