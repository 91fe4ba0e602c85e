package job

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// Grouping says how a summary divides the rows. The zero value does not.
type Grouping struct {
	By        string // a column
	Period    string // for dates, one of Periods; by default their span decides
	DateOrder string // for dates such as 01/02/2024, one of DateOrders; by default the other dates decide
}

// Periods lists the values of Grouping.Period.
func Periods() []string { return []string{"day", "week", "month"} }

// DateOrders lists the values of Grouping.DateOrder.
func DateOrders() []string { return []string{"dmy", "mdy"} }

const (
	maxGroups = 100_000
	noValue   = "(none)"
	noDate    = "(no date)"
)

// summariser counts results by the value of a column, or by its dates.
type summariser struct {
	Grouping
	col      int
	counts   *study.Counter
	readDate func(string) (date, bool) // nil unless the column holds dates
	groups   map[any]int               // by folded value, or by date
	names    []string
	dates    map[int]date // by group
}

func newSummariser(g Grouping, col int) *summariser {
	return &summariser{Grouping: g, col: col, counts: study.NewCounter(), groups: map[any]int{}, dates: map[int]date{}}
}

func (s *sheet) summariser(g Grouping) (*summariser, error) {
	switch {
	case g.Period != "" && !slices.Contains(Periods(), g.Period):
		return nil, usagef("--period is %q, but must be day, week or month", g.Period)
	case g.DateOrder != "" && !slices.Contains(DateOrders(), g.DateOrder):
		return nil, usagef("--date-order is %q, but must be dmy or mdy", g.DateOrder)
	}
	col, err := s.given("by", g.By)
	if err != nil {
		return nil, err
	}
	g.By = s.nameOf(col)
	sum := newSummariser(g, col)
	if col != none {
		sum.readDate = s.dateReader(col, g.Period != "")
	}
	if sum.readDate == nil && g.Period != "" {
		return nil, usagef("--period needs --by with a column of dates")
	}
	return sum, nil
}

func (s *sheet) dateReader(col int, wanted bool) func(string) (date, bool) {
	p := s.profile(col)
	if p.mostly(p.dates) {
		return readDate
	}
	if p.mostly(p.numbers) && (wanted || s.heading(col).has("time timestamp date created")) {
		if _, ok := readEpoch(p.samples[0]); ok {
			return readEpoch
		}
	}
	return nil
}

func (s *summariser) add(r *corpora.Record, text string, result pipeline.Result) error {
	group := 0
	if s.col != none {
		if group = s.group(strings.TrimSpace(r.Cell(s.col))); group >= maxGroups {
			return faultAt(r, fmt.Errorf("--by %s makes more than %d groups", Quote(s.By), maxGroups))
		}
	}
	s.counts.Add(group, text, result)
	return nil
}

func (s *summariser) group(cell string) int {
	name := cell
	var key any = strings.ToLower(cell)
	if cell == "" {
		name = noValue
	}
	if s.readDate != nil {
		if day, ok := s.readDate(cell); ok {
			key = day
		} else {
			key, name = noDate, noDate
		}
	}
	group, seen := s.groups[key]
	if seen {
		return group
	}
	group = len(s.names)
	if day, ok := key.(date); ok {
		s.dates[group] = day
	} else {
		key = strings.Clone(key.(string)) // the cell would keep its whole batch in memory
	}
	s.groups[key], s.names = group, append(s.names, strings.Clone(name))
	return group
}

func (s *summariser) finish() (*study.Summary, error) {
	if s.col == none {
		return s.counts.Summary("", "", nil), nil
	}
	if len(s.dates) == 0 {
		return s.counts.Summary(s.By, "", s.names), nil
	}
	days, err := s.days()
	if err != nil {
		return nil, err
	}
	if s.Period == "" {
		s.Period = periodFor(slices.SortedFunc(maps.Values(days), time.Time.Compare))
	}
	for group, day := range days {
		s.names[group] = periodName(day, s.Period)
	}
	return s.counts.Summary(s.By, s.Period, s.names), nil
}

// days settles the order of day and month, and gives each group's day.
func (s *summariser) days() (map[int]time.Time, error) {
	dayFirst, monthFirst, doubtful := false, false, len(s.names)
	for group, d := range s.dates {
		switch {
		case d.twoReadings():
			doubtful = min(doubtful, group)
		case d.slashed && d.day > 12:
			dayFirst, monthFirst = dayFirst || d.swapped, monthFirst || !d.swapped
		}
	}
	if s.DateOrder != "" {
		dayFirst = s.DateOrder == "dmy"
	} else if doubtful < len(s.names) && dayFirst == monthFirst {
		return nil, usagef("the date %q in the column %q has two readings; add --date-order dmy or --date-order mdy", s.names[doubtful], s.By)
	}
	days := map[int]time.Time{}
	for group, d := range s.dates {
		if d.twoReadings() && dayFirst {
			d.day, d.month = d.month, d.day
		}
		days[group] = d.time()
	}
	return days, nil
}

// periodFor keeps the number of periods readable.
func periodFor(days []time.Time) string {
	const day = 24 * time.Hour
	switch span := days[len(days)-1].Sub(days[0]); {
	case span <= 31*day:
		return "day"
	case span <= 120*day:
		return "week"
	}
	return "month"
}

// periodName names a week by its Monday.
func periodName(day time.Time, period string) string {
	switch period {
	case "month":
		return day.Format("2006-01")
	case "week":
		day = day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
	}
	return day.Format(time.DateOnly)
}
