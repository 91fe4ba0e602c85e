package report

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/study"
)

// fixtures gives a result of every kind. Each string that would come from a user goes through user.
func fixtures(user func(string) string) map[string]any {
	neg, pos := user("neg"), user("pos")
	settings := pipeline.Settings{Model: pipeline.KNN, K: 8, Vote: "uniform"}
	trial := func(k int, score float64) pipeline.Trial {
		s := settings
		s.K = k
		return pipeline.Trial{Settings: s, Score: score}
	}
	tuning := &pipeline.Tuning{
		Best: trial(8, 0.8), Trials: []pipeline.Trial{trial(16, 0.78), trial(8, 0.8), trial(4, 0.77), trial(3, 0.74)},
		Candidates: []pipeline.Trial{trial(4, 0.7), trial(8, 0.8)}, Ks: []int{1, 2, 3, 4, 8, 16}, SkippedKs: 2,
		Search: "early", ScoredBy: metrics.MacroF1, Folds: 10, Rows: 50_000, HeldOut: 20_000, Sampled: true,
		Interval: metrics.Interval{Low: 0.792, High: 0.806},
	}
	near := []pipeline.Neighbour{
		{Row: 1017, ID: user("r17"), Label: neg, Similarity: new(0.62), Weight: 0.75, Text: user("battery is weak"), Terms: []string{user("batteri")}},
		{Row: 4, Label: pos, Similarity: new(0.2), Weight: 0.25, Text: user("fine"), Prototype: []string{user("good"), user("screen")}},
	}
	result := pipeline.Result{Predicted: neg, Confidence: 0.91, Status: pipeline.OK, Evidence: pipeline.Evidence{
		Votes: map[string]float64{neg: 0.75, pos: 0.25}, Neighbours: near, Terms: []pipeline.TermPull{{Term: user("die"), Weight: 1.5}},
	}}
	regions := &pipeline.Regions{
		Axes: [2]string{user("age"), user("cost")}, Max: [2]float64{10, 4}, Classes: []string{neg, pos},
		Points: []pipeline.Point{{X: 1, Y: 1}, {X: 8, Y: 3, Class: 1}}, Grid: [][]int{{0, 0}, {-1, 1}},
	}
	truth := []int32{0, 0, 0, 0, 1, 1, 1, 1}
	scored := metrics.Classes{Labels: []string{neg, pos}}.Report(truth, []int32{0, 0, 0, 1, 1, 1, 0, metrics.None})
	notices := []string{user("labels were merged")}
	evaluation := &pipeline.Evaluation{
		Report: scored, MacroF1Interval: metrics.Interval{Low: 0.4, High: 0.9}, Statuses: map[pipeline.Status]int{pipeline.OK: 7, pipeline.Unknown: 1},
		Skipped: 2, MissingLabels: []string{user("odd")}, SeenRows: 3, Unseen: &metrics.Report{Rows: 5, Accuracy: 0.6, Macro: metrics.Average{F1: 0.5}},
		CalibrationError: 0.025, Reliability: []metrics.Bin{{}, {Confidence: 0.8, Accuracy: 0.7, Rows: 7}},
		Coverage: []metrics.CoveragePoint{{Confidence: 0.9009, Coverage: 0.25, Precision: 1}, {Confidence: 0.5, Coverage: 0.875, Precision: 5.0 / 7}},
		Mistakes: []pipeline.Mistake{{Row: 7, ID: user("t7"), Text: user("it never died"), Label: pos, Result: result}},
		Settings: settings, Tuning: tuning, Regions: regions, Notices: notices,
	}
	receipt := &study.Receipt{
		Method: "cnn", RowsBefore: 2000, RowsAfter: 500, PostingsBefore: 9000, PostingsAfter: 1800, BytesBefore: 2_500_000, BytesAfter: 500_000,
		QueryMicrosBefore: 1200, QueryMicrosAfter: 30, F1Before: 0.8, F1After: 0.785, TestRows: 400, HeldOut: true, Settings: settings,
		Classes: []study.ClassLeft{{Label: neg, Before: 1990, After: 500}, {Label: pos, Before: 10}}, LostClasses: []string{pos},
		RegionsBefore: regions, RegionsAfter: regions, Notices: notices,
	}
	breakdown := study.Breakdown{Rows: 10, Labels: []study.Count{
		{Label: neg, Status: pipeline.OK, Count: 6, Share: 0.6, Typical: []string{user("late again")}},
		{Label: pos, Status: pipeline.OK, Count: 3, Share: 0.3}, {Status: pipeline.Unsure, Count: 1, Share: 0.1},
	}}
	return map[string]any{
		"tuning": tuning, "evaluation": evaluation, "receipt": receipt, "receipts": []*study.Receipt{receipt},
		"said": Said{user("battery died"), result},
		"training": &pipeline.Training{
			Intake: pipeline.Intake{Rows: 3176, Skipped: 1, Copies: 2737, Notices: notices}, Classes: map[string]int{neg: 794, pos: 2382},
			Settings: settings, Calibrated: true, Tuning: tuning,
		},
		"info": pipeline.Info{
			Format: 1, Settings: settings, Rows: 4, Classes: map[string]int{neg: 1, pos: 3}, Terms: 12, Postings: 30, Bytes: 4321,
			Features: []string{user("stars")}, Layout: pipeline.Layout{Text: []string{user("review")}, Label: user("mood")}, LabelMap: user("1=neg"),
			Reduced: "enn", Changes: pipeline.ChangeCounts{Added: 2, Removed: 1}, TellingTerms: map[string][]string{neg: {user("bad"), user("dull")}},
		},
		"applied": pipeline.Applied{
			ChangeCounts: pipeline.ChangeCounts{Added: 2, Relabelled: 3}, AddedRows: []int{11, 12}, Present: 4, NewClasses: []string{user("odd")}, Rows: 12,
			Renamed: 2, StillCorrected: 5, StillRemoved: 6, Recalibrated: true,
		},
		"comparison": &study.Comparison{
			Rows: 8, Folds: 4, ScoredBy: metrics.MacroF1, Winner: "knn", Command: "kith train " + user("'a  b.csv'"), Notices: notices,
			Models: []study.Entry{
				{Model: "knn", Report: scored, Score: 0.66, Interval: metrics.Interval{Low: 0.4, High: 0.9}, Settings: &settings, TrainSeconds: 1.5, RowsPerSecond: 52_000, Bytes: 999_700, Evaluation: evaluation},
				{Model: "nb", Report: scored, Score: 0.64, Interval: metrics.Interval{Low: 0.3, High: 0.8}, Gap: metrics.Interval{Low: -0.01, High: 0.05}},
				{Model: study.Majority, Report: metrics.Classes{Labels: []string{neg, pos}}.Report(truth, make([]int32, 8)), Score: 0.33, Gap: metrics.Interval{Low: 0.1, High: 0.5}, GapIsReal: true},
			},
		},
		"findings": &study.Findings{Rows: 200, Model: pipeline.Blend, Notices: notices, Suspects: []study.Suspect{
			{Row: 9, Text: user("love it"), Label: neg, Suggested: pos, Neighbours: near, Score: 0.97, Reason: study.Conflict, Conflicts: []int{3, 5}},
		}},
		"summary": &study.Summary{Breakdown: breakdown, By: user("sent"), Period: "day", Groups: []study.Group{{Name: user("2015-02-17"), Breakdown: breakdown}}},
	}
}

func asGiven(s string) string { return s }

// manyClasses has class i right once, and taken for the next i%7 times.
func manyClasses(classes int) *pipeline.Evaluation {
	var labels []string
	var truth, predicted []int32
	for i := range int32(classes) {
		labels, truth, predicted = append(labels, fmt.Sprintf("topic%04d", i)), append(truth, i, i), append(predicted, i, metrics.None)
		for range i % 7 {
			truth, predicted = append(truth, i), append(predicted, (i+1)%int32(classes))
		}
	}
	return &pipeline.Evaluation{Report: metrics.Classes{Labels: labels}.Report(truth, predicted)}
}

func asText(t testing.TB, v any) string {
	t.Helper()
	var out strings.Builder
	if err := Text(&out, v); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func asPage(t testing.TB, v any) string {
	t.Helper()
	return pageFrom(t, v, Origin{})
}

func pageFrom(t testing.TB, v any, o Origin) string {
	t.Helper()
	var out strings.Builder
	if err := HTML(&out, v, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// wantAll ignores how words are spaced.
func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(got), " ")
	for _, want := range wanted {
		if !strings.Contains(flat, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}
