package report

import (
	"fmt"

	"example.com/kith/pipeline"
)

type titledPlane struct {
	title string
	*pipeline.Plane
}

// planeSection draws the planes that are not nil, with the first one's axes and
// colours, so that they can be compared.
func planeSection(planes ...titledPlane) section {
	s := section{Title: "Points and decision regions", Notes: []string{"A mark is a row of the model. The tint is the label that the model gives there."}}
	if planes[0].Plane == nil {
		return s
	}
	frame, keys := planes[0], map[string]key{}
	for _, plane := range planes {
		if plane.Plane == nil {
			continue
		}
		p := &plot{
			Title: plane.title,
			X:     linearAxis(frame.Axes[0], frame.Min[0], frame.Max[0], tickNumber),
			Y:     linearAxis(frame.Axes[1], frame.Min[1], frame.Max[1], tickNumber),
		}
		for _, class := range plane.Classes {
			if _, ok := keys[class]; !ok {
				keys[class] = key{label(class), colour(len(keys)), len(keys) % shapes}
			}
			p.Legend = append(p.Legend, keys[class])
		}
		drawRegions(p, plane.Plane)
		for _, at := range plane.Points {
			k := p.Legend[at.Class]
			p.mark(point{at.X, at.Y}, mark{Style: k.Style, Shape: k.Shape, Tip: fmt.Sprintf("%s: %.6g, %.6g", k.Name, at.X, at.Y)})
		}
		p.Legend = p.Legend[:min(len(p.Legend), colours*shapes)]
		s.Plots = append(s.Plots, p)
	}
	return s
}

// drawRegions draws each run of one class along a row of the grid as a box.
func drawRegions(p *plot, plane *pipeline.Plane) {
	corner := func(x, y int) point {
		side := len(plane.Regions)
		return point{
			plane.Min[0] + (plane.Max[0]-plane.Min[0])*ratio(x, side),
			plane.Min[1] + (plane.Max[1]-plane.Min[1])*ratio(y, side),
		}
	}
	for y, row := range plane.Regions {
		start := 0
		for x, class := range row {
			if x+1 < len(row) && row[x+1] == class {
				continue
			}
			if class >= 0 {
				k := p.Legend[class]
				p.box(corner(start, y), corner(x+1, y+1), k.Style+" region", k.Name)
			}
			start = x + 1
		}
	}
}
