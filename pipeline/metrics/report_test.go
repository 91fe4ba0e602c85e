package metrics

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestReportOnTheWorkedExample(t *testing.T) {
	r := Classes{Labels: []string{"a", "b", "c", "d"}}.Report([]int32{0, 0, 1, 1, 3}, []int32{0, 0, 1, 2, 0})
	for i, want := range []float64{0.8, 0.6667, 0, 0} {
		near(t, r.Classes[i].Label, r.Classes[i].F1, want, 1e-4)
	}
	near(t, "macro-F", r.Macro.F1, 0.366667, 1e-6)
	if want := []Cell{{"a", "a", 2}, {"b", "b", 1}, {"b", "c", 1}, {"d", "a", 1}}; !slices.Equal(r.Confusion, want) {
		t.Errorf("got %v, want %v", r.Confusion, want)
	}
}

func TestReportMatchesScikitLearn(t *testing.T) {
	var want struct {
		Truth, Predicted []int32
		Accuracy         float64
		Report           map[string]map[string]float64
	}
	data, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(data, &want)
	}
	if err != nil {
		t.Fatal(err)
	}
	r := Classes{Labels: []string{"0", "1", "2", "3", "4", "5", "6"}}.Report(want.Truth, want.Predicted)
	got := map[string]Average{"macro avg": r.Macro, "weighted avg": r.Weighted}
	for _, c := range r.Classes {
		got[c.Label] = Average{c.Precision, c.Recall, c.F1}
		near(t, c.Label+" support", float64(c.Support), want.Report[c.Label]["support"], 0)
	}
	for name, a := range got {
		near(t, name+" precision", a.Precision, want.Report[name]["precision"], 1e-12)
		near(t, name+" recall", a.Recall, want.Report[name]["recall"], 1e-12)
		near(t, name+" F", a.F1, want.Report[name]["f1-score"], 1e-12)
	}
	near(t, "accuracy", r.Accuracy, want.Accuracy, 1e-12)
	near(t, "classes", float64(len(r.Classes)), 6, 0)
}

func TestReportJSON(t *testing.T) {
	got, err := json.Marshal(Classes{Labels: []string{"a"}}.Report([]int32{0, 0, 0, 0}, []int32{0, None, None, None}))
	const average = `"precision":1,"recall":0.25,"f1":0.4`
	const want = `{"rows":4,"unpredicted":3,"accuracy":0.25,"micro":{` + average + `},"macro":{` + average + `},"weighted":{` + average + `},` +
		`"classes":[{"label":"a",` + average + `,"support":4,"unpredicted":3}],"confusion":[{"true":"a","predicted":"a","count":1}]}`
	if string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestScoresAgreeWithTheReport(t *testing.T) {
	labels := []string{"a", "b", "c", "d"}
	rapid.Check(t, func(t *rapid.T) {
		truth := rapid.SliceOf(rapid.Int32Range(0, 3)).Draw(t, "truth")
		predicted := rapid.SliceOfN(rapid.Int32Range(None, 3), len(truth), len(truth)).Draw(t, "predicted")
		r := Classes{Labels: labels}.Report(truth, predicted)
		for i, want := range []float64{r.Macro.F1, r.Micro.F1, r.Weighted.F1, r.Accuracy} {
			if got := Scores()[i].Of(4, truth, predicted); got != want {
				t.Fatalf("%s: got %v, want %v", Scores()[i], got, want)
			}
		}
		rows := r.Unpredicted
		for _, cell := range r.Confusion {
			rows += cell.Count
		}
		if rows != len(truth) {
			t.Fatalf("%d of %d rows are accounted for", rows, len(truth))
		}
	})
}
