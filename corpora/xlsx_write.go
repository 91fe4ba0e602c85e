package corpora

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"
)

// The styles of a written workbook, by position.
const (
	plainStyle = iota
	dateStyle
	timestampStyle
	decimalStyle // and after it, one for each count of decimals
)

// exactDigits is how many digits of a number Excel keeps.
const exactDigits = 15

// xlsxWriter streams one sheet with inline strings, so a text is never a formula.
type xlsxWriter struct {
	archive *zip.Writer
	sheet   *bufio.Writer
	sample  []Record
	columns []Column
	refs    []string // each column's `<c r="A`
	numeric []bool   // the untyped columns that hold numbers
	rows    int
	line    []byte
}

func newXLSXWriter(out io.Writer, sample []Record) *xlsxWriter {
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 3) })
	return &xlsxWriter{archive: archive, sample: sample}
}

func (w *xlsxWriter) begin(columns []Column) error {
	if len(columns) > xlsxColumns {
		return fmt.Errorf("a sheet holds %d columns, not %d; write .csv or .jsonl", xlsxColumns, len(columns))
	}
	w.columns = columns
	for col := range columns {
		letters := ""
		for n := col + 1; n > 0; n = (n - 1) / 26 {
			letters = string(rune('A'+(n-1)%26)) + letters
		}
		w.refs, w.numeric = append(w.refs, `<c r="`+letters), append(w.numeric, holdsNumbers(w.sample, col))
	}
	for _, part := range workbookParts() {
		dst, err := w.archive.Create(part.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(dst, `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`+part.xml); err != nil {
			return err
		}
		w.sheet = bufio.NewWriterSize(dst, chunkBytes) // the sheet comes last
	}
	return w.row(&Record{File: "the header"}, titles(columns))
}

func holdsNumbers(sample []Record, col int) bool {
	for _, r := range sample {
		if cell := r.Cell(col); !isMissing(cell) && !isExactNumber(cell) {
			return false
		}
	}
	return true
}

// isExactNumber reports whether a spreadsheet can show a number just as it is written.
func isExactNumber(s string) bool {
	return isJSONNumber(s) && !strings.ContainsAny(s, "eE") && s != "-0" &&
		significantDigits(s) <= exactDigits && len(s)-indexOrLen(s, '.') <= exactDigits+1
}

func (w *xlsxWriter) row(r *Record, values []Value) error {
	if w.rows++; w.rows > xlsxRows {
		return fmt.Errorf("a sheet holds only %d rows; write .csv or .parquet", xlsxRows)
	}
	var digits [8]byte
	number := strconv.AppendInt(digits[:0], int64(w.rows), 10)
	line := append(append(append(w.line[:0], `<row r="`...), number...), `">`...)
	for col, v := range values {
		if v.text == "" {
			continue
		}
		if len(v.text) > xlsxCellChars && len(utf16.Encode([]rune(v.text))) > xlsxCellChars {
			return faultf(r.File, r.Line, "%q is longer than the %d characters that an xlsx cell holds; write .csv or .parquet",
				w.columns[col].Name, xlsxCellChars)
		}
		if v.kind == Untyped && w.numeric[col] && isExactNumber(v.text) {
			v.kind = Number
		}
		line = appendXLSXCell(append(append(line, w.refs[col]...), number...), v)
	}
	w.line = append(line, "</row>"...)
	_, err := w.sheet.Write(w.line)
	return err
}

// appendXLSXCell completes a cell from the closing quote of its reference.
func appendXLSXCell(line []byte, v Value) []byte {
	open := func(style int) []byte {
		return append(strconv.AppendInt(append(line, `" s="`...), int64(style), 10), `"><v>`...)
	}
	switch v.kind {
	case Bool:
		if v.text == "true" {
			return append(line, `" t="b"><v>1</v></c>`...)
		}
		return append(line, `" t="b"><v>0</v></c>`...)
	case Date, Timestamp:
		if days, ok := serialOf(v.text); ok {
			return append(appendFloat(open(dateStyle+int(v.kind-Date)), days, 64), "</v></c>"...)
		}
	case Number:
		if style, ok := styleForNumber(v.text); ok {
			return append(append(open(style), v.text...), "</v></c>"...)
		}
	}
	line = appendXMLText(append(line, `" t="inlineStr"><is><t xml:space="preserve">`...), v.text)
	return append(line, "</t></is></c>"...)
}

// styleForNumber keeps trailing zeros and long integers on show. It fails for a
// number that a spreadsheet would round.
func styleForNumber(s string) (style int, ok bool) {
	_, decimals, _ := strings.Cut(s, ".")
	switch {
	case !isExactNumber(s):
		_, err := strconv.ParseFloat(s, 64)
		return plainStyle, err == nil && isNumeric(s) && strings.ContainsAny(s, ".eE") && significantDigits(s) <= 17
	case strings.HasSuffix(decimals, "0"), decimals == "" && len(s) > 11:
		return decimalStyle + len(decimals), true
	}
	return plainStyle, true
}

func appendXMLText(dst []byte, s string) []byte {
	start := 0
	for i := 0; i < len(s); i++ {
		var escape string
		size := 1
		switch c := s[i]; {
		case c > '_' && c != 0xEF:
			continue
		case c == '<':
			escape = "&lt;"
		case c == '>':
			escape = "&gt;"
		case c == '&':
			escape = "&amp;"
		case c == '\r':
			escape = "&#13;"
		case c < ' ' && c != '\n' && c != '\t':
			escape = fmt.Sprintf("_x%04X_", c)
		case c == '_' && looksEscaped(s[i:]):
			escape = "_x005F_"
		case c == 0xEF && (strings.HasPrefix(s[i:], "\uFFFE") || strings.HasPrefix(s[i:], "\uFFFF")):
			escape, size = fmt.Sprintf("_x%04X_", []rune(s[i : i+3])[0]), 3
		default:
			continue
		}
		dst = append(append(dst, s[start:i]...), escape...)
		start = i + size
		i = start - 1
	}
	return append(dst, s[start:]...)
}

// looksEscaped ignores the last underscore, which an escape that follows could supply.
func looksEscaped(s string) bool {
	if len(s) < 7 || s[1] != 'x' {
		return false
	}
	_, ok := xlsxEscape(s[:6] + "_")
	return ok
}

func (w *xlsxWriter) end() error {
	if _, err := w.sheet.WriteString("</sheetData></worksheet>"); err != nil {
		return err
	}
	if err := w.sheet.Flush(); err != nil {
		return err
	}
	return w.archive.Close()
}

// workbookParts returns the fixed parts, and last the start of the sheet.
func workbookParts() []struct{ name, xml string } {
	const (
		schemas = "http://schemas.openxmlformats.org/"
		main    = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
		related = schemas + "officeDocument/2006/relationships"
		links   = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
		media   = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	)
	codes := []string{"yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "0"}
	for decimals := 1; decimals <= exactDigits; decimals++ {
		codes = append(codes, "0."+strings.Repeat("0", decimals))
	}
	var formats, styles string
	for i, code := range codes {
		const firstCustomID = 164
		formats += fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomID+i, code)
		styles += fmt.Sprintf(`<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`, firstCustomID+i)
	}
	return []struct{ name, xml string }{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + media + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + media + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + media + `worksheet+xml"/></Types>`},
		{"_rels/.rels", links + `<Relationship Id="rId1" Type="` + related + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook` + main + ` xmlns:r="` + related + `"><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", links + `<Relationship Id="rId1" Type="` + related + `/worksheet" Target="worksheets/sheet1.xml"/>` +
			`<Relationship Id="rId2" Type="` + related + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", `<styleSheet` + main + `><numFmts count="` + strconv.Itoa(len(codes)) + `">` + formats + `</numFmts>` +
			`<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>` +
			`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
			`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
			`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
			`<cellXfs count="` + strconv.Itoa(len(codes)+1) + `"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>` + styles + `</cellXfs>` +
			`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`},
		{"xl/worksheets/sheet1.xml", `<worksheet` + main + `><cols><col min="1" max="256" width="20" customWidth="1"/></cols><sheetData>`},
	}
}
