package job

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kith/corpora"
)

// rank is how well a column suits a role. The highest wins, and a tie is ambiguous.
type rank int

const (
	unfit rank = iota
	lastResort
	possible
	plausible
	hinted // by its name too
	likely
	named
	declared // by the format
)

// best returns the free columns that rank highest, and their rank.
func (s *sheet) best(taken []int, rankOf func(col int) rank) (cols []int, top rank) {
	for col := range s.columns {
		if slices.Contains(taken, col) || s.columns[col].Role == corpora.AsideRole {
			continue
		}
		switch r := rankOf(col); {
		case r > top:
			cols, top = []int{col}, r
		case r == top && r != unfit:
			cols = append(cols, col)
		}
	}
	return cols, top
}

func (s *sheet) withRole(role corpora.Role) int {
	return slices.IndexFunc(s.columns, func(c corpora.Column) bool { return c.Role == role })
}

func (s *sheet) textRank(col int) rank {
	switch c := &s.columns[col]; {
	case c.Role == corpora.TextRole:
		return declared
	case c.Role != corpora.NoRole, c.Nominal != nil, c.Type != corpora.Text && c.Type != corpora.Untyped && c.Type != corpora.Null:
		return unfit
	}
	p, h := s.profile(col), s.heading(col)
	isCategory := p.repeats() && p.words < 3
	switch {
	case h.is("text") && (p.filled == 0 || p.isWords()):
		return named
	case !p.isWords() || h.is(labelWords) || s.isID(col):
		return unfit
	case h.has("text") && !isCategory && !h.has(labelWords):
		return likely
	case 3*p.filled < p.rows || h.endsIn(asideWords) || h.endsIn(themeWords):
		return when(!isCategory, lastResort)
	case h.has(textWords) && !isCategory && p.words >= 1.5, p.words >= 6, p.words >= 3 && !p.repeats():
		return plausible
	case h.has(textWords) && !isCategory:
		return possible
	}
	return when(!p.repeats() || p.words >= 3, lastResort)
}

func when(condition bool, r rank) rank {
	if condition {
		return r
	}
	return unfit
}

// guessText finds the text column, or none unless a column reaches the least rank.
func (s *sheet) guessText(taken []int, least rank) (int, error) {
	switch cols, top := s.best(taken, s.textRank); {
	case top < least:
		return none, nil
	case len(cols) > 1:
		longest := slices.MaxFunc(cols, func(a, b int) int { return int(100 * (s.profile(a).words - s.profile(b).words)) })
		return none, usagef("%s has %d columns that could be the text:\n%s\nChoose with %s, or join them with --text %s",
			s.name, len(cols), s.list(cols), s.flagFor("text", longest), Quote(strings.Join(s.names(cols[:2]...), ",")))
	default:
		return cols[0], nil
	}
}

func (s *sheet) labelRank(col int) rank {
	const fewClasses = 20
	c, h := &s.columns[col], s.heading(col)
	p := s.profile(col)
	switch {
	case c.LabelNames != nil, h.is(labelWords) && (p.filled > 0 || len(s.columns) <= 2):
		return named
	case p.filled == 0 || p.mostly(p.dates+p.links) || s.isID(col) || p.words >= 8:
		return unfit
	}
	const tooFewToTell = 10
	isClasses := p.repeats() || p.filled <= tooFewToTell
	isDiscrete := c.Type != corpora.JSON && 2*p.filled >= p.rows && p.fractions == 0
	switch {
	case h.endsIn(labelWords) && (isClasses || p.isWords()), h.endsIn(themeWords) && (isClasses || p.isWords()):
		return likely
	case h.is("y") && s.named("x") == none && isClasses && p.fractions == 0:
		return likely
	case h.endsIn(gradeWords) && isClasses && p.distinct <= fewClasses:
		return hinted
	case !isDiscrete:
		return unfit
	case p.distinct == 1:
		return lastResort
	case p.repeats() && (p.distinct <= fewClasses || s.header && p.isWords()):
		return plausible
	case p.repeats():
		return possible
	}
	return when(isClasses || p.isWords() && !p.isUnique(), lastResort)
}

func (s *sheet) guessLabel(taken []int) (int, error) {
	if col := s.withRole(corpora.LabelRole); col != none && !slices.Contains(taken, col) {
		return col, nil
	}
	cols, top := s.best(taken, s.labelRank)
	if top == hinted || top == likely {
		// A column that few rows fill, such as a checked subset, yields to a full one.
		fullest := s.profile(slices.MaxFunc(cols, func(a, b int) int { return s.profile(a).filled - s.profile(b).filled }))
		cols = slices.DeleteFunc(cols, func(col int) bool { return 4*s.profile(col).filled < fullest.filled })
	}
	switch {
	case len(cols) == 0 && s.withRole(corpora.TextRole) != none:
		return none, fmt.Errorf("%s holds texts without labels; if each file is a class, add --label-from file", s.name)
	case len(cols) == 0:
		return none, fmt.Errorf("%s has no column that looks like a label; name it with --label. Its columns:\n%s", s.name, s.listAll())
	case len(cols) > 1:
		return none, usagef("%s has %d columns that could be the label:\n%s\nChoose with %s or %s",
			s.name, len(cols), s.list(cols), s.flagFor("label", cols[0]), s.flagFor("label", cols[len(cols)-1]))
	}
	return cols[0], nil
}

// isID reports whether a column identifies or numbers something, and so is never a feature.
func (s *sheet) isID(col int) bool {
	c, h := &s.columns[col], s.heading(col)
	if c.Nominal != nil || s.isSparse() {
		return false
	}
	p := s.profile(col)
	isKey := p.isUnique() && p.fractions == 0 && p.words < 1.5
	switch {
	case h.endsIn(idWords), len(h) > 1 && h[0] == "id":
		return true
	case c.Unnamed:
		return p.serial || s.header && col == 0 && isKey
	}
	return isKey && (h.is(indexNames) || len(h) > 1 && h.endsIn("no nr key") || len(h) == 1 && strings.HasSuffix(h[0], "id") && len(h[0]) > 5)
}

// guessID finds the column that names each row. The ids of people and products are not kept.
func (s *sheet) guessID(taken []int) int {
	if s.isSparse() {
		return none
	}
	cols, _ := s.best(taken, func(col int) rank {
		if h := s.heading(col); h.is(idWords) {
			return named
		} else if len(h) == 2 && h.endsIn(idWords) && h[:1].is(recordWords) {
			return when(s.profile(col).isUnique(), likely)
		}
		return unfit
	})
	if len(cols) != 1 {
		return none
	}
	return cols[0]
}

// guessFeatures divides the free columns of a table into features and the rest.
func (s *sheet) guessFeatures(taken []int) (features, rest []int) {
	for col, c := range s.columns {
		switch {
		case slices.Contains(taken, col) || c.Role == corpora.AsideRole:
		case c.Nominal != nil || s.isSparse() || s.isMeasure(col):
			features = append(features, col)
		case s.profile(col).filled > 0:
			rest = append(rest, col)
		}
	}
	return features, rest
}

// isMeasure reports whether a column holds numbers or categories.
func (s *sheet) isMeasure(col int) bool {
	const fewRows = 20
	p := s.profile(col)
	if s.columns[col].Type == corpora.JSON || s.columns[col].Unnamed && s.header || s.isID(col) || p.mostly(p.dates+p.links) {
		return false
	}
	return p.mostly(p.numbers) || p.filled > 0 && (p.repeats() || p.distinct < p.filled && p.filled < fewRows)
}
