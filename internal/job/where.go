package job

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/kith/corpora"
)

// condition is a test such as "stars>=4".
type condition struct {
	col             int
	source          string
	operator, value string
	number          float64
	day             date
	isNumber, isDay bool
}

// filter keeps the records that meet all its conditions.
type filter struct {
	conditions []condition
	refused    int
}

func (s *sheet) filter(where []string) (*filter, error) {
	f := &filter{}
	for _, source := range where {
		at := strings.IndexAny(source, "<>=!")
		rest := strings.TrimLeft(source[max(at, 0):], "<>=!")
		c := condition{source: source, operator: strings.TrimSuffix(source[max(at, 0):], rest), value: unquote(rest)}
		if at < 1 || unquote(source[:at]) == "" || !isAmong(c.operator, "= == != <> < <= > >=") {
			return nil, usagef("--where is %q, but must be a column, one of = != < <= > >=, and a value, as in 'stars>=4'", source)
		}
		var err error
		if c.col, err = s.given("where", unquote(source[:at])); err != nil {
			return nil, err
		}
		c.number, c.isNumber = readNumber(c.value)
		c.day, c.isDay = readDate(c.value)
		if c.isOrdering() && !c.isNumber && (!c.isDay || c.day.twoReadings()) {
			return nil, usagef("--where %s compares with %q, which is neither a number nor a date such as 2024-01-31", Quote(source), c.value)
		}
		f.conditions = append(f.conditions, c)
	}
	return f, nil
}

func unquote(s string) string {
	if s = strings.TrimSpace(s); len(s) >= 2 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : len(s)-1]
	}
	return s
}

func (f *filter) keeps(r *corpora.Record) (bool, error) {
	for i := range f.conditions {
		c := &f.conditions[i]
		met, err := c.isMet(strings.TrimSpace(r.Cell(c.col)))
		if err != nil {
			return false, faultAt(r, err)
		}
		if !met {
			f.refused++
			return false, nil
		}
	}
	return true, nil
}

func (f *filter) notices() []string {
	if f.refused == 0 {
		return nil
	}
	return []string{"--where left out " + plural(f.refused, "row")}
}

func (c *condition) isOrdering() bool {
	return strings.ContainsAny(c.operator, "<>") && c.operator != "<>"
}

func (c *condition) isMet(cell string) (bool, error) {
	order, comparable := c.compare(cell)
	switch {
	case !c.isOrdering():
		// As numbers, two long ids could round to one.
		equal := strings.EqualFold(cell, c.value) || comparable && order == 0 && len(cell) < 16
		return equal == (c.operator[0] == '='), nil
	case comparable:
		return order < 0 && c.operator[0] == '<' || order > 0 && c.operator[0] == '>' || order == 0 && len(c.operator) == 2, nil
	case cell == "" || isAmong(strings.ToLower(cell), "na n/a nan null none ? -"):
		return false, nil
	}
	return false, fmt.Errorf("--where %s cannot compare %q; it takes numbers, and dates with one reading", Quote(c.source), shorten(cell, 40))
}

func (c *condition) compare(cell string) (order int, comparable bool) {
	if c.isNumber {
		number, ok := readNumber(cell)
		return cmp.Compare(number, c.number), ok
	}
	if !c.isDay {
		return 0, false
	}
	day, ok := readDate(cell)
	return day.time().Compare(c.day.time()), ok && !day.twoReadings()
}
