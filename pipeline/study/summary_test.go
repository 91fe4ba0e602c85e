package study

import (
	"reflect"
	"slices"
	"strconv"
	"testing"

	"example.com/kith/pipeline"
)

func TestSummaryJoinsGroupsOfOneName(t *testing.T) {
	counter := NewCounter()
	ok := func(label string, confidence float64) pipeline.Result {
		return pipeline.Result{Predicted: label, Confidence: confidence, Status: pipeline.OK}
	}
	counter.Add(0, "?", pipeline.Result{Status: pipeline.Unknown})
	counter.Add(1, "fine", ok("pos", 0.6))
	counter.Add(1, "great", ok("pos", 0.9))
	counter.Add(2, "Great", ok("pos", 0.9))
	counter.Add(2, "good", ok("pos", 0.8))
	counter.Add(2, "okay", ok("pos", 0.5))
	counter.Add(2, "bad", ok("neg", 0.7))
	counter.Add(0, "", pipeline.Result{Status: pipeline.Empty})
	s := counter.CrossTable(Division{By: "shop", Names: []string{"a", "b", "b"}}, Division{})
	want := Breakdown{Rows: 8, Labels: []Count{
		{Label: "pos", Status: pipeline.OK, Count: 5, Share: 0.625, Typical: []string{"great", "good", "fine"}},
		{Label: "neg", Status: pipeline.OK, Count: 1, Share: 0.125, Typical: []string{"bad"}},
		{Status: pipeline.Unknown, Count: 1, Share: 0.125, Typical: []string{"?"}},
		{Status: pipeline.Empty, Count: 1, Share: 0.125},
	}}
	if !reflect.DeepEqual(s.Breakdown, want) {
		t.Errorf("got %+v", s.Breakdown)
	}
	if len(s.Groups) != 2 || s.Groups[0].Name != "b" || s.Groups[0].Rows != 6 || s.Groups[1].Rows != 2 {
		t.Errorf("got %+v", s.Groups)
	}
}

func TestTypicalTextsAreNearestTheCentreInAnyOrder(t *testing.T) {
	texts := []string{"Like", "Meh", "the parcel came late", "late parcel again", "my parcel is late", "it came broken"}
	for i := range 3 * textsPerCell {
		texts = append(texts, "parcel "+strconv.Itoa(i)+" was late")
	}
	typical := func(texts []string) []string {
		counter := NewCounter()
		for i, text := range texts {
			counter.Add(i%3, text, pipeline.Result{Predicted: "neg", Status: pipeline.OK, Confidence: 1 / float64(len(text))})
		}
		return counter.CrossTable(Division{}, Division{}).Labels[0].Typical
	}
	if got := slices.Sorted(slices.Values(typical(texts[:6]))); !slices.Equal(got, []string{"late parcel again", "my parcel is late", "the parcel came late"}) {
		t.Errorf("got %q", got)
	}
	forwards := typical(texts)
	slices.Reverse(texts)
	if backwards := typical(texts); !slices.Equal(forwards, backwards) {
		t.Errorf("%q became %q", forwards, backwards)
	}
}

func TestManyGroupsKeepFewerTextsEach(t *testing.T) {
	counter := NewCounter()
	for i := range 2 * textsInAll {
		counter.Add(i%1000, strconv.Itoa(i), pipeline.Result{Predicted: "a", Status: pipeline.OK})
	}
	held := 0
	for _, c := range counter.cells {
		held += len(c.texts)
	}
	if held > textsInAll || held < textsInAll/2 {
		t.Errorf("%d texts are held", held)
	}
}
