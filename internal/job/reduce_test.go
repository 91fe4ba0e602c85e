package job

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

func TestLargeInputToIB2IsStreamed(t *testing.T) {
	const rows = 12_000
	var file bytes.Buffer
	file.WriteString("label,text,notes\n")
	notes := strings.Repeat("x", 2*streamFrom/rows) // weight that costs no time to classify
	for i := range rows {
		label := []string{"bad", "good"}[2*i/rows]
		fmt.Fprintf(&file, "%s,%s phone w%d v%d,%s\n", label, label, i%97, i%89, notes)
	}
	methods, err := study.ParseMethods("ib2", "")
	if err != nil {
		t.Fatal(err)
	}
	reduce := func(options pipeline.Options) ([]*study.Receipt, error) {
		src := Source{Paths: []string{"-"}, Read: corpora.ReadOptions{Stdin: bytes.NewReader(file.Bytes())}, Columns: Columns{Text: []string{"text"}}}
		return Runner{}.Reduce(t.Context(), src, nil, methods, options)
	}
	receipts, err := reduce(pipeline.Options{NoTune: true})
	if err != nil {
		t.Fatal(err)
	}
	if r := receipts[0]; r.RowsBefore != rows || r.RowsAfter > rows/10 || r.F1After < 0.95 || !strings.Contains(strings.Join(r.Notices, ""), "streamed") {
		t.Errorf("%+v", r)
	}
	file.WriteString("odd,last,\n")
	_, err = reduce(pipeline.Options{NoTune: true, LabelMap: "bad=0,good=1"})
	if err == nil || !strings.Contains(err.Error(), fmt.Sprint(rows+2)) {
		t.Errorf("the error does not name the last line: %v", err)
	}
}
