package study

import (
	"reflect"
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
	s := counter.Summary("shop", "", []string{"a", "b", "b"})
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
