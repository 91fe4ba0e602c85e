package corpora

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
)

// workbook is the parts of an xlsx file that its sheets refer to. excelize is not
// used: its row iterator does not tell a number from a string or a date, and its
// start-up would slow every command.
type workbook struct {
	parts    map[string]*zip.File
	sheets   []sheet
	strings  []string
	styles   []numberStyle
	from1904 bool
}

type sheet struct {
	name   string
	part   *zip.File
	hidden bool
}

func openWorkbook(file io.ReaderAt, size int64) (*workbook, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, fmt.Errorf("is not a whole xlsx workbook: %w", err)
	}
	book := &workbook{parts: map[string]*zip.File{}}
	var unpacked uint64 // archive/zip fails a part that outgrows its stated size
	for _, part := range archive.File {
		book.parts[strings.ToLower(part.Name)] = part
		if unpacked += min(part.UncompressedSize64, MaxWorkbookBytes+1); unpacked > MaxWorkbookBytes {
			return nil, fmt.Errorf("unpacks to more than the limit of %d MiB; save the sheet as CSV", MaxWorkbookBytes>>20)
		}
	}
	if book.parts["xl/workbook.xml"] == nil {
		return nil, errors.New("is a zip archive but not an xlsx workbook; unpack it, or save it as .xlsx")
	}
	if err := book.readParts(); err != nil {
		return nil, fmt.Errorf("the workbook is damaged: %w", err)
	}
	return book, nil
}

func (b *workbook) readParts() error {
	var index struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		} `xml:"Relationship"`
	}
	err := errors.Join(decodePart(b.parts["xl/workbook.xml"], &index), decodePart(b.parts["xl/_rels/workbook.xml.rels"], &links))
	worksheets := map[string]*zip.File{}
	for _, link := range links.All {
		name, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			name = path.Join("xl", name)
		}
		switch part := b.parts[strings.ToLower(name)]; {
		case part == nil || err != nil:
		case path.Base(link.Type) == "worksheet":
			worksheets[link.ID] = part
		case path.Base(link.Type) == "styles" && b.styles == nil:
			err = b.readStyles(part)
		case path.Base(link.Type) == "sharedStrings" && b.strings == nil:
			err = b.readStrings(part)
		}
	}
	for _, s := range index.Sheets {
		if part := worksheets[s.ID]; part != nil {
			b.sheets = append(b.sheets, sheet{s.Name, part, s.State != "" && s.State != "visible"})
		}
	}
	if b.from1904 = index.Properties.Date1904; err == nil && len(b.sheets) == 0 {
		return errors.New("it has no sheets")
	}
	return err
}

func decodePart(part *zip.File, into any) error {
	if part == nil {
		return errors.New("a part is missing")
	}
	src, err := part.Open()
	if err != nil {
		return err
	}
	defer src.Close()
	return xml.NewDecoder(src).Decode(into)
}

func (b *workbook) readStyles(part *zip.File) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := decodePart(part, &styles)
	codes := map[int]string{}
	for _, f := range styles.Custom {
		codes[f.ID] = f.Code
	}
	for _, f := range styles.Cells {
		b.styles = append(b.styles, styleOf(f.ID, codes[f.ID]))
	}
	return err
}

func (b *workbook) readStrings(part *zip.File) error {
	src, err := part.Open()
	if err != nil {
		return err
	}
	defer src.Close()
	tags := newTagScanner(part.Name, src)
	for {
		if err := tags.nextTag(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if tags.opens && tags.name == "si" {
			text, err := tags.content()
			if err != nil {
				return err
			}
			b.strings = append(b.strings, text)
		}
	}
}

// xlsxEscape decodes the _xHHHH_ that s starts with, by which xlsx spells what XML cannot.
func xlsxEscape(s string) (rune, bool) {
	if len(s) < 7 || s[:2] != "_x" || s[6] != '_' {
		return 0, false
	}
	code, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(code), err == nil
}

func unescapeXLSX(s string) string {
	if !strings.Contains(s, "_x") {
		return s
	}
	var out strings.Builder
	for s != "" {
		if r, ok := xlsxEscape(s); ok {
			out.WriteRune(r)
			s = s[7:]
		} else {
			out.WriteByte(s[0])
			s = s[1:]
		}
	}
	return out.String()
}
