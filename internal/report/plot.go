package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// style is a class of the page's style sheet.
type style string

const (
	plain  style = "c0"
	accent style = "c1"
	muted  style = "muted"
	faint  style = "faint"
)

// The shapes that the page defines.
const (
	disc = iota
	square
	_ // a triangle
	diamond
	shapes
)

// The counts of colours and shapes share no factor, so that classes stay apart
// after the colours have come round.
const colours = 7

func colour(i int) style { return style("c" + strconv.Itoa(i%colours)) }

// plot is a chart as shapes placed in percentages, so that it takes any width
// while its text and marks keep their size.
type plot struct {
	Title  string
	X, Y   axis
	Size   size
	Boxes  []box
	Lines  []line
	Marks  []mark
	Legend []key
}

type size string

const (
	strip   size = "strip"   // low, and across the page
	crowded size = "crowded" // scrolls on a narrow page, since its labels need the room
)

type box struct {
	X, Y, Width, Height place // Y is the top
	Style               style
	Tip                 string
}

type line struct {
	Points string
	Style  style
}

type mark struct {
	X, Y       place
	Style      style
	Shape      int
	Label, Tip string
	Shift      int // from the mark down to its label's baseline, in pixels
}

// key names a style in a legend.
type key struct {
	Name  string
	Style style
	Shape int
}

const labelAbove = -11

type point struct{ x, y float64 }

func (p *plot) box(from, to point, s style, tip string) {
	left, top := p.X.place(from.x), p.Y.place(to.y)
	p.Boxes = append(p.Boxes, box{left, top, p.X.place(to.x) - left, top - p.Y.place(from.y), s, tip})
}

func (p *plot) line(s style, through ...point) {
	var path strings.Builder
	for _, at := range through {
		fmt.Fprintf(&path, "%s,%s ", p.X.place(at.x), p.Y.place(at.y).Down())
	}
	p.Lines = append(p.Lines, line{path.String(), s})
}

func (p *plot) mark(at point, m mark) {
	m.X, m.Y, m.Shift = p.X.place(at.x), p.Y.place(at.y), labelAbove
	p.Marks = append(p.Marks, m)
}

// partLabels moves each label off the other labels and marks.
func (p *plot) partLabels() {
	const lineHeight, pixelsPerPercent, letterWidth = 14, 4, 1.1 // as in a crowded plot
	type spot struct{ x, y, width float64 }                      // y is in pixels
	var taken []spot
	for _, m := range p.Marks {
		taken = append(taken, spot{float64(m.X), float64(m.Y.Down())*pixelsPerPercent + 5, 1})
	}
	for i := range p.Marks {
		m := &p.Marks[i]
		for try := range 2 * len(p.Marks) {
			// Above, below, and then further off.
			m.Shift = labelAbove - try/2*lineHeight
			if try%2 == 1 {
				m.Shift = 8 - m.Shift
			}
			at := spot{float64(m.X), float64(m.Y.Down())*pixelsPerPercent + float64(m.Shift), letterWidth * float64(len(m.Label))}
			if !slices.ContainsFunc(taken, func(s spot) bool {
				return math.Abs(s.x-at.x) < (s.width+at.width)/2 && math.Abs(s.y-at.y) < lineHeight-1
			}) {
				taken = append(taken, at)
				break
			}
		}
	}
}
