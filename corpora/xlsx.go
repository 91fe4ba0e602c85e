package corpora

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// What a sheet can hold.
const (
	xlsxRows      = 1 << 20
	xlsxColumns   = 1 << 14
	xlsxCellChars = 32767
)

var (
	unknownSheet        = cause{"unknown-sheet", "sheet"}
	uncalculatedFormula = cause{"uncalculated-formula", ""}
)

// sheetReader reads a sheet's rows.
type sheetReader struct {
	tagScanner
	sheet    sheet
	done     atomic.Int64 // bytes unpacked
	book     *workbook
	row      row
	head     []row  // the first rows that are not empty, read ahead for detection
	formulas *tally // those read as text
}

// xlsxSource reads one sheet of a workbook.
type xlsxSource struct {
	*sheetReader
	merges mergeFiller
	table  *table
	left   int // empty columns left of the table
	line   int // of the last row
}

func openXLSX(in *opened, file io.ReaderAt, size int64) (source, error) {
	book, err := openWorkbook(in.name, file, size)
	if err != nil {
		return nil, err
	}
	r, err := in.chooseSheet(book)
	if err != nil {
		return nil, err
	}
	if len(r.head) == 0 {
		return nil, io.EOF
	}
	formulas := in.notes.tally(uncalculatedFormula, in.name, "formula", "had no calculated value, so the text that was typed is read")
	formulas.add(r.formulas.line, r.formulas.count)
	r.formulas = formulas
	s := &xlsxSource{sheetReader: r, merges: mergeFiller{part: r.sheet.part}, left: xlsxColumns}
	width := 0
	for _, r := range r.head {
		s.left = min(s.left, slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" }))
		width = max(width, len(r.cells))
	}
	rows := slices.Clone(r.head)
	for i := range rows {
		rows[i].cells = slices.Concat(rows[i].cells, make([]string, width-len(rows[i].cells)))[s.left:]
	}
	var l layout
	if width-s.left == 1 {
		l = singleColumnLayout(rows, true, in.options)
	} else {
		l = findLayout(rows, in.options)
	}
	in.growing = true
	s.table, err = newTable(in, rows, l, Null)
	return s, err
}

// chooseSheet takes the sheet asked for, or the first that is more than a cover or notes.
func (in *opened) chooseSheet(book *workbook) (*sheetReader, error) {
	var names []string
	for _, s := range book.sheets {
		names = append(names, s.name)
	}
	if want := in.options.Sheet; want != "" {
		i := NewMatcher(names).Find(want)
		if i < 0 {
			return nil, unknownSheet.errorf(in.name, 0, "has no sheet %q, only %s", want, abridge(quoteAll(names)))
		}
		return in.openSheet(book, book.sheets[i])
	}
	var best *sheetReader
	used := 0
	for _, s := range book.sheets {
		if s.hidden && best != nil {
			continue
		}
		r, err := in.openSheet(book, s)
		if err != nil {
			return nil, err
		}
		used += min(len(r.head), 1)
		if best == nil || best.sheet.hidden || len(r.head) > 3*len(best.head) && len(best.head) < 30 {
			best = r
		}
	}
	if used > 1 {
		in.notes.add(chosenSheet, in.name, "%s: read sheet %q of %s; --sheet chooses another", in.name, best.sheet.name, abridge(quoteAll(names)))
	}
	return best, nil
}

func (in *opened) openSheet(book *workbook, s sheet) (*sheetReader, error) {
	r := &sheetReader{sheet: s, book: book, formulas: new(tally)}
	src, err := s.part.Open()
	if err != nil {
		return nil, r.sheetError(in.name, err)
	}
	in.closers = append(in.closers, src)
	r.tagScanner = newTagScanner(counted{src, &r.done})
	for last := 0; len(r.head) < detectionRows; last = r.row.line {
		if err := r.nextRow(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, r.sheetError(in.name, err)
		}
		r.head = append(r.head, row{
			cells: slices.Clone(r.row.cells), types: slices.Clone(r.row.types), line: r.row.line, afterGap: r.row.line > last+1,
		})
	}
	return r, nil
}

func (r *sheetReader) sheetError(file string, err error) error {
	return partError(file, r.row.line, fmt.Sprintf("sheet %q", r.sheet.name), err)
}

// nextRow reads the next row that is not empty.
func (r *sheetReader) nextRow() (err error) {
	for column := 0; err == nil; {
		err = r.nextTag()
		switch {
		case errors.Is(err, io.EOF) && column > 0:
			return io.ErrUnexpectedEOF
		case err != nil:
		case r.name == "c" && r.opens:
			column, err = r.cell(column)
		case r.name == "row" && r.opens:
			column = 0
			r.row = row{cells: r.row.cells[:0], types: r.row.types[:0], line: r.row.line + 1}
			if line, err := strconv.Atoi(r.attribute("r")); err == nil && line <= xlsxRows {
				r.row.line = max(line, r.row.line)
			}
		case r.name == "row" && !r.row.isEmpty():
			return nil
		case r.name == "row":
			column = 0
		}
	}
	return err
}

// cell reads a cell, which is in the given column unless it says otherwise, and returns the next column.
func (r *sheetReader) cell(column int) (int, error) {
	var style, cellType string
	for name, value := range r.attributes {
		switch name {
		case "r":
			column = columnOf(value)
		case "s":
			style = value
		case "t":
			cellType = value
		}
	}
	if column < 0 || column >= xlsxColumns {
		return 0, errColumnLimit
	}
	raw, err := r.content()
	if r.hasFormula && !r.book.isResult(raw, cellType) {
		raw = unescapeXLSX(string(appendUnescapedXML([]byte("="), r.formula)))
		cellType = "str"
		r.formulas.add(r.row.line, 1)
	}
	if err != nil || raw == "" {
		return column + 1, err
	}
	text, kind, err := r.book.value(raw, cellType, style)
	setCell(&r.row, column, text, kind)
	return column + 1, err
}

// columnOf returns the column of a reference such as B7, from 0.
func columnOf(reference string) int {
	column := -1
	for i := 0; i < min(len(reference), 4) && reference[i] > '9'; i++ {
		column = (column+1)*26 + int(reference[i]|0x20) - 'a'
	}
	return column
}

func setCell(r *row, column int, text string, kind Type) {
	for len(r.cells) <= column {
		r.cells = append(r.cells, "")
		r.types = append(r.types, Null)
	}
	r.cells[column] = text
	r.types[column] = kind
}

// isResult reports whether the value stored with a formula was calculated. Where it was
// not, the formula is most often a text that starts with =, such as "=) thanks".
func (b *workbook) isResult(raw, cellType string) bool {
	switch cellType {
	case "", "n": // openpyxl stores nothing; XlsxWriter stores 0, and asks for a calculation
		return raw != "" && (raw != "0" || !b.uncalculated)
	case "e": // what Excel makes of "-bad service"
		return raw != "#NAME?"
	}
	return true
}

func (b *workbook) value(raw, cellType, style string) (string, Type, error) {
	switch cellType {
	case "s":
		i, err := strconv.Atoi(raw)
		if err != nil || i < 0 || i >= len(b.strings) {
			return "", Null, errors.New("a cell names a shared string that is missing")
		}
		return b.strings[i], Text, nil
	case "b":
		return strconv.FormatBool(raw == "1" || raw == "true"), Bool, nil
	case "d":
		moment, err := parseMoment(strings.TrimSuffix(raw, "Z"))
		if err == nil && len(raw) == len(dateLayout) {
			return raw, Date, nil
		} else if err == nil {
			return moment.Format(timestampLayout), Timestamp, nil
		}
	case "", "n":
		var s numberStyle
		if style != "" {
			if i, _ := strconv.Atoi(style); 0 <= i && i < len(b.styles) {
				s = b.styles[i]
			}
		}
		text, kind := s.show(raw, b.from1904)
		return text, kind, nil
	}
	return raw, Text, nil
}

func (s *xlsxSource) takeRow() (row, error) {
	if len(s.head) > 0 {
		r := s.head[0]
		s.head = s.head[1:]
		return r, nil
	}
	err := s.nextRow()
	return s.row, err
}

func (s *xlsxSource) next(b *batch) error {
	in := s.table.in
	for before := len(b.records); len(b.records) == before; {
		r, err := s.takeRow()
		if err == nil && s.table.above == 0 { // a tall title or header must not become data
			err = s.merges.fill(&r)
		}
		if errors.Is(err, io.EOF) {
			return s.table.finish(err)
		} else if err != nil {
			return s.sheetError(in.name, err)
		}
		if s.line > 0 {
			s.table.gap = r.line - s.line - 1
			s.table.gapLine = s.line + 1
		}
		s.line = r.line
		left := min(s.left, len(r.cells))
		if margin := (row{cells: r.cells[:left]}); !margin.isEmpty() {
			return malformed.errorf(in.name, r.line, "a cell lies left of the table; give its column a name in the header")
		}
		r.cells = r.cells[left:]
		r.types = r.types[left:]
		if err := s.table.add(b, r); err != nil {
			return err
		}
	}
	in.advance(float64(s.done.Load()) / float64(s.sheet.part.UncompressedSize64))
	return nil
}
