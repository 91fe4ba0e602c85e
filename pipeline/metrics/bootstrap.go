package metrics

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/kith/internal/parallel"
)

// Large sets get fewer resamples: their intervals are narrow, and so is the error of the ends.
const (
	mostResamples   = 2000
	fewestResamples = 200
	drawBudget      = 30_000_000
)

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// ExcludesZero reports whether a gap is significant.
func (i Interval) ExcludesZero() bool { return i.Low > 0 || i.High < 0 }

// Resamples holds the scores of several models on the same bootstrap samples.
type Resamples struct {
	groups   int
	observed []float64   // by model
	scores   [][]float64 // by model, then resample
}

// Bootstrap scores each model's predictions on samples drawn with replacement.
// Rows with the same number in groups are drawn together; with nil groups each
// row stands alone.
func (c Classes) Bootstrap(s Score, truth []int32, predictions [][]int32, groups []int32, seed uint64) *Resamples {
	return c.bootstrap(s, truth, predictions, groups, seed, drawBudget)
}

// QuickInterval is the Interval of one model's Bootstrap, from fewer resamples of a large set.
func (c Classes) QuickInterval(s Score, truth, predicted, groups []int32, seed uint64) Interval {
	return c.bootstrap(s, truth, [][]int32{predicted}, groups, seed, drawBudget/100).Interval(0)
}

func (c Classes) bootstrap(s Score, truth []int32, predictions [][]int32, groups []int32, seed uint64, draws int) *Resamples {
	groups, groupCount := renumber(groups, len(truth))
	resamples := min(max(draws/max(len(truth), 1), fewestResamples), mostResamples)
	confusions := make([][]confusionCell, len(predictions))
	for model, predicted := range predictions {
		confusions[model] = confusionsOf(truth, predicted, groups)
	}
	score := func(counts *Counts, model int, draws []int32) float64 {
		counts.Reset()
		for _, cell := range confusions[model] {
			times := 0
			for _, group := range cell.groups {
				times += int(draws[group])
			}
			counts.add(cell.truth, cell.predicted, times)
		}
		return counts.Score(s)
	}

	r := &Resamples{groups: groupCount}
	once := slices.Repeat([]int32{1}, groupCount)
	for model := range predictions {
		r.observed = append(r.observed, score(c.newCounts(), model, once))
		r.scores = append(r.scores, make([]float64, resamples))
	}
	_ = parallel.Ranges(context.Background(), resamples, 1, func() func(lo, hi int) {
		counts, draws := c.newCounts(), make([]int32, groupCount)
		return func(resample, _ int) {
			random := rand.New(rand.NewPCG(seed, uint64(resample)))
			clear(draws)
			for range draws {
				draws[random.IntN(groupCount)]++
			}
			for model := range predictions {
				r.scores[model][resample] = score(counts, model, draws)
			}
		}
	})
	return r
}

// confusionCell has the group of each of its rows.
type confusionCell struct {
	truth, predicted int32
	groups           []int32
}

func confusionsOf(truth, predicted, groups []int32) (cells []confusionCell) {
	places := map[[2]int32]int{}
	for row, class := range truth {
		key := [2]int32{class, predicted[row]}
		at, found := places[key]
		if !found {
			at, places[key] = len(cells), len(cells)
			cells = append(cells, confusionCell{truth: class, predicted: predicted[row]})
		}
		cells[at].groups = append(cells[at].groups, groups[row])
	}
	return cells
}

// renumber numbers the groups from 0 without gaps.
func renumber(groups []int32, rows int) (numbers []int32, count int) {
	numbers = make([]int32, rows)
	if groups == nil {
		for row := range numbers {
			numbers[row] = int32(row)
		}
		return numbers, rows
	}
	seen := map[int32]int32{}
	for row, group := range groups {
		number, ok := seen[group]
		if !ok {
			number = int32(len(seen))
			seen[group] = number
		}
		numbers[row] = number
	}
	return numbers, len(seen)
}

// Interval bounds the score of model i. Resamples of a flawless run are all
// flawless, so neither end may claim more than the exact binomial bound for such a run.
func (r *Resamples) Interval(i int) Interval {
	_, moved := percentiles(r.observed[i], slices.Clone(r.scores[i]))
	flawless := math.Pow(0.025, 1/float64(r.groups))
	return Interval{min(max(moved.Low, 0), flawless), max(min(moved.High, 1), 1-flawless)}
}

// Gap bounds the score of model i less that of model j. It spans both kinds of
// percentiles, so that moving them cannot make a gap of a row or two look real.
func (r *Resamples) Gap(i, j int) Interval {
	gaps := slices.Clone(r.scores[i])
	for resample, other := range r.scores[j] {
		gaps[resample] -= other
	}
	plain, moved := percentiles(r.observed[i]-r.observed[j], gaps)
	return Interval{min(plain.Low, moved.Low), max(plain.High, moved.High)}
}

// percentiles gives the middle 95% of the values, as they are and moved so that
// their median is the observed value. Resampling lowers macro-F1 where classes
// are tiny, often by so much that the plain range misses the score it describes.
func percentiles(observed float64, values []float64) (plain, moved Interval) {
	slices.Sort(values)
	tail, bias := len(values)/40, values[len(values)/2]-observed
	plain = Interval{values[tail], values[len(values)-1-tail]}
	return plain, Interval{plain.Low - bias, plain.High - bias}
}
