package job

import (
	"strconv"
	"strings"
	"unicode"

	"example.com/kith/corpora"
)

// profile is what the sampled cells of a column look like.
type profile struct {
	rows, filled, distinct int
	numbers, fractions     int // fractions are the numbers that are not whole
	dates, links           int
	words                  float64 // in a filled cell, on average
	serial                 bool    // it counts the rows
	samples                []string
}

func (s *sheet) profile(col int) *profile {
	if s.profiles[col] == nil {
		s.profiles[col] = newProfile(s.sample, col)
	}
	return s.profiles[col]
}

func newProfile(sample []corpora.Record, col int) *profile {
	const samplesKept = 3
	p := &profile{rows: len(sample), serial: isSerial(sample, col)}
	seen := map[string]bool{}
	for _, record := range sample {
		cell := strings.TrimSpace(record.Cell(col))
		if cell == "" {
			continue
		}
		p.add(cell)
		if key := strings.ToLower(cell); !seen[key] {
			if seen[key] = true; len(p.samples) < samplesKept {
				p.samples = append(p.samples, cell)
			}
		}
	}
	p.distinct, p.words = len(seen), p.words/float64(max(p.filled, 1))
	return p
}

func (p *profile) add(cell string) {
	p.filled++
	words := countWords(cell)
	p.words += words
	if number, ok := readNumber(cell); ok {
		p.numbers++
		if number != float64(int64(number)) {
			p.fractions++
		}
	} else if _, ok := readDate(cell); ok {
		p.dates++
	} else if strings.Trim(cell, "0123456789.,+-−%$€£¥₹' \u00a0\u202f") == "" && strings.ContainsAny(cell, "0123456789") {
		p.numbers, p.fractions = p.numbers+1, p.fractions+1 // an amount, such as $1,200.50
	} else if words == 1 && strings.Contains(cell, "://") {
		p.links++
	}
}

func (p *profile) mostly(count int) bool { return 2*count > p.filled }

// isWords reports whether the cells are more than numbers, dates and addresses.
func (p *profile) isWords() bool { return p.filled > 0 && !p.mostly(p.numbers+p.dates+p.links) }

// repeats reports whether the column has few enough values to be a category.
func (p *profile) repeats() bool { return 2*p.distinct <= p.filled }

func (p *profile) isUnique() bool { return p.filled > 0 && 10*p.distinct >= 9*p.filled }

func isSerial(sample []corpora.Record, col int) bool {
	const least, enough = 10, 50
	if len(sample) < least {
		return false
	}
	start, _ := strconv.Atoi(sample[0].Cell(col))
	for i, record := range sample[:min(len(sample), enough)] {
		if strings.TrimSpace(record.Cell(col)) != strconv.Itoa(start+i) {
			return false
		}
	}
	return start == 0 || start == 1
}

// countWords takes three letters of a script without spaces for a word.
func countWords(cell string) float64 {
	const enough = 400
	words, inWord := 0.0, false
	for _, r := range cell[:min(len(cell), enough)] {
		switch {
		case r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			words += 1.0 / 3
		case unicode.IsSpace(r):
			inWord = false
		case !inWord:
			words, inWord = words+1, true
		}
	}
	return max(words, 1)
}

// readNumber takes a dot or a comma as the decimal mark.
func readNumber(cell string) (float64, bool) {
	if cell = strings.TrimSpace(cell); cell == "" || cell[0] > '9' || cell[len(cell)-1] > '9' {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return number, err == nil
}

func isWhole(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789") == "" }
