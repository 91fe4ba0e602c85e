package corpora

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// schema is the union of the inputs' columns, in order of first appearance.
type schema struct {
	columns    []Column
	byKey      map[string][]int32
	claimedBy  []int   // the last input that had each column
	indexed    []int32 // the columns of svmlight's indexes, from 1; 0 for none, since the label comes before
	input      int
	headerless bool // the first table had no header
	snapshot   atomic.Pointer[[]Column]
	shared     int // columns that the snapshot shares, and that so cannot change
}

func (s *schema) publish() {
	if s.shared != len(s.columns) {
		columns := slices.Clip(s.columns)
		s.snapshot.Store(&columns)
		s.shared = len(columns)
	}
}

func (s *schema) published() []Column {
	if columns := s.snapshot.Load(); columns != nil {
		return *columns
	}
	return nil
}

// place returns where a column of the current input goes: to an earlier input's
// column of the same name, or else to a new one.
func (s *schema) place(c Column) int32 {
	key := NameKey(c.Name)
	found, taken := int32(-1), 0
	for _, at := range s.byKey[key] {
		if s.claimedBy[at] == s.input {
			taken++
		} else if found < 0 || s.columns[at].Name == c.Name {
			found = at
		}
	}
	if found >= 0 {
		s.claimedBy[found] = s.input
		return found
	}
	if name := c.Name; s.has(name) {
		for n := taken + 1; s.has(c.Name); n++ {
			c.Name, c.heading = name+"_"+strconv.Itoa(n), &name
		}
	}
	if s.byKey == nil {
		s.byKey = map[string][]int32{}
	}
	found = int32(len(s.columns))
	s.columns = append(s.columns, c)
	s.claimedBy = append(s.claimedBy, s.input)
	s.byKey[key] = append(s.byKey[key], found)
	if renamed := NameKey(c.Name); renamed != key {
		s.byKey[renamed] = append(s.byKey[renamed], found)
	}
	return found
}

// index returns the column of an svmlight index from 1. Up to MaxColumns the
// lower indexes get columns with it, so that a file's columns are in order. Above
// that only those that occur do. There may be millions, so they stay out of byKey.
func (s *schema) index(i int) int32 {
	if i <= len(s.indexed) && s.indexed[i-1] != 0 {
		return s.indexed[i-1]
	}
	s.indexed = append(s.indexed, make([]int32, max(i-len(s.indexed), 0))...)
	from := i
	for i <= MaxColumns && from > 1 && s.indexed[from-2] == 0 {
		from--
	}
	for index := from; index <= i; index++ {
		s.indexed[index-1] = int32(len(s.columns))
		s.columns = append(s.columns, Column{Name: strconv.Itoa(index), Type: Number})
		s.claimedBy = append(s.claimedBy, s.input)
	}
	return s.indexed[i-1]
}

// isClaimed reports whether the current input has a column of this name.
func (s *schema) isClaimed(name string) bool {
	return slices.ContainsFunc(s.byKey[NameKey(name)], func(at int32) bool { return s.claimedBy[at] == s.input })
}

func (s *schema) has(name string) bool {
	return slices.ContainsFunc(s.byKey[NameKey(name)], func(at int32) bool { return s.columns[at].Name == name })
}

// settle gives a type to a column that had only nulls so far.
func (s *schema) settle(at int32, t Type) {
	if s.columns[at].Type != Null || t == Null {
		return
	}
	if int(at) < s.shared {
		s.columns, s.shared = slices.Clone(s.columns), 0
	}
	s.columns[at].Type = t
}

// bind places all the columns of an input, and reports how they fit earlier inputs.
func (in *opened) bind(columns []Column) ([]int32, error) {
	s := in.schema
	before := len(s.columns)
	at := make([]int32, len(columns))
	if before == 0 {
		s.headerless = !in.header
	} else if s.headerless || !in.header {
		if own := before - countFunc(s.columns, func(c Column) bool { return c.partition }); len(columns) != own {
			return nil, mismatchedColumns.errorf(in.name, 0, "has %s where earlier inputs have %d, and without headers on both they cannot be matched",
				plural(len(columns), "column"), own)
		}
		for i := range at {
			at[i] = int32(i)
		}
		return at, nil
	}
	for i, c := range columns {
		at[i] = s.place(c)
	}
	var lacking []string
	for i, c := range s.columns[:before] {
		if s.claimedBy[i] != s.input && !c.Unnamed && !c.partition && !c.InList {
			lacking = append(lacking, strconv.Quote(c.Name))
		}
	}
	if len(lacking) > 0 && slices.Min(at) >= int32(before) {
		return nil, mismatchedColumns.errorf(in.name, 0, "shares no column name with the earlier inputs, which have %s", abridge(lacking))
	}
	if len(lacking) > 0 {
		in.notes.add(mismatchedColumns, in.name, "%s lacks %s, which earlier inputs have; its rows are empty there", in.name, abridge(lacking))
	}
	return at, nil
}

func abridge(names []string) string {
	const most = 8
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	}
	return strings.Join(names, ", ")
}
