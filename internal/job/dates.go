package job

import (
	"strconv"
	"strings"
	"time"
)

// date is a day as its cell gives it, in the cell's own time zone.
type date struct {
	year, month, day int
	// slashed is set for 01/02/2024, where month and day may be the other way round.
	// They are then in the cell's order, unless that cannot be.
	slashed, swapped bool
}

func (d date) twoReadings() bool { return d.slashed && d.day <= 12 && d.day != d.month }

func (d date) time() time.Time {
	return time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
}

func dateOf(t time.Time) date { return date{year: t.Year(), month: int(t.Month()), day: t.Day()} }

// readDate reads the usual forms of a date, with or without a time after it.
func readDate(cell string) (date, bool) {
	const shortest, longest = 6, 40
	if len(cell) < shortest || len(cell) > longest || !strings.ContainsAny(cell, "0123456789") {
		return date{}, false
	}
	if d, ok := readNumericDate(cell); ok {
		return d, true
	}
	forms := [...]string{
		time.UnixDate, time.RubyDate, time.ANSIC, time.RFC1123, time.RFC1123Z, "2-Jan-06", "2-Jan-2006", "2 Jan 2006",
		"2 January 2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "January 2 2006", "1 2, 2006",
	}
	for _, form := range forms {
		if t, err := time.Parse(form, cell); err == nil {
			return dateOf(t), true
		}
	}
	return date{}, false
}

func readNumericDate(cell string) (date, bool) {
	if end := strings.IndexAny(cell, " T"); end > 0 && strings.Contains(cell[end:], ":") {
		cell = strings.TrimSuffix(cell[:end], ",")
	}
	at := strings.IndexAny(cell, "-/.")
	if at < 0 {
		return date{}, false
	}
	mark := cell[at : at+1]
	first := cell[:at]
	second, third, _ := strings.Cut(cell[at+1:], mark)
	if !isWhole(first) || !isWhole(second) || !isWhole(third) {
		return date{}, false
	}
	number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
	d := date{year: number(third), month: number(first), day: number(second), slashed: mark != "."}
	switch {
	case len(first) == 4:
		d = date{year: number(first), month: number(second), day: number(third)}
	case len(third) != 2 && len(third) != 4:
		return date{}, false
	case mark == "." || d.month > 12:
		d.month, d.day, d.swapped = d.day, d.month, true
	}
	if d.year < 100 {
		d.year = 1969 + (d.year+31)%100 // as time.Parse has it
	}
	normal := dateOf(d.time())
	return d, normal.month == d.month && normal.day == d.day
}

// readEpoch reads Unix seconds or milliseconds.
func readEpoch(cell string) (date, bool) {
	count, err := strconv.ParseInt(cell, 10, 64)
	if len(cell) == 13 {
		count /= 1000
	}
	return dateOf(time.Unix(count, 0).UTC()), err == nil && (len(cell) == 9 || len(cell) == 10 || len(cell) == 13)
}
