package corpora

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var results = []Column{{Name: "predicted", Type: Text}, {Name: "confidence", Type: Number}}

func writeAll(t rapid.TB, r *Reader, records []Record, added []Column, o WriteOptions) string {
	t.Helper()
	var out strings.Builder
	w := must(NewWriter(&out, r, added, o))
	var err error
	for _, record := range records {
		err = errors.Join(err, w.Write(record, []Value{StringValue("pos"), NumberValue(0.5)}[:len(added)]))
	}
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// convert streams a file through a Writer, as a job does.
func convert(t *testing.T, paths []string, o WriteOptions) (output string, notices []Note) {
	t.Helper()
	r := must(Open(paths, ReadOptions{}))
	defer r.Close()
	var out strings.Builder
	w := must(NewWriter(&out, r, results, o))
	for records, _ := r.Next(); records != nil; records, _ = r.Next() {
		for _, record := range records {
			must(0, w.Write(record, []Value{StringValue("pos"), NumberValue(0.5)}))
		}
	}
	must(0, w.Close())
	return out.String(), w.Notes()
}

func TestWritesTheSameRowsBack(t *testing.T) {
	const ours = `"predicted":"pos","confidence":0.5}` + "\n"
	for title, c := range map[string]struct {
		name, content string
		options       WriteOptions
		want          string
	}{
		"separator and names": {"a.csv", ";text;text\n007;a,b;\"c;d\"\n", WriteOptions{}, ";text;text;predicted;confidence\n007;a,b;\"c;d\";pos;0.5\n"},
		"clash":               {"a.csv", "id,Predicted,kith_predicted\n1,a,b\n", WriteOptions{BOM: true}, "\uFEFFid,Predicted,kith_predicted,kith_predicted_2,confidence\n1,a,b,pos,0.5\n"},
		"guard":               {"a.csv", "id,text\n-1,=1+1\n", WriteOptions{Path: "b.TSV"}, "id\ttext\tpredicted\tconfidence\n-1\t'=1+1\tpos\t0.5\n"},
		"raw":                 {"a.csv", "id,text\n-1,=1+1\n", WriteOptions{Raw: true}, "id,text,predicted,confidence\n-1,=1+1,pos,0.5\n"},
		"JSON as it was":      {"a.json", "[{\n \"a\": 1.50,\n \"b\": {\"c\": \"\\u00e9\"}\n}, {}]", WriteOptions{}, `{"a": 1.50,"b": {"c": "\u00e9"},` + ours + "{" + ours},
		"CSV to JSON":         {"a.csv", "id,text\n007,\"a\"\"\n\"\n", WriteOptions{Format: "json"}, `{"id":"007","text":"a\"\n",` + ours},
		"sparse to JSON":      {"a", "+1 2:.5\n", WriteOptions{Format: "jsonl"}, `{"label":"+1","2":0.5,` + ours},
		"sparse to CSV":       {"a", "+1 2:.5\n", WriteOptions{}, "label,1,2,predicted,confidence\n+1,0,.5,pos,0.5\n"},
	} {
		if got, _ := convert(t, save(t, c.name, c.content), c.options); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", title, got, c.want)
		}
	}
}

func TestOutputSuitsOtherReaders(t *testing.T) {
	for title, c := range map[string]struct{ name, content, want string }{
		"mark":      {"a.csv", "\uFEFFid,text\n1,é\n", "\uFEFFid,text,predicted,confidence\n1,é,pos,0.5\n"},
		"odd quote": {"a.tsv", "id\ttext\n1\ta 5\" disk\n", "id\ttext\tpredicted\tconfidence\n1\t\"a 5\"\" disk\"\tpos\t0.5\n"},
		"NaN":       {"a.jsonl", `{"text":"NaN \"","n":[NaN,-Infinity]}`, `{"text":"NaN \"","n":[null,null],"predicted":"pos","confidence":0.5}` + "\n"},
	} {
		if got, _ := convert(t, save(t, c.name, c.content), WriteOptions{}); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", title, got, c.want)
		}
	}
}

