package corpora

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// mostTitleRows is how far down a header is looked for.
const mostTitleRows = 20

// row is a row of a text table or a sheet.
type row struct {
	cells    []string
	types    []Type // nil in a text table
	line     int
	quoted   bool // some cell was in quotes
	afterGap bool // an empty row is above it
}

func (r row) isEmpty() bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return !isBlank(cell) })
}

func (r row) filled() int { return len(r.cells) - countFunc(r.cells, isBlank) }

// layout says where a table starts among the rows that are not empty.
type layout struct {
	skip   int // title rows
	header bool
}

// width is the header's, or else that of most rows. Where rows differ widely,
// it takes the narrow ones to be right and the rest to have separators in a text.
func (l layout) width(rows []row) int {
	if l.header {
		return len(rows[l.skip].cells)
	}
	rows = rows[l.skip:]
	widths := make([]int, len(rows))
	for i, r := range rows {
		widths[i] = len(r.cells)
	}
	slices.Sort(widths)
	if low := widths[len(widths)/20]; low > 1 && widths[len(widths)/4] != widths[len(widths)-1] {
		return low
	}
	return widths[len(widths)/2]
}

// findLayout looks for the row that is least like the rows below it. Rows above
// it count as titles only if they are narrower or an empty row sets them off.
func findLayout(rows []row, o *ReadOptions) layout {
	header := o.Header
	if header != nil && !*header {
		return layout{}
	}
	if at := findNames(rows, o.Names); at >= 0 {
		return layout{skip: at, header: true}
	}
	best, bestScore := 0, headerScore(rows[0], rows[1:])
	if len(rows) > 2 && len(rows[0].cells) == 1 && len(rows[2].cells) > 1 && !isFamiliarName(rows[0].cells[0]) {
		bestScore = 0
	}
	widest := rows[0].filled()
	for i := 1; i < min(len(rows), mostTitleRows); i++ {
		if rows[i].afterGap && bestScore < 4 || rows[i].filled() > widest {
			if score := headerScore(rows[i], rows[i+1:]); score >= 2 && (score > bestScore || widest == 1) {
				best, bestScore = i, score
			}
		}
		widest = max(widest, rows[i].filled())
	}
	if titles := max(titlesAboveGap(rows), commentRows(rows)); best < titles && bestScore < 4 {
		return layout{skip: titles, header: header != nil || headerScore(rows[titles], rows[titles+1:]) > 0}
	}
	return layout{skip: best, header: bestScore > 0 || header != nil}
}

// findNames returns the first leading row that has an expected name and is no
// narrower than the next, as a title would be; or -1. Rows above it must be titles.
func findNames(rows []row, names []string) int {
	isExpected := func(cell string) bool {
		return len(cell) < 200 && !isBlank(cell) && !isNumeric(cell) &&
			slices.ContainsFunc(names[:min(len(names), 64)], func(name string) bool { return NameKey(name) == NameKey(cell) })
	}
	widest := 0
	for i, r := range rows[:min(len(rows), mostTitleRows)] {
		isTitle := r.filled() == 1 && i+1 < len(rows) && rows[i+1].filled() > 2 || i+1 < len(rows) && r.filled() < rows[i+1].filled() && rows[i+1].afterGap
		if (r.filled() > widest || r.afterGap && i < 4) && !isTitle && slices.ContainsFunc(r.cells, isExpected) {
			return i
		}
		widest = max(widest, r.filled())
	}
	return -1
}

// commentRows counts the lines like "# Exported on Monday" above a wider table.
func commentRows(rows []row) int {
	n := slices.IndexFunc(rows, func(r row) bool { return r.filled() > 1 || !strings.HasPrefix(r.cells[0], "# ") })
	if n < 0 || rows[n].filled() == 1 {
		return 0
	}
	return n
}

// titlesAboveGap counts the rows above the first empty one, if all are narrower than the rows below it.
func titlesAboveGap(rows []row) int {
	gap := 1 + slices.IndexFunc(rows[1:min(len(rows), mostTitleRows)], func(r row) bool { return r.afterGap })
	byFilled := func(a, b row) int { return a.filled() - b.filled() }
	if gap == 0 || slices.MaxFunc(rows[:gap], byFilled).filled() >= slices.MinFunc(rows[gap:min(gap+3, len(rows))], byFilled).filled() {
		return 0
	}
	return gap
}

// singleColumnLayout has only the first cell's wording to go by.
func singleColumnLayout(rows []row, isTable bool, o *ReadOptions) layout {
	if o.Header != nil {
		return layout{header: *o.Header}
	}
	if at := findNames(rows, o.Names); at == 0 || at > 0 && isTable {
		return layout{skip: at, header: true}
	}
	for i, r := range rows[:min(len(rows), mostTitleRows)] {
		if (i == 0 || isTable && r.afterGap) && isFamiliarName(r.cells[0]) {
			return layout{skip: i, header: true}
		}
	}
	return layout{header: isTable && strings.Contains(rows[0].cells[0], "_") && headerScore(rows[0], rows[1:]) > 0}
}

