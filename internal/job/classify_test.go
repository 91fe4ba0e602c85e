package job

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/kith/pipeline"
)

func demoModel(t *testing.T) *pipeline.Model {
	sample, err := Demo()
	if err != nil {
		t.Fatal(err)
	}
	model, _, err := Runner{}.Train(t.Context(), sample.Train, pipeline.Options{Folds: 3})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func manyReviews(t *testing.T, rows int) Source {
	var content strings.Builder
	content.WriteString("n,review\n")
	for i := range rows {
		fmt.Fprintf(&content, "%d,%s\n", i, [...]string{"terrible and broken", "excellent and lovely", "excellent"}[i%3])
	}
	return file(t, "many.csv", content.String())
}

func TestRowsKeepTheirOrderAcrossBatches(t *testing.T) {
	const rows = 5000
	model, src := demoModel(t), manyReviews(t, rows)
	for _, explain := range []bool{false, true} {
		var out strings.Builder
		if _, err := (Runner{}).Classify(t.Context(), model, src, Classifying{Output: &Output{Stream: &out}, Explain: explain}); err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(strings.TrimSpace(out.String()), "\n")[1:]
		if len(lines) != rows {
			t.Fatalf("%d rows came out", len(lines))
		}
		for i, line := range lines {
			if cells := strings.Split(line, ","); cells[0] != fmt.Sprint(i) || (cells[2] == "negative") != (i%3 == 0) {
				t.Fatalf("row %d is %.80s", i, line)
			}
		}
	}
}

func TestResultsLineUpWithAnEmptyRow(t *testing.T) {
	var out strings.Builder
	src := file(t, "gaps.csv", "n,review\n1,terrible\n,\n3,excellent\n")
	_, err := Runner{}.Classify(t.Context(), demoModel(t), src, Classifying{Output: &Output{Stream: &out}})
	if lines := strings.Fields(out.String()); err != nil || len(lines) != 4 || lines[2] != ",,,0,empty" {
		t.Errorf("got %q, %v", lines, err)
	}
}

func TestARowIsATotalOnlyIfItAddsUp(t *testing.T) {
	for _, c := range []struct {
		header, row, last, want string
	}{
		{"text,label", "^,c~", "Total:,40", "skipped-totals"},
		{"text,label", "^,~", "Total,39", "skipped-totals"},
		{"width,height,label", "#,1.5,c~", "780,60,TOTAL", "skipped-totals"},
		{"text,label", "^,~", "Total,40", "possible-totals"},
		{"text,label", "^,c~", "Total,brand", "possible-totals"},
		{"text,label", "^,c~", "a garage,Total", "possible-totals"},
		{"n,text,label", "#,^,c~", "40,Total,brand", "possible-totals"},
	} {
		content := table(c.header, c.row) + "\n" + c.last
		src := file(t, "a.csv", content)
		src.Paths = append(src.Paths, file(t, "b.csv", content).Paths...)
		told := map[string]int{}
		r := Runner{Notice: func(d Diagnostic) { told[d.Code]++ }}
		got, err := r.examples(t.Context(), src, nil, (*binding).guess)
		if err != nil || told[c.want] != 2 || len(got.examples) != 82-told["skipped-totals"] {
			t.Errorf("%+v gives %v, %v", c, told, err)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteEndsTheRun(t *testing.T) {
	_, err := Runner{}.Classify(t.Context(), demoModel(t), manyReviews(t, 20_000), Classifying{Output: &Output{Stream: fullDisk{}}})
	if !errors.Is(err, errFull) {
		t.Error(err)
	}
}

func TestOnlyAForeignFileIsWarnedOf(t *testing.T) {
	model := demoModel(t)
	sample, err := Demo()
	if err != nil {
		t.Fatal(err)
	}
	foreign := file(t, "foreign.csv", table("review", "quarterly# revenue# exceeded# a consensus# forecast#"))
	for want, src := range map[bool]Source{false: sample.Test, true: foreign} {
		warned := false
		r := Runner{Notice: func(d Diagnostic) { warned = warned || d.Code == "unfamiliar-rows" }}
		if _, err := r.Classify(t.Context(), model, src, Classifying{}); err != nil || warned != want {
			t.Errorf("%v: warned %v, %v", src.Paths, warned, err)
		}
	}
}

func TestMaxBytes(t *testing.T) {
	_, err := Runner{MaxBytes: 1 << 20}.Describe(t.Context(), manyReviews(t, 20_000))
	if d := Diagnose(err); d.Code != "limit" || d.Line == 0 || !strings.Contains(d.Message, "limit of 1 MiB") {
		t.Error(err)
	}
}

func TestRowsThatCannotBeUsedAreNoRows(t *testing.T) {
	src := file(t, "data.csv", table("review,sentiment", "^,"))
	_, _, trainErr := Runner{}.Train(t.Context(), src, pipeline.Options{})
	_, evaluateErr := Runner{}.Evaluate(t.Context(), demoModel(t), src)
	for _, err := range []error{trainErr, evaluateErr} {
		if err == nil || Diagnose(err).Code != "no-rows" {
			t.Errorf("%v is not no-rows", err)
		}
	}
}
