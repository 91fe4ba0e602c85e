package report

import (
	"fmt"
	"strings"
	"testing"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// byMonth summarises two months, in each of which every class has a row.
func byMonth(classes int, result func(class string) pipeline.Result) *study.Summary {
	counter := study.NewCounter()
	for i := range 2 * classes {
		counter.Add(i%2, "", result(fmt.Sprintf("topic%02d", i/2)))
	}
	return counter.CrossTable(study.Division{By: "sent", Period: "month", Names: []string{"2024-01", "2024-02"}}, study.Division{})
}

func TestManyClassesAreNotDrawnAsGrey(t *testing.T) {
	s := byMonth(77, func(class string) pipeline.Result { return pipeline.Result{Status: pipeline.OK, Predicted: class} })
	words := wordsOf(t, asPage(t, s))
	wantAll(t, words, "Every label by month of sent", "topic76 1.3% 1.3%", "2024-02, topic00: 1 row, 1.3%")
	if strings.Contains(asPage(t, s), "(others)") {
		t.Error("most classes are drawn as one")
	}
}

func TestNoShareOfRowsWithSeveralLabelsPassesAll(t *testing.T) {
	s := byMonth(3, func(class string) pipeline.Result {
		return pipeline.Result{Status: pipeline.OK, Labels: append(strings.Fields("a b c d e f g h i"), class)}
	})
	page := asPage(t, s)
	wantAll(t, wordsOf(t, page), "i 100.0% 100.0%", "topic02 33.3% 33.3%")
	if strings.Contains(page, "(others)") || strings.Contains(page, "300.0%") {
		t.Error("labels are counted as rows")
	}
}

func TestTwoSpacesInANameStay(t *testing.T) {
	s := fixtures(func(s string) string { return s + "  Dot" })["summary"]
	for _, got := range []string{asText(t, s), asPage(t, s)} {
		for _, want := range []string{"neg  Dot", "2015-02-17  Dot", "By day of sent  Dot"} {
			if !strings.Contains(got, want) || strings.Contains(got, `x20`) {
				t.Errorf("no %q in:\n%s", want, got)
			}
		}
	}
}