// headerScore is positive if a row reads as the names of the columns below it.
func headerScore(names row, below []row) int {
	below = slices.DeleteFunc(slices.Clone(below), func(r row) bool { return slices.Equal(r.cells, names.cells) })
	score, plain := 0, true
	for col, cell := range names.cells[:min(len(names.cells), 64)] {
		if cell = strings.TrimSpace(cell); cell == "" {
			continue
		}
		p, words := profileColumn(below, col), len(strings.Fields(cell))
		plain = plain && words == 1 && !isNumeric(cell) && !strings.ContainsAny(cell, "!,")
		switch {
		case isNumeric(cell):
			if p.isNumeric() || p.filled == 0 {
				score -= 2
			}
		case isMissing(cell):
		case p.counts[cell] > 0:
			score -= 2
		case isFamiliarName(cell):
			score += 3
		case p.isNumeric():
			score += 2
		case p.isProse() && p.couldHold(cell):
			score -= 2
		case p.isCategorical(), p.filled > 0 && p.digits == p.filled && !strings.ContainsAny(cell, "0123456789"):
			score++
		case words > 4:
			score--
		case words == 1 && p.isProse() && !strings.Contains(cell, "."):
			score++
		}
	}
	if score == 0 && plain && len(below) < 10 || isCounting(names.cells) {
		return 1
	}
	return score
}

// isCounting knows the header 0,1,2 that pandas gives to columns without names.
func isCounting(cells []string) bool {
	if cells[0] == "" {
		cells = cells[1:]
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(i) {
			return false
		}
	}
	return len(cells) > 2
}

// profile sums up the cells of a column that have a value.
type profile struct {
	filled, numbers, digits, words int
	counts                         map[string]int
}

func profileColumn(rows []row, col int) profile {
	p := profile{counts: map[string]int{}}
	for _, r := range rows {
		if col >= len(r.cells) {
			continue
		}
		cell := strings.TrimSpace(r.cells[col])
		if isMissing(cell) {
			continue
		}
		p.filled, p.words = p.filled+1, p.words+strings.Count(cell, " ")+1
		p.counts[cell]++
		if isNumeric(cell) {
			p.numbers++
		}
		if len(cell) < 40 && strings.ContainsAny(cell, "0123456789") {
			p.digits++
		}
	}
	return p
}

func (p profile) isNumeric() bool { return p.filled > 0 && 10*p.numbers >= 9*p.filled }

func (p profile) isProse() bool { return p.filled > 0 && p.words >= 4*p.filled }

// couldHold reports whether a cell reads as one more of a column's texts: it is
// long, ends like a sentence, or is a phrase of words that they use.
func (p profile) couldHold(cell string) bool {
	words := strings.Fields(cell)
	switch {
	case strings.HasSuffix(cell, "?"): // a survey's questions are names
		return false
	case len(words) > 4, strings.HasSuffix(cell, "!"), strings.HasSuffix(cell, "."):
		return true
	case len(words) == 1, slices.ContainsFunc(words, isFamiliarWord):
		return false
	}
	words[0] = strings.ToLower(words[0]) // Names In Title Case match nothing
	for text := range p.counts {
		for word := range strings.FieldsSeq(strings.ToLower(text)) {
			words = slices.DeleteFunc(words, func(w string) bool { return w == strings.TrimRightFunc(word, unicode.IsPunct) })
		}
	}
	return len(words) == 0
}

// isCategorical reports whether a value that the column lacks would be a surprise.
func (p profile) isCategorical() bool {
	once := 0
	for _, count := range p.counts {
		if count == 1 {
			once++
		}
	}
	return p.filled >= 4 && 20*once <= p.filled
}

func isMissing(cell string) bool {
	switch cell {
	case "", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL":
		return true
	}
	return false
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isNumeric allows a decimal comma.
func isNumeric(s string) bool {
	if s == "" || strings.Trim(s, "0123456789+-.,eE") != "" {
		return false
	}
	_, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return err == nil
}

// isFamiliarName knows column names such as label, Review Text and tweetId.
func isFamiliarName(cell string) bool {
	if cell = strings.TrimSpace(cell); len(cell) > 40 || strings.ContainsAny(cell, "!?@#,;|\t") || strings.HasSuffix(cell, ".") {
		return false
	}
	if strings.Contains(cell, " ") {
		return !slices.ContainsFunc(strings.Fields(cell), func(word string) bool { return !isFamiliarWord(word) })
	}
	last := 0
	for i, r := range cell {
		if r == '_' || r == '.' {
			last = i + 1
		} else if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(cell[i-1])) {
			last = i
		}
	}
	return isFamiliarWord(cell[last:])
}

func isFamiliarWord(word string) bool {
	switch strings.TrimSuffix(strings.ToLower(word), "s") {
	case "text", "review", "tweet", "sentence", "comment", "message", "body", "content", "title", "description",
		"summary", "document", "phrase", "utterance", "headline", "feedback", "subject", "question", "verbatim",
		"label", "clas", "category", "sentiment", "rating", "score", "star", "target", "polarity", "topic", "intent",
		"id", "date", "name", "texte", "texto", "testo", "tekst", "kommentar", "commentaire", "comentario", "bewertung",
		"текст", "отзыв", "文本", "评论", "标签", "テキスト", "ラベル", "텍스트", "ข้อความ", "النص":
		return true
	}
	return false
}
