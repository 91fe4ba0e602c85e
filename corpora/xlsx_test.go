package corpora

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// excelize makes the workbooks that are read here, and checks those that are written.
func sampleWorkbook() string {
	book := excelize.NewFile()
	must(book.NewSheet("Data"))
	must(0, errors.Join(
		book.SetCellValue("Sheet1", "A1", "Notes"),
		book.SetCellValue("Data", "B2", "Survey"),
		book.SetSheetRow("Data", "B4", &[]any{"id", "text", "date", "ok", "zip"}),
		book.SetSheetRow("Data", "B5", &[]any{1.1, "=a\r\nb", time.Date(2025, 3, 1, 12, 30, 0, 0, time.UTC), true, 42}),
		book.SetSheetRow("Data", "B7", &[]any{2, "007", 45000, false}),
		book.SetCellStyle("Data", "D7", "D7", must(book.NewStyle(&excelize.Style{CustomNumFmt: new(`[$-409]d" of "mmm`)}))),
		book.SetCellStyle("Data", "F5", "F5", must(book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")}))),
	))
	return must(book.WriteToBuffer()).String()
}

func TestXLSX(t *testing.T) {
	book := sampleWorkbook()
	var huge strings.Builder
	archive := zip.NewWriter(&huge)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: MaxWorkbookBytes + 1}))
	archive.Close()
	checkReadings(t, ReadOptions{}, map[string]reading{
		"data sheet": {"a", book, "id¦text¦date¦ok¦zip / 1.1¦=a\r\nb¦2025-03-01T12:30:00¦true¦00042 / 2¦007¦2023-03-15¦false¦", `read sheet "Data"`},
		"cut":        {"a.xlsx", book[:500], "!not a whole xlsx workbook", ""},
		"huge":       {"a.xlsx", huge.String(), "!limit of 1024 MiB", ""},
	})
	checkReadings(t, ReadOptions{Sheet: "1"}, map[string]reading{"by number": {"a.xlsx", book, "column1 / Notes", ""}})
	checkReadings(t, ReadOptions{Sheet: "x"}, map[string]reading{"unknown": {"a.xlsx", book, `!no sheet "x", only "Sheet1", "Data"`, ""}})
}

func TestXLSXKeepsValuesAndTypes(t *testing.T) {
	const text, number, boolean = excelize.CellTypeInlineString, excelize.CellTypeUnset, excelize.CellTypeBool
	for _, c := range []struct {
		name, content string
		shown         []string
		types         []excelize.CellType
	}{
		{"a.csv", "id,zip,stars,code,text\n570306133677760513,007,4.50,123456789012,=1+1\n",
			[]string{"570306133677760513", "007", "4.50", "123456789012", "=1+1"}, []excelize.CellType{text, text, number, number, text}},
		{"a.jsonl", `{"id":570306133677760513,"s":"5","n":5,"b":true}`,
			[]string{"570306133677760513", "5", "5", "TRUE"}, []excelize.CellType{text, text, number, boolean}},
		{"a.xlsx", sampleWorkbook(),
			[]string{"1.1", "=a\r\nb", "2025-03-01 12:30:00", "TRUE", "00042"}, []excelize.CellType{number, text, number, boolean, text}},
	} {
		written, _ := convert(t, save(t, c.name, c.content), WriteOptions{Format: "xlsx"})
		book := must(excelize.OpenReader(strings.NewReader(written)))
		if got := must(book.GetRows("Sheet1"))[1]; !slices.Equal(got, append(c.shown, "pos", "0.5")) {
			t.Errorf("%s: got %q", c.name, got)
		}
		for i, want := range c.types {
			if got := must(book.GetCellType("Sheet1", string(rune('A'+i))+"2")); got != want {
				t.Errorf("%s: %s has type %d, want %d", c.name, c.shown[i], got, want)
			}
		}
	}
}

func TestXLSXRefusesWhatASheetCannotHold(t *testing.T) {
	w := newXLSXWriter(io.Discard, nil)
	must(0, w.begin([]Column{{Name: "text"}}))
	r := &Record{File: "a.csv", Line: 9}
	if err := w.row(r, []Value{StringValue(strings.Repeat("x", xlsxCellChars+1))}); !strings.Contains(fmt.Sprint(err), `a.csv, line 9: "text" is longer`) {
		t.Errorf("got %v", err)
	}
	if w.rows = xlsxRows; w.row(r, []Value{StringValue("x")}) == nil {
		t.Error("a row past the last was written")
	}
}

func TestTagScannerReadsRichText(t *testing.T) {
	tags := newTagScanner("", strings.NewReader(`<x:c a='>' t = "s"><!-- <t> --><r><x:t>a&amp;&#x1F600;&#10;`+"\r\n"+
		`</x:t></r><t/><rPh><t>guide</t></rPh><f>1+1</f><t><![CDATA[<&lt;]]>_x000D_</t></x:c>`))
	must(0, tags.nextTag())
	if kind, text := tags.rst()[2], must(tags.content()); kind != "s" || text != "a&😀\n\n<&lt;\r" {
		t.Errorf("got %q, %q", kind, text)
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" s="1"><v>45000.5</v></c><c t="s"><v>0</v></c><c t="inlineStr"><is><t>a&lt;</t></is></c></row>`, `[$-409]d"x"h`)
	f.Fuzz(func(t *testing.T, sheet, code string) {
		book := &workbook{strings: []string{"x"}, styles: []numberStyle{{}, styleOf(164, code)}}
		r := sheetReader{tagScanner: newTagScanner("", strings.NewReader(sheet)), book: book}
		for r.nextRow() == nil {
			if len(r.row.cells) != len(r.row.types) || len(r.row.cells) > xlsxColumns {
				t.Fatalf("got %+v", r.row)
			}
		}
	})
}

func TestFormulaWithoutAValueIsItsText(t *testing.T) {
	const sheet = `<row><c><f>) so &lt;3</f><v></v></c><c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v/></c></row>`
	r := sheetReader{tagScanner: newTagScanner("", strings.NewReader(sheet)), book: &workbook{}}
	if err := r.nextRow(); err != nil || !slices.Equal(r.row.cells, []string{"=) so <3", "2"}) {
		t.Errorf("got %q, %v", r.row.cells, err)
	}
}
