package linear

import (
	"context"
	"math/rand/v2"
)

const (
	mostPasses = 1000
	// tolerance bounds what is still to be gained, as a share of the dual objective.
	tolerance = 0.003
	// A row is set aside when it is this far beyond every margin.
	slack = 0.1
	// A slope this small is not worth a step.
	flat = 0.003
)

// descent is dual coordinate descent (Hsieh and others, 2008) for a block of
// classes at once, one to a lane, so that a column's weights share a cache line.
type descent struct {
	*problem
	lanes   int
	weights []float32 // by column, the bias last, and then lane
	duals   []float32 // by row and then lane
	order   []int32
	block   []int32
	gains   [wideLanes]float32 // the rise of each dual objective in this pass
}

func newDescent(p *problem, lanes int) *descent {
	return &descent{
		problem: p,
		lanes:   lanes,
		weights: make([]float32, (p.rows.Width+1)*lanes),
		duals:   make([]float32, len(p.labels)*lanes),
		order:   make([]int32, len(p.labels)),
	}
}

// fit returns the weights of a block, valid until the next call. Rows well
// beyond every margin are set aside until the others have settled, and the fit
// ends when a pass over all rows gains next to nothing.
func (d *descent) fit(ctx context.Context, block []int32) []float32 {
	if d.block != nil {
		clear(d.weights)
		clear(d.duals)
	}
	d.block = block
	for i := range d.order {
		d.order[i] = int32(i)
	}
	random := rand.New(rand.NewPCG(d.seed, uint64(block[0])))
	var objectives [wideLanes]float64
	active := d.order
	for pass := 0; pass < mostPasses && ctx.Err() == nil; pass++ {
		random.Shuffle(len(active), func(i, j int) { active[i], active[j] = active[j], active[i] })
		whole := len(active) == len(d.order)
		active = d.pass(active)
		settled := true
		for lane, gain := range d.gains {
			objectives[lane] += float64(gain)
			settled = settled && float64(gain)*d.stiffness <= tolerance*objectives[lane]
		}
		if settled && whole {
			break
		}
		if settled || pass == 0 {
			active = d.order
		}
	}
	return d.weights
}

// pass visits the rows, and moves to the front and returns those that still matter.
func (d *descent) pass(rows []int32) []int32 {
	clear(d.gains[:])
	kept := 0
	for i, row := range rows {
		if d.visit(int(row)) {
			rows[i], rows[kept] = rows[kept], row
			kept++
		}
	}
	return rows[:kept]
}

// visit sets the row's dual variables to their best values given all the
// others, and reports whether the row is near or inside any margin.
func (d *descent) visit(i int) (matters bool) {
	row, label := d.rows.Row(i), d.labels[i]
	duals, bias := d.duals[i*d.lanes:], d.weights[d.rows.Width*d.lanes:]
	var products, steps [wideLanes]float32
	dot(d.weights, row, products[:d.lanes])
	ownRidge, restRidge := float32(0.5/d.ownCost[label]), float32(0.5/d.restCost[label])
	moved := false
	for lane, class := range d.block {
		sign, ridge := float32(-1), restRidge
		if class == label {
			sign, ridge = 1, ownRidge
		}
		dual := duals[lane]
		slope := float32(sign*(products[lane]+bias[lane])) - 1 + float32(ridge*dual)
		if dual == 0 && slope > slack {
			continue
		}
		matters = true
		if dual == 0 && slope > 0 || slope*slope < flat*flat {
			continue
		}
		curve := d.squares[i] + ridge
		step := max(-slope/curve, -dual)
		duals[lane] += step
		d.gains[lane] -= float32(step * (slope + float32(0.5*curve*step)))
		steps[lane] = sign * step
		bias[lane] += steps[lane]
		moved = true
	}
	if moved {
		update(d.weights, row, steps[:d.lanes])
	}
	return matters
}
