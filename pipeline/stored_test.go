package pipeline

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/kith/knn/reduce"
)

var store = flag.Bool("store", false, "write testdata for a format version that is not released yet")

// answered is kept beside a stored model: what it said when it was written.
type answered struct {
	Inputs  []Input
	Results []Result
}

// Users' files must open, whole, in every later version. Never rewrite those of a released one.
func TestStoredModelsAnswerAsTheyDid(t *testing.T) {
	if *store {
		storeModels(t)
	}
	paths := must(filepath.Glob("testdata/v*/*.kith"))
	if !slices.ContainsFunc(paths, func(path string) bool { return strings.Contains(path, fmt.Sprint("v", formatVersion)) }) {
		t.Fatal("no stored model has the current format; run this test with -store")
	}
	for _, path := range paths {
		model := must(Load(path))
		if size := must(os.Stat(path)).Size(); model.Size() < size {
			t.Errorf("%s: %d of its %d bytes were read", path, model.Size(), size)
		}
		var then answered
		if err := json.Unmarshal(must(os.ReadFile(path+".json")), &then); err != nil {
			t.Fatal(err)
		}
		// An update makes the vectors again, so it shows a change in what terms or weights mean.
		extra := Example{Text: then.Inputs[0].Text, Columns: then.Inputs[0].Columns, Label: "extra"}
		grown, applied, err := model.Update(t.Context(), Changes{Add: []Example{extra}})
		if err != nil {
			t.Fatal(path, err)
		}
		remade, _, err := grown.Update(t.Context(), Changes{Remove: []Ref{{Row: applied.AddedRows[0]}}})
		if err != nil {
			t.Fatal(path, err)
		}
		for _, m := range []*Model{model, remade} {
			for i, got := range must(m.ExplainAll(t.Context(), then.Inputs)) {
				want := then.Results[i]
				sameRow := func(a, b Neighbour) bool { return a.Row == b.Row && a.Text == b.Text && a.ID == b.ID }
				if got.Predicted != want.Predicted || math.Abs(got.Confidence-want.Confidence) > 1e-6 || !slices.EqualFunc(got.Neighbours, want.Neighbours, sameRow) {
					t.Errorf("%s, input %d: %+v, want %+v", path, i, got, want)
				}
			}
		}
	}
}

func storeModels(t *testing.T) {
	texts := append(topics(1, 24, 2), Example{Text: "Don't buy: batteries dying :( #fail 很差", Label: "c0", ID: "odd"})
	var cells, both []Example
	for i, e := range texts {
		columns := []string{fmt.Sprint(math.Sqrt(float64(i * len(e.Text)))), e.Label + e.Text[:i%2]}
		cells, both = append(cells, Example{Label: e.Label, Columns: columns}), append(both, Example{Text: e.Text, Label: e.Label, Columns: columns})
	}
	features := []string{"size", "kind"}
	dir := filepath.Join("testdata", fmt.Sprint("v", formatVersion))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		examples []Example
		options  Options
		method   reduce.Method
	}{
		"knn":       {examples: texts, options: Options{Settings: Settings{Recipe: "pairs", K: 3}}},
		"sklearn":   {examples: texts, options: Options{Settings: Settings{Recipe: "sklearn", K: 3}, NoTune: true}},
		"svm":       {examples: texts, options: Options{Settings: Settings{Model: SVM, Recipe: "chars"}}},
		"nb":        {examples: cells, options: Options{Settings: Settings{Model: Bayes}, Features: features}},
		"blend":     {examples: both, options: Options{Settings: Settings{Model: Blend, Recipe: "words", K: 3}, Features: features}},
		"table":     {examples: cells, options: Options{Settings: Settings{K: 3}, Features: features}},
		"ib2":       {examples: texts, options: Options{Settings: Settings{Recipe: "words", K: 3}}, method: reduce.IB2},
		"centroids": {examples: texts, options: Options{Settings: Settings{Recipe: "words", K: 3}}, method: reduce.Centroids},
	} {
		model := must(trainOrReduce(t.Context(), c.examples, c.options, c.method))
		then := answered{Inputs: inputsOf(c.examples[22:])}
		then.Results = must(model.ExplainAll(t.Context(), then.Inputs))
		path := filepath.Join(dir, name+".kith")
		for path, data := range map[string][]byte{path: fileOf(model), path + ".json": must(json.Marshal(then))} {
			if err := os.WriteFile(path, data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func trainOrReduce(ctx context.Context, examples []Example, options Options, method reduce.Method) (*Model, error) {
	if method == "" {
		return Train(ctx, examples, options)
	}
	return must(Prepare(ctx, examples, options)).Reduce(ctx, []reduce.Step{{Method: method}})
}
