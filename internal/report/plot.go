package report

import (
	"fmt"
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

// The page defines this many colours and shapes. The counts share no factor, so
// that classes stay apart after the colours have come round.
const colours, shapes = 7, 4

func colour(i int) style { return style("c" + strconv.Itoa(i%colours)) }

// plot is a chart as shapes placed in percentages, so that it takes any width
// while its text and marks keep their size.
type plot struct {
	Title  string
	X, Y   axis
	Wide   bool // takes a whole row of the page
	Boxes  []box
	Lines  []line
	Marks  []mark
	Legend []key
}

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
}

// key names a style in a legend.
type key struct {
	Name  string
	Style style
	Shape int
}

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
	m.X, m.Y = p.X.place(at.x), p.Y.place(at.y)
	p.Marks = append(p.Marks, m)
}

// Anchor keeps a label near an edge inside the plot.
func (m mark) Anchor() string {
	switch {
	case m.X < 10:
		return "start"
	case m.X > 90:
		return "end"
	}
	return "middle"
}
