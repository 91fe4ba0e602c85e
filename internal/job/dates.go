package job

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/kith/internal/cell"
)

var dateOrders = map[string]cell.Order{"dmy": cell.DMY, "mdy": cell.MDY, "ymd": cell.YMD}

// dateColumn turns the dates of one column into days.
type dateColumn struct {
	name   string
	given  string // the order that the user named, if any
	orders cell.Order
}

// newDateColumn takes the given order or, without one, those that fit all the dates.
func newDateColumn(name, given string, dates iter.Seq[cell.Date]) *dateColumn {
	if given != "" {
		return &dateColumn{name, given, dateOrders[given]}
	}
	orders := cell.AnyOrder
	for date := range dates {
		orders &= date.Orders()
	}
	return &dateColumn{name: name, orders: cmp.Or(orders, cell.AnyOrder)}
}

// day fails with the given place if the date, written as value, has no single reading.
func (c *dateColumn) day(date cell.Date, value string, place Diagnostic) (time.Time, error) {
	day, ok := date.Day(c.orders)
	switch {
	case ok:
		return day, nil
	case c.given != "":
		return day, place.sayf("the date %q in the column %q does not fit --date-order %s", value, c.name, c.given)
	}
	var flags []string
	for _, name := range slices.Sorted(maps.Keys(dateOrders)) {
		if dateOrders[name]&c.orders&date.Orders() != 0 {
			flags = append(flags, "--date-order "+name)
		}
	}
	return day, place.sayf("the date %q in the column %q has more than one reading; add %s", value, c.name, strings.Join(flags, " or "))
}

func (s *sheet) dates(col int) iter.Seq[cell.Date] {
	return func(yield func(cell.Date) bool) {
		for value := range s.cells(col) {
			if date, ok := cell.ReadDate(value); ok && !yield(date) {
				return
			}
		}
	}
}
