package job

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kith/corpora"
)

// none is the place of a column that is not there.
const none = -1

// sheet is what is known of an input while its columns are chosen.
type sheet struct {
	name     string
	format   corpora.Format
	columns  []corpora.Column
	header   bool
	sample   []corpora.Record
	profiles map[int]*profile
	byName   map[string]int
}

func newSheet(in *corpora.Reader, sample []corpora.Record) *sheet {
	s := &sheet{name: "the input", format: in.Format(), columns: in.Columns(), header: in.HasHeader(), sample: sample, profiles: map[int]*profile{}}
	if files := in.Files(); len(files) == 1 && len(sample) > 0 {
		s.name = sample[0].File
	}
	return s
}

func (s *sheet) isSparse() bool { return len(s.sample) > 0 && s.sample[0].At != nil }

// named finds the column of this name or, failing that, the one that differs only in case or spacing.
func (s *sheet) named(name string) int {
	if s.byName == nil {
		s.byName = make(map[string]int, len(s.columns))
		for col, c := range s.columns {
			s.byName[c.Name] = col
		}
	}
	if col, ok := s.byName[name]; ok {
		return col
	}
	if s.isSparse() && isWhole(name) {
		return none
	}
	key := corpora.NameKey(name)
	return slices.IndexFunc(s.columns, func(c corpora.Column) bool { return corpora.NameKey(c.Name) == key })
}

// given finds the column that a flag names, and none for a flag that is not set.
func (s *sheet) given(flag, name string) (int, error) {
	if name == "" {
		return none, nil
	}
	if col := s.named(name); col != none {
		return col, nil
	}
	if number, err := strconv.Atoi(strings.TrimSpace(name)); err == nil && number >= 1 && number <= len(s.columns) {
		return number - 1, nil
	}
	return none, usagef("%s has no column %q for --%s. Its columns:\n%s", s.name, name, flag, s.listAll())
}

func (s *sheet) givenAll(flag string, names []string) ([]int, error) {
	if len(names) > 1 {
		if col := s.named(strings.Join(names, ",")); col != none {
			return []int{col}, nil
		}
	}
	var cols []int
	for _, name := range names {
		col, err := s.given(flag, name)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(cols, col):
			return nil, usagef("--%s names the column %q twice", flag, s.columns[col].Name)
		case col != none:
			cols = append(cols, col)
		}
	}
	return cols, nil
}

func (s *sheet) names(cols ...int) []string {
	var names []string
	for _, col := range cols {
		if col != none {
			names = append(names, s.columns[col].Name)
		}
	}
	return names
}

func (s *sheet) nameOf(col int) string { return strings.Join(s.names(col), "") }

func (s *sheet) all() []int {
	cols := make([]int, len(s.columns))
	for col := range cols {
		cols[col] = col
	}
	return cols
}

func (s *sheet) listAll() string { return s.list(s.all()) }

// list shows columns with their numbers and first values.
func (s *sheet) list(cols []int) string {
	const shown, longestName, longestValue = 30, 32, 36
	var lines []string
	for _, col := range cols[:min(len(cols), shown)] {
		var values []string
		for _, value := range s.profile(col).samples {
			values = append(values, strconv.Quote(shorten(value, longestValue)))
		}
		name := shorten(s.columns[col].Name, longestName)
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  %2d  %-16s  %s", col+1, name, strings.Join(values, ", ")), " "))
	}
	if len(cols) > shown {
		lines = append(lines, fmt.Sprintf("  and %d more", len(cols)-shown))
	}
	return strings.Join(lines, "\n")
}

// flagFor is the flag that picks a column, fit for pasting into a shell.
func (s *sheet) flagFor(flag string, col int) string {
	name := s.columns[col].Name
	if number := strconv.Itoa(col + 1); (s.columns[col].Unnamed || Quote(name) != name) && s.named(number) == none {
		name = number
	}
	return "--" + flag + " " + Quote(name)
}

// Quote makes a word safe to paste into a POSIX shell.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// shorten puts a text on one line of at most so many characters.
func shorten(text string, most int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return string(runes)
}

func quoteSome(names []string) string {
	const shown = 8
	quoted := make([]string, min(len(names), shown))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}
