package pipeline

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
)

// Plane is a model of two numeric features, ready to draw.
type Plane struct {
	Axes     [2]string
	Min, Max [2]float64
	Classes  []string
	Points   []Point // the model's rows, or an even sample of them
	// Regions is the class given at the centre of each cell of a square grid,
	// by y and then x, from Min to Max. It is -1 where there is none.
	Regions [][]int
}

// Point is a row on a Plane.
type Point struct {
	X, Y  float64
	Class int
}

// Plane is nil unless the model has two numeric features and no text.
func (m *Model) Plane(ctx context.Context) *Plane { return m.PlaneOver(ctx, nil) }

// PlaneOver is Plane with the bounds of frame, or of the model's own rows if that is nil.
func (m *Model) PlaneOver(ctx context.Context, frame *Plane) *Plane {
	const side = 80
	s := m.state
	if m.HasText() || len(s.Features) != 2 || len(s.Rows.Table.Nominal()) > 0 {
		return nil
	}
	p := &Plane{Axes: [2]string(s.Features), Classes: m.Classes(), Points: s.points()}
	if len(p.Points) == 0 {
		return nil
	}
	if frame != nil {
		p.Min, p.Max = frame.Min, frame.Max
	} else {
		p.enclosePoints()
	}
	centre := func(axis, cell int) string {
		// An exponent keeps the number clear of any decimal separator that training saw.
		return strconv.FormatFloat(p.Min[axis]+(p.Max[axis]-p.Min[axis])*(float64(cell)+0.5)/side, 'e', 8, 64)
	}
	grid, classes := make([]Input, side*side), make([]int, side*side)
	for i := range grid {
		grid[i].Columns = []string{centre(0, i%side), centre(1, i/side)}
	}
	if m.judgeAll(ctx, grid, func(_ *judge, first, i int, v *verdict) { classes[first+i] = int(v.class) }) != nil {
		return nil
	}
	p.Regions = slices.Collect(slices.Chunk(classes, side))
	return p
}

func (p *Plane) enclosePoints() {
	const margin = 0.05
	p.Min, p.Max = [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for _, point := range p.Points {
		for axis, v := range [2]float64{point.X, point.Y} {
			p.Min[axis], p.Max[axis] = min(p.Min[axis], v), max(p.Max[axis], v)
		}
	}
	for axis := range p.Axes {
		room := margin * cmp.Or(p.Max[axis]-p.Min[axis], 1)
		p.Min[axis], p.Max[axis] = p.Min[axis]-room, p.Max[axis]+room
	}
}

func (s *state) points() []Point {
	const most = 2000
	var points []Point
	for row := 0; row < s.Rows.len(); row += s.Rows.len()/most + 1 {
		x, hasX := s.Rows.Table.Number(row, 0)
		y, hasY := s.Rows.Table.Number(row, 1)
		if space := &s.Spaces[0]; s.Reduction.isPrototype(row) && !space.Unit && space.width() == 2 && s.Plan.Settings.Encode == "" {
			var scaled [2]float32
			mean := s.Members[0].Index.Rows.Row(row)
			for i, col := range mean.Cols {
				scaled[col] = mean.Values[i]
			}
			x, y = space.Columns.Unscale(0, scaled[0]), space.Columns.Unscale(1, scaled[1])
		}
		if hasX && hasY {
			points = append(points, Point{x, y, int(s.Rows.Labels[row])})
		}
	}
	return points
}
