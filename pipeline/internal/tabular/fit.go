package tabular

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Scale is how numeric columns are brought to a common size.
type Scale string

// The scales. The zero value means MinMax.
const (
	MinMax  Scale = "minmax"
	ZScore  Scale = "zscore"
	NoScale Scale = "none"
)

// Scales lists the scales, the default first.
func Scales() []Scale { return []Scale{MinMax, ZScore, NoScale} }

// Fitting says which rows an Encoder learns from, and what it makes of a row.
type Fitting struct {
	Rows    []int32 // nil means all
	Labels  []int32 // indexed by table row; needed only to select columns
	Classes int
	Scale   Scale
	// Arcs is for joining columns to text under cosine. Each number, min-max scaled
	// and clamped, becomes the cosine and sine of up to a quarter turn, so that
	// near values have a high dot product. The row is non-negative, of length 1.
	Arcs bool
	// NonNegative is for Naive Bayes: each number becomes one of its column's
	// quantile bins. It overrides Scale and Autoencoder.
	NonNegative  bool
	Autoencoder  int    // how many numbers a row is squeezed into; -1 picks a size, 0 is none
	SelectMethod string // "chi2" or "gain"
	SelectKeep   int    // features to keep; 0 keeps all
	Seed         uint64
}

func (f Fitting) check() error {
	switch {
	case f.Scale != "" && !slices.Contains(Scales(), f.Scale):
		return fmt.Errorf("unknown scale %q: choose among %v", f.Scale, Scales())
	case f.SelectKeep > 0 && f.SelectMethod != chiSquared && f.SelectMethod != informationGain:
		return fmt.Errorf("unknown selection %q: choose %s or %s", f.SelectMethod, chiSquared, informationGain)
	case f.Arcs && f.Autoencoder != 0:
		return errors.New("the autoencoder is for columns alone, not for columns joined to text")
	}
	return nil
}

// Fit learns an encoding from f.Rows alone.
func (t *Table) Fit(ctx context.Context, f Fitting) (*Encoder, error) {
	if err := errors.Join(f.check(), ctx.Err()); err != nil {
		return nil, err
	}
	f.Rows = t.orAll(f.Rows)
	s := t.summarize(f.Rows)
	var kept []bool
	if f.SelectKeep > 0 && f.SelectKeep < len(t.Names) {
		kept = s.selectColumns(f)
	}
	switch {
	case f.Arcs:
		return s.encoder(arcs, MinMax, kept), nil
	case f.NonNegative:
		return s.encoder(bins, NoScale, kept), nil
	case f.Autoencoder == 0:
		return s.encoder(scaled, f.Scale, kept), nil
	}
	e := s.encoder(scaled, f.Scale, kept)
	var err error
	if e.Network, err = trainAutoencoder(ctx, e.TransformTable(t, spread(f.Rows, maxExamples)), f.Autoencoder, f.Seed); err != nil {
		return nil, err
	}
	return e, nil
}

// spread takes at most n rows, evenly.
func spread(rows []int32, n int) []int32 {
	if len(rows) <= n {
		return rows
	}
	taken := make([]int32, n)
	for i := range taken {
		taken[i] = rows[int64(i)*int64(len(rows))/int64(n)]
	}
	return taken
}

// A summary describes some rows of a table.
type summary struct {
	*Table
	rows    []int32
	columns []extent
	seen    []bool // by category
}

// An extent describes the cells of one column.
type extent struct {
	low, high, sum   float64
	nonZero, missing int
}

func (t *Table) summarize(rows []int32) *summary {
	s := &summary{t, rows, slices.Repeat([]extent{{low: math.Inf(1), high: math.Inf(-1)}}, len(t.Names)), make([]bool, len(t.Categories))}
	for _, i := range rows {
		values, at := t.row(int(i))
		for j, value := range values {
			col := column(at, j)
			if x := &s.columns[col]; math.IsNaN(value) {
				x.missing++
			} else if value != 0 {
				x.nonZero++
				s.include(col, value)
			}
		}
	}
	for col := range s.columns {
		if s.zeros(col) > 0 {
			s.include(col, 0)
		}
	}
	return s
}

func (s *summary) include(col int, value float64) {
	x := &s.columns[col]
	x.sum += value
	if value < x.low {
		x.low = value
	}
	if value > x.high {
		x.high = value
	}
	if s.IsNominal(col) {
		s.seen[int(s.FirstCategory[col])+int(value)] = true
	}
}

func (s *summary) present(col int) int { return len(s.rows) - s.columns[col].missing }
func (s *summary) zeros(col int) int   { return s.present(col) - s.columns[col].nonZero }

func (s *summary) mean(col int) float64 {
	x := &s.columns[col]
	if x.low == x.high {
		return x.low // free of the sum's rounding
	}
	return x.sum / float64(max(s.present(col), 1))
}

