package report

import (
	"math"
	"slices"
	"strconv"
)

// axis places values along one side of a plot.
type axis struct {
	Name      string
	Ticks     []tick
	low, high float64
	log       bool
}

type tick struct {
	At   place
	Text string
}

// place is a percentage of a plot's width or height, from the left or the bottom.
type place float64

func (p place) String() string {
	return strconv.FormatFloat(math.Round(float64(p)*100)/100, 'f', -1, 64)
}

// Down measures from the top, as SVG does.
func (p place) Down() place { return 100 - p }

// place rounds as it will be written, so that boxes which touch leave no gap.
func (a *axis) place(v float64) place {
	along := ratio(v-a.low, a.high-a.low)
	if a.log {
		along = math.Log(max(v, a.low)/a.low) / math.Log(a.high/a.low)
	}
	return place(math.Round(along*1e4) / 100)
}

func (a *axis) tick(v float64, text string) { a.Ticks = append(a.Ticks, tick{a.place(v), text}) }

// roundStep is 1, 2 or 5 times a power of ten, and parts the span in at most six.
func roundStep(span float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(span/6)))
	for _, factor := range []float64{1, 2, 5} {
		if span <= 6*factor*unit {
			return factor * unit
		}
	}
	return 10 * unit
}

func linearAxis(name string, low, high float64, format func(float64) string) axis {
	const slack, most = 1e-6, 7
	a, step := axis{Name: name, low: low, high: high}, roundStep(high-low)
	first := math.Ceil(low/step - slack)
	for i := range most {
		if n := first + float64(i); n <= high/step+slack {
			a.tick(n*step, format(n*step))
		}
	}
	return a
}

// tickNumber is short enough for a plot's margin.
func tickNumber(v float64) string {
	suffix := ""
	switch size := math.Abs(v); {
	case size >= 1e6 && size < 1e10:
		v, suffix = v/1e6, "M"
	case size >= 1e4 && size < 1e6:
		v, suffix = v/1e3, "k"
	}
	return strconv.FormatFloat(v, 'g', 10, 64) + suffix
}

func tickPercent(v float64) string { return tickNumber(100*v) + "%" }

// shareAxis spans the shares, between round numbers.
func shareAxis(name string, shares ...float64) axis {
	const room = 0.002
	low, high := max(slices.Min(shares)-room, 0), min(slices.Max(shares)+room, 1)
	step := roundStep(high - low)
	return linearAxis(name, math.Floor(low/step)*step, min(math.Ceil(high/step)*step, 1), tickPercent)
}

// countAxis runs from 0 to a round number.
func countAxis(name string, most int) axis {
	high := float64(max(most, 4))
	step := roundStep(high)
	return linearAxis(name, 0, math.Ceil(high/step)*step, tickNumber)
}

// logAxis spans values of 1 or more, with room at both ends.
func logAxis(name string, low, high float64, format func(float64) string) axis {
	room := max(math.Pow(high/low, 0.04), 1.05)
	a := axis{Name: name, low: low / room, high: high * room, log: true}
	factors := []float64{1, 2, 5}
	if high/low > 300 {
		factors = factors[:1]
	}
	for unit := 1.0; unit <= a.high; unit *= 10 {
		for _, factor := range factors {
			if v := unit * factor; a.low <= v && v <= a.high {
				a.tick(v, format(v))
			}
		}
	}
	if len(a.Ticks) < 3 {
		a.Ticks = nil
		step := max(roundStep(a.high-a.low), 1)
		for v := math.Ceil(a.low/step) * step; v <= a.high; v += step {
			a.tick(v, format(v))
		}
	}
	return a
}

// listAxis gives item i the span from i to i+1, and names at most so many of them.
func listAxis(name string, items []string, most int) axis {
	a := axis{Name: name, high: float64(len(items))}
	for i := 0; i < len(items); i += (len(items) + most - 1) / most {
		a.tick(float64(i)+0.5, items[i])
	}
	return a
}
