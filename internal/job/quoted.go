package job

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/kith/corpora"
	"example.com/kith/internal/cell"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// checkQuoted refuses a file of changes whose texts show that its row numbers are another model's.
func (s *sheet) checkQuoted(m *pipeline.Model, key int, records []*corpora.Record, numbers []int) error {
	col := s.named(shapeOf(m).exported(TextColumn))
	if col == none || col == key { // a file of lines calls its one column so
		return nil
	}
	texts, err := study.RowTexts(m, numbers)
	if err != nil {
		return err
	}
	hasFeatures := len(m.Features()) > 0
	for i, record := range records {
		quoted := record.Cell(col)
		text, exists := texts[numbers[i]]
		lacksOnlyFeatures := hasFeatures && strings.HasPrefix(foldSaved(text), foldSaved(quoted)+",")
		if exists && !lacksOnlyFeatures && !couldBeSaved(text, quoted) {
			return badRow.at(record).sayf("row %d has another text in this model: %q, not %q; the file was made for another model, "+
				"or for an earlier one. If the numbers are right, delete its column \"text\"", numbers[i], shorten(text, 60), shorten(quoted, 60))
		}
	}
	return nil
}

// foldSaved drops what saving may change in any text: space, control characters, case and the apostrophe before a formula.
func foldSaved(text string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) || r == unicode.ReplacementChar {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(text))
	return strings.TrimLeft(visible, "'")
}

// couldBeSaved reports whether a spreadsheet that was given the text could have saved it as this cell.
func couldBeSaved(text, saved string) bool {
	const longCell, shownDigits = 32_000, 1e-5
	a, b := foldSaved(text), foldSaved(saved)
	x, textForm := cell.ReadNumber(strings.TrimSpace(text))
	y, savedForm := cell.ReadNumber(strings.TrimSpace(saved))
	_, isDate := cell.ReadDate(strings.TrimSpace(text))
	hasDigit := func(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }
	switch {
	case a == b, b == "":
		return true
	case len(saved) > longCell: // cut short
		return strings.HasPrefix(a, strings.TrimSuffix(b, "…"))
	case textForm.IsNumber() && savedForm.IsNumber():
		return math.Abs(x-y) <= shownDigits*math.Abs(x)
	case strings.IndexAny(a, "=+-@") == 0 && b[0] == '#' && cell.IsMissingLabel(saved): // a formula's error
		return true
	case isDate || hasDigit(a) && !strings.ContainsFunc(a, unicode.IsLetter): // 10/10 comes back as 10-Oct
		return hasDigit(b) && len(b) <= len("wednesday,30september2026")
	}
	return lostOnlyCharacters(a, b)
}

// lostOnlyCharacters is true if saving in a narrow encoding left question marks, and the same words around them.
func lostOnlyCharacters(text, saved string) bool {
	kept := []rune(strings.ReplaceAll(saved, "?", ""))
	isLost := func(r rune) bool { return r == '?' || r > unicode.MaxASCII && !slices.Contains(kept, r) }
	return strings.Contains(saved, "?") && slices.ContainsFunc(kept, unicode.IsLetter) && slices.Equal(slices.DeleteFunc([]rune(text), isLost), kept)
}