// deviations gives each column's standard deviation.
func (s *summary) deviations(means []float64) []float64 {
	sums := make([]float64, len(means))
	for _, i := range s.rows {
		values, at := s.row(int(i))
		for j, value := range values {
			if col := column(at, j); value != 0 && !math.IsNaN(value) {
				sums[col] += float64((value - means[col]) * (value - means[col]))
			}
		}
	}
	for col, mean := range means {
		sums[col] += float64(float64(s.zeros(col)) * mean * mean)
		sums[col] = math.Sqrt(sums[col] / float64(max(s.present(col), 1)))
	}
	return sums
}

// encoder lays out the output columns. With kept nil, every feature has some.
func (s *summary) encoder(c coding, scale Scale, kept []bool) *Encoder {
	n := len(s.Names)
	e := &Encoder{
		Columns: s.Columns, Coding: c, First: make([]int32, n+1), FirstEdge: make([]int32, n+1),
		Silent: make([]uint8, n), Outputs: slices.Repeat([]int32{-1}, len(s.Categories)),
	}
	for col := range n {
		if s.isSparse() && 2*s.zeros(col) > len(s.rows) {
			e.Silent[col] = 1
		}
	}
	s.fitScale(e, scale)
	if c == bins {
		s.fitBins(e)
	}
	for col := range n {
		e.First[col+1] = e.First[col]
		if kept == nil || kept[col] {
			s.addOutputs(e, col)
		}
	}
	e.prepare()
	return e
}

func (s *summary) fitScale(e *Encoder, scale Scale) {
	n := len(s.Names)
	e.Means, e.Shifts, e.Spans = make([]float64, n), make([]float64, n), make([]float64, n)
	e.Lows, e.Highs = make([]float64, n), make([]float64, n)
	for col, x := range s.columns {
		e.Means[col] = s.mean(col)
		if s.present(col) > 0 {
			e.Lows[col], e.Highs[col] = x.low, x.high
		}
	}
	if scale == ZScore {
		e.Spans = s.deviations(e.Means)
	}
	for col, x := range s.columns {
		switch {
		case s.present(col) == 0:
		case scale == NoScale:
			e.Spans[col] = 1
		case scale == ZScore:
			e.Shifts[col] = e.Means[col]
		default:
			e.Shifts[col], e.Spans[col] = x.low, x.high-x.low
		}
		// A shift would fill in the zeros, and changes no Euclidean distance.
		if e.Silent[col] != 0 && e.Coding == scaled {
			e.Shifts[col] = 0
		}
	}
}

func (s *summary) addOutputs(e *Encoder, col int) {
	end := &e.First[col+1]
	switch {
	case s.IsNominal(col):
		for c := s.FirstCategory[col] + int32(e.Silent[col]); c < s.FirstCategory[col+1]; c++ {
			if s.seen[c] {
				e.Outputs[c] = *end
				*end++
			}
		}
	default:
		*end += e.numberOutputs(col)
	}
}

// fitBins cuts each numeric column into about as many bins as the cube root of its count of values.
func (s *summary) fitBins(e *Encoder) {
	const sampleRows, maxBins = 10000, 20
	samples := make([][]float64, len(s.Names))
	for _, i := range spread(s.rows, sampleRows) {
		values, at := s.row(int(i))
		for j, value := range values {
			if col := column(at, j); value != 0 && !math.IsNaN(value) && !s.IsNominal(col) {
				samples[col] = append(samples[col], value)
			}
		}
	}
	for col, sample := range samples {
		if len(sample) > 0 && e.Silent[col] == 0 && s.zeros(col) > 0 {
			zeros := float64(len(sample)) * float64(s.zeros(col)) / float64(s.columns[col].nonZero)
			sample = append(sample, make([]float64, int(math.Ceil(zeros)))...)
		}
		slices.Sort(sample)
		e.Edges = append(e.Edges, binEdges(sample, min(int(math.Round(math.Cbrt(float64(len(sample))))), maxBins))...)
		e.FirstEdge[col+1] = int32(len(e.Edges))
	}
}

// binEdges gives the highest value of each bin but the last. Equal values share
// a bin, and a value that fills one has it alone, so that a rare flag still shows.
func binEdges(sorted []float64, count int) (edges []float64) {
	for start := 0; count > 1 && start < len(sorted); count-- {
		size := (len(sorted) - start + count - 1) / count
		edge := sorted[start+size-1]
		first, _ := slices.BinarySearch(sorted, edge)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(edge, math.Inf(1)))
		if first > start && (end-first >= size || end == len(sorted)) {
			edge, end = sorted[first-1], first
		}
		start = end
		if end < len(sorted) {
			edges = append(edges, edge)
		}
	}
	return edges
}