func TestWritesAddedColumnsAlone(t *testing.T) {
	for _, format := range OutputFormats() {
		r, records, err := readText("a", writeAll(t, &Reader{}, []Record{{}}, results, WriteOptions{Format: string(format)}), ReadOptions{})
		if err != nil || show(r, records) != "predicted¦confidence / pos¦0.5" {
			t.Errorf("%s: got %v, %v", format, records, err)
		}
	}
}

func TestLateKeysAreKept(t *testing.T) {
	paths := save(t, "a.jsonl", strings.Repeat(`{"text":"a"}`+"\n", 3*batchRecords)+`{"confidence":"high","text":"b"}`)
	got, notices := convert(t, paths, WriteOptions{Format: "csv"})
	if !strings.HasPrefix(got, "text,confidence,predicted,kith_confidence\na,,pos,0.5\n") || !strings.HasSuffix(got, "\nb,high,pos,0.5\n") || len(notices) != 1 {
		t.Errorf("got %.80q ... %q, %q", got, got[len(got)-30:], notices)
	}
	if got, _ = convert(t, paths, WriteOptions{}); !strings.HasSuffix(got, `{"confidence":"high","text":"b","predicted":"pos","kith_confidence":0.5}`+"\n") {
		t.Errorf("got ... %q", got[len(got)-80:])
	}
}

func TestEveryFormatReadsBackTheSame(t *testing.T) {
	for _, path := range []string{"a.csv", "a.tsv", "a.jsonl", "a.xlsx", "a.parquet", "a.csv.gz", "a.jsonl.zst"} {
		t.Run(path, rapid.MakeCheck(func(t *rapid.T) {
			rows := awkwardRows(t)
			r, records, err := readAwkward("in.csv", asCSV(rows, ','))
			if err != nil {
				t.Fatal(err)
			}
			written := writeAll(t, r, records, nil, WriteOptions{Path: path})
			if r, records, err = readAwkward(path, written); err != nil || !slices.EqualFunc(grid(r, records), rows, slices.Equal) {
				t.Fatalf("got %v, %v from %q", records, err, written)
			}
			if path == "a.csv" && len(must(csv.NewReader(strings.NewReader(written)).ReadAll())) != len(rows) {
				t.Fatalf("encoding/csv finds other rows in %q", written)
			}
		}))
	}
}

func TestFormulaGuard(t *testing.T) {
	for _, cell := range []string{
		"=1+1", " =A1", "\t=A1", "@SUM(1+1)", "+HYPERLINK(\"x\",\"y\")", "-1+SUM(A1:A2)", "-2+3+cmd|' /C calc'!A0",
		"@SUM(1+9)*cmd|' /C calc'!A0", `+"a b"&T(A1)`, "-A1 A1+WEBSERVICE (B1)", "--(ABS(1))",
	} {
		if !isFormula(cell) {
			t.Errorf("%q is not guarded", cell)
		}
	}
	for _, cell := range []string{
		"@united thanks", "@united late flights(again)", "-1", "+44 (0)20 7946", "- great (really)", "a=b", " ",
		"@united check-in(again)", "@united why? a | b wow!", "@united: thanks(not)", "-1 star. Slow(ish)",
	} {
		if isFormula(cell) {
			t.Errorf("%q is guarded", cell)
		}
	}
}

func TestOutputFormat(t *testing.T) {
	r := must(Demo())
	defer r.Close()
	for path, want := range map[string]Format{"": TSV, "a.txt": TSV, "a.JSON": JSONLines, "a.csv.gz": CSV, "a.xls": "", "a.arff": ""} {
		if got, err := OutputFormat(path, "", r); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", path, got, err)
		}
	}
}

func TestJSONLinesInAJSONFileGetANotice(t *testing.T) {
	for path, want := range map[string]int{"out.json": 1, "OUT.JSON.gz": 1, "out.jsonl": 0} {
		if _, notices := convert(t, save(t, "a.csv", "text\na\n"), WriteOptions{Path: path}); len(notices) != want {
			t.Errorf("%s: got %q, want %d", path, notices, want)
		}
	}
}
