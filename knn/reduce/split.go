package reduce

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

// space is the rows that are being partitioned, in the order of their keys.
type space struct {
	Set
	keys     []uint64
	metric   knn.Metric
	signed   bool // some value is negative
	overlaps bool // subsets need their overlap
	meter    *pairMeter
}

// splitter is one goroutine's scratch memory for a space. Once its context is
// done it cuts long searches short, and what it gives must be thrown away.
type splitter struct {
	*space
	ctx    context.Context
	from   vector.Row
	spread []float32 // from, by column
}

func (s *space) newSplitter(ctx context.Context) *splitter {
	return &splitter{space: s, ctx: ctx, spread: make([]float32, s.Rows.Width)}
}

// standAt sets the row that gap measures from.
func (s *splitter) standAt(row int32) {
	for _, col := range s.from.Cols {
		s.spread[col] = 0
	}
	s.from = s.Rows.Row(int(row))
	for i, col := range s.from.Cols {
		s.spread[col] = s.from.Values[i]
	}
}

// gap grows with distance. It is the squared distance or the negated
// similarity, so that all rows that share no term tie exactly.
func (s *splitter) gap(row int32) float64 {
	if s.metric == knn.Euclidean {
		return s.from.SquaredDistance(s.Rows.Row(int(row)))
	}
	return -s.dotBelow(row, math.Inf(1))
}

// dotBelow gives up once the sum reaches limit.
func (s *splitter) dotBelow(row int32, limit float64) float64 {
	to, sum := s.Rows.Row(int(row)), 0.0
	for i, col := range to.Cols {
		if sum += float64(s.spread[col]) * float64(to.Values[i]); sum >= limit {
			break
		}
	}
	return sum
}

// split sends each row to the nearer end. On text most rows tie, and sharing
// those evenly keeps the halves from being one row and all the others.
func (s *splitter) split(part *subset) [2]*subset {
	gaps := make([]float64, len(part.rows))
	s.standAt(part.ends[0])
	for i, row := range part.rows {
		gaps[i] = s.gap(row)
	}
	var halves [2][]int32
	first, second := s.keys[part.ends[0]], s.keys[part.ends[1]]
	s.standAt(part.ends[1])
	for i, row := range part.rows {
		side := 0
		switch gap, key := s.gap(row), s.keys[row]; {
		case key == first: // rounding must not part an end from its own side
		case key == second || gap < gaps[i]:
			side = 1
		case gap == gaps[i]:
			side = int(scramble(key^(first+second)) & 1)
		}
		halves[side] = append(halves[side], row)
	}
	return [2]*subset{s.measure(halves[0]), s.measure(halves[1])}
}

func (s *splitter) measure(rows []int32) *subset {
	labels := gather(s.Labels, rows)
	slices.Sort(labels)
	part := &subset{rows: rows, classes: len(slices.Compact(labels)), ends: [2]int32{rows[0], rows[0]}}
	distinct := slices.CompactFunc(slices.Clone(rows), func(a, b int32) bool { return s.keys[a] == s.keys[b] })
	if len(distinct) == 1 {
		return part
	}
	if s.metric == knn.Euclidean || s.signed {
		part.ends, part.width = s.farthestPair(distinct)
	} else {
		part.ends, part.width = s.leastSimilarPair(distinct)
	}
	if s.overlaps && part.classes > 1 {
		part.overlap = s.overlap(rows)
	}
	return part
}

// leastSimilarPair gives the first such pair of non-negative rows, and its gap.
// A pair that shares no term ends the search. Where all rows share terms, those
// set a floor under each row's similarities, which rules most rows out.
func (s *splitter) leastSimilarPair(rows []int32) (ends [2]int32, gap float64) {
	common, least := s.commonPart(rows), math.Inf(1)
	left := len(rows)
	defer func() { s.meter.pass(left * (left - 1) / 2) }()
	for i, a := range rows {
		left--
		s.meter.pass(left)
		floor := common.Dot(s.Rows.Row(int(a)))
		if floor >= least {
			continue
		}
		s.standAt(a)
		for _, b := range rows[i+1:] {
			if dot := s.dotBelow(b, least); dot < least {
				ends, least = [2]int32{a, b}, dot
				if floor >= least {
					break
				}
			}
		}
		if least == 0 || s.ctx.Err() != nil {
			break
		}
	}
	return ends, -least
}

// commonPart is the least value of each column that all the rows have.
func (s *splitter) commonPart(rows []int32) vector.Row {
	first := s.Rows.Row(int(rows[0]))
	cols, values := slices.Clone(first.Cols), slices.Clone(first.Values)
	for ; len(rows) > 0 && len(cols) > 0; rows = rows[1:] {
		row, n := s.Rows.Row(int(rows[0])), 0
		for i, col := range cols {
			if at, ok := slices.BinarySearch(row.Cols, col); ok {
				cols[n], values[n] = col, min(values[i], row.Values[at])
				n++
			}
		}
		cols, values = cols[:n], values[:n]
	}
	return vector.Row{Cols: cols, Values: values}
}

// farthestPair tries rows from the outside in. Two rows are no farther apart
// than the sum of their distances from the centre.
func (s *splitter) farthestPair(rows []int32) (ends [2]int32, squared float64) {
	local := narrow(s.Rows, rows)
	order := upTo(len(rows))
	sum := newAdder(local.Width)
	sum.addAll(local, order)
	centre := sum.over(float64(len(rows)))
	radii, longest := make([]float64, len(rows)), 0.0
	for i := range radii {
		const roundedUp = 1 + 1e-9
		radii[i] = math.Sqrt(local.Row(i).SquaredDistance(centre)) * roundedUp
		longest = max(longest, local.Row(i).SquaredDistance(vector.Row{}))
	}
	ceiling := math.Inf(1)
	if !s.signed {
		ceiling = 2 * longest // which nominal columns reach at once, and where radii are all alike
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(radii[b], radii[a]), cmp.Compare(a, b)) })
	distance, left := -1.0, len(rows)
	defer func() { s.meter.pass(left * (left - 1) / 2) }()
	for i, a := range order {
		left--
		s.meter.pass(left)
		for _, b := range order[i+1:] {
			if radii[a]+radii[b] < distance {
				break
			}
			if gap := local.Row(int(a)).SquaredDistance(local.Row(int(b))); gap > squared {
				ends, squared, distance = [2]int32{rows[a], rows[b]}, gap, math.Sqrt(gap)
			}
		}
		if squared >= ceiling || s.ctx.Err() != nil {
			break
		}
	}
	return ends, squared
}

// overlapRows is the most rows on which an overlap is measured: it takes every pair.
const overlapRows = 512

// overlap is the mean distance between classes over the mean distance within them.
func (s *splitter) overlap(rows []int32) float64 {
	var between, within struct{ sum, pairs float64 }
	stride := (len(rows) + overlapRows - 1) / overlapRows
	for i := 0; i < len(rows); i += stride {
		s.standAt(rows[i])
		for j := i + stride; j < len(rows); j += stride {
			total := &between
			if s.Labels[rows[i]] == s.Labels[rows[j]] {
				total = &within
			}
			total.sum += s.distance(rows[j])
			total.pairs++
		}
	}
	if within.sum == 0 {
		return math.Inf(1)
	}
	return between.sum / max(between.pairs, 1) / (within.sum / within.pairs)
}

func (s *splitter) distance(row int32) float64 {
	if s.metric == knn.Euclidean {
		return math.Sqrt(s.gap(row))
	}
	return s.metric.Distance(-s.gap(row))
}
