package cell

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// Order is a set of orders of day, month and year.
type Order uint8

// The orders that dates are written in.
const (
	DMY Order = 1 << iota
	MDY
	YMD
	AnyOrder = DMY | MDY | YMD
)

// Date is a day as its cell gives it, in the cell's own time zone. Cells with
// the same readings give equal Dates.
type Date struct {
	days  [3]time.Time // by order; zero where that order gives no day
	usual Order        // what custom says, as for 01.02.2024
}

// dateOf gives the Date whose only reading is the day of t.
func dateOf(t time.Time) Date {
	day := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
	return Date{days: [3]time.Time{day, day, day}, usual: AnyOrder}
}

// Orders returns the orders in which the date is a day of the calendar.
func (d Date) Orders() Order {
	var orders Order
	for i, day := range d.days {
		if !day.IsZero() {
			orders |= 1 << i
		}
	}
	return orders
}

// Day returns the date's day, given the orders that its column may be in. It
// fails unless that leaves one reading.
func (d Date) Day(orders Order) (time.Time, bool) {
	if orders&d.Orders()&d.usual != 0 {
		orders &= d.usual
	}
	var found time.Time
	for i, day := range d.days {
		if orders&(1<<i) == 0 || day.IsZero() {
			continue
		}
		if !found.IsZero() && !found.Equal(day) {
			return time.Time{}, false
		}
		found = day
	}
	return found, !found.IsZero()
}

// ReadDate reads a day, a month and a year, with or without a weekday and a time.
func ReadDate(cell string) (Date, bool) {
	const shortest, longest = 6, 80
	if len(cell) < shortest || len(cell) > longest || !strings.ContainsAny(cell, digitsAlone) {
		return Date{}, false
	}
	day := withoutTime(cell)
	parts := strings.FieldsFunc(day, isDateMark)
	if len(parts) != 3 {
		return Date{}, false
	}
	a, b, c := parts[0], parts[1], parts[2]
	d := Date{days: [3]time.Time{calendarDay(c, b, a), calendarDay(c, a, b), calendarDay(a, b, c)}, usual: AnyOrder}
	switch {
	case monthNamed(a) != 0, monthNamed(b) != 0:
		d.days[0] = cmp.Or(d.days[0], d.days[1]) // the name shows which is the month
		d.days[1] = d.days[0]
		d.usual = DMY | MDY
	case day == a+"."+b+"."+c && len(c) == 4:
		d.usual = DMY
	case day == a+" "+b+", "+c && len(c) == 4: // Amazon's reviews
		d.usual = MDY
	case day != a+"/"+b+"/"+c && day != a+"-"+b+"-"+c && day != a+"."+b+"."+c && day != a+"年"+b+"月"+c+"日":
		return Date{}, false
	}
	if len(a) == 4 && IsDigits(a) && d.Orders() != 0 { // says nothing of the order of the other dates
		return dateOf(d.days[2]), true
	}
	return d, d.Orders() != 0
}

func isDateMark(r rune) bool {
	switch r {
	case ' ', '-', '/', '.', ',', '年', '月', '日':
		return true
	}
	return false
}

// withoutTime drops the weekday, the time of day and its zone.
func withoutTime(cell string) string {
	kept := make([]string, 0, 4)
	afterTime := false
	if strings.HasSuffix(cell, " Time)") { // as JavaScript names a zone
		cell, _, _ = strings.Cut(cell, "(")
	}
	for field := range strings.FieldsSeq(cell) {
		switch {
		case !afterTime && isTime(field):
			afterTime = true
			if day, _, found := strings.Cut(field, "T"); found {
				kept = append(kept, day)
			}
		case afterTime && isZone(field), field == "at", isWeekday(strings.TrimSuffix(field, ",")):
		default:
			kept = append(kept, field)
		}
	}
	return strings.TrimSuffix(strings.Join(kept, " "), ",")
}

func isTime(field string) bool {
	colon := strings.IndexByte(field, ':')
	return colon > 0 && colon+3 <= len(field) && allDigits(field[colon-1:colon]+field[colon+1:colon+3])
}

// isZone knows AM, p.m., UTC, +0100 and GMT+01:00.
func isZone(field string) bool {
	if half := strings.ToLower(strings.ReplaceAll(field, ".", "")); half == "am" || half == "pm" {
		return true
	}
	offset := strings.TrimLeft(field, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return offset == "" || strings.ContainsAny(offset[:1], "+-") && strings.Trim(offset[1:], digitsAlone+":") == ""
}

// abbreviates reports whether a word is a name, or three or more of its first letters.
func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return false
}

func monthNamed(word string) time.Month {
	if len(word) < 3 || word[0] <= '9' {
		return 0
	}
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return month
		}
	}
	return 0
}

// calendarDay is zero unless the three are a day of the calendar.
func calendarDay(year, month, day string) time.Time {
	m := monthNamed(month)
	if m != 0 {
		day = strings.TrimRight(day, "stndrh") // 1st, 2nd, 3rd, 4th
	} else if len(month) <= 2 {
		number, _ := strconv.Atoi(month)
		m = time.Month(number)
	}
	if len(year) != 2 && len(year) != 4 || len(day) > 2 || !IsDigits(year) || !IsDigits(day) {
		return time.Time{}
	}
	y, _ := strconv.Atoi(year)
	d, _ := strconv.Atoi(day)
	if len(year) == 2 {
		y = 1969 + (y+31)%100 // as time.Parse has it
	}
	t := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	if t.Month() != m || t.Day() != d {
		return time.Time{}
	}
	return t
}

// ReadEpoch reads Unix seconds or milliseconds.
func ReadEpoch(cell string) (Date, bool) {
	count, err := strconv.ParseInt(cell, 10, 64)
	if len(cell) == 13 {
		count /= 1000
	}
	return dateOf(time.Unix(count, 0).UTC()), err == nil && (len(cell) == 9 || len(cell) == 10 || len(cell) == 13)
}
