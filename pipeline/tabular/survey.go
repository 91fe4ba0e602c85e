package tabular

import "math"

// A survey counts a column's cells by form.
type survey [forms]int32

// isNominal tells a column of categories from a numeric one with stray words in it.
func (s *survey) isNominal(rows int, spellings func() map[string]int) bool {
	words := int(s[word])
	numbers := rows - words - int(s[missing]) // with the zeros that sparse rows leave out
	switch {
	case numbers == 0 || words > numbers:
		return true
	case words*20 < numbers+words:
		return false
	}
	const few, repeats = 10, 5
	wordKinds, numberKinds, allRepeat, allWhole := 0, 0, true, true
	for cell, count := range spellings() {
		switch value, f := readNumber(cell); f {
		case missing:
		case word:
			wordKinds++
			allRepeat = allRepeat && count >= repeats
		default:
			numberKinds++
			allWhole = allWhole && value == math.Trunc(value)
		}
	}
	levels := allRepeat && numberKinds <= few             // doors: 2, 3, 4, 5more
	codes := wordKinds >= few && words*5 >= numbers+words // tickets: 113803, PC 17599
	return allWhole && (levels || codes)
}

// needsRereading is false if taking every dot and comma at first sight was right.
func (s *survey) needsRereading(dot, comma role) bool {
	return s[word] > 0 || s[tooLarge] > 0 || s[dotEither] > 0 && dot != decimal || s[commaEither] > 0 && comma != decimal
}

// style is the decimal marks that unambiguous cells show.
type style struct{ dot, comma bool }

func (s *survey) style() style {
	return style{s[dotDecimal]+s[commaGrouped] > 0, s[commaDecimal]+s[dotGrouped] > 0}
}

// separatorRoles decides what 1.234 and 1,234 mean in each column: by its
// unambiguous cells or, if it has none, by those of the other numeric columns,
// provided that they agree. A separator groups thousands only in a column where
// it is seen to, since the rows to classify may come from another country.
func separatorRoles(surveys []survey) (dots, commas []role) {
	var table style
	for _, s := range surveys {
		if own := s.style(); s[word] == 0 {
			table = style{table.dot || own.dot, table.comma || own.comma}
		}
	}
	dots, commas = make([]role, len(surveys)), make([]role, len(surveys))
	for col, s := range surveys {
		own := s.style()
		if own == (style{}) && table.dot != table.comma {
			own = table
		}
		switch {
		case own.dot && own.comma:
		case own.comma:
			commas[col] = decimal
			if s[dotGrouped]+s[dotEither] > 0 {
				dots[col] = grouping
			}
		case own.dot && s[commaGrouped]+s[commaEither] > 0:
			dots[col], commas[col] = decimal, grouping
		default:
			dots[col] = decimal
		}
	}
	return dots, commas
}
