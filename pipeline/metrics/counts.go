// Package metrics scores predictions against true labels: precision, recall
// and F, their intervals, and how far confidence can be trusted.
//
// Averages run over every class that is true or predicted, and 0/0 is 0.
package metrics

// None stands for no prediction: a miss for the true class, and a false
// positive for no class.
const None int32 = -1

// Score names a way to sum up predictions in one number from 0 to 1.
type Score string

// The scores.
const (
	MacroF1    Score = "macro-f1"
	MicroF1    Score = "micro-f1"
	WeightedF1 Score = "weighted-f1"
	Accuracy   Score = "accuracy"
)

// Scores lists the scores, the default first.
func Scores() []Score { return []Score{MacroF1, MicroF1, WeightedF1, Accuracy} }

// Of scores the predictions, each against the truth at its place.
func (s Score) Of(classes int, truth, predicted []int32) float64 {
	return Classes{Labels: make([]string, classes)}.Score(s, truth, predicted)
}

// Counts holds all that a Score needs, in memory that grows with the classes alone.
type Counts struct {
	classes []tally // by label

	sets        [][]int32 // as in Classes
	rows, exact int       // of sets
}

type tally struct {
	support, predicted, hits int
}

func (t tally) present() bool      { return t.support+t.predicted > 0 }
func (t tally) precision() float64 { return ratio(float64(t.hits), t.predicted) }
func (t tally) recall() float64    { return ratio(float64(t.hits), t.support) }
func (t tally) f1() float64        { return ratio(float64(2*t.hits), t.support+t.predicted) }

func ratio(part float64, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return part / float64(whole)
}

// add counts a row so many times. Its prediction may be None.
func (c *Counts) add(truth, predicted int32, times int) {
	if c.sets != nil {
		c.addSets(truth, predicted, times)
		return
	}
	c.classes[truth].support += times
	if predicted == None {
		return
	}
	hits := 0
	if predicted == truth {
		hits = times
	}
	class := &c.classes[predicted]
	class.predicted += times
	class.hits += hits
}

// Reset drops the rows.
func (c *Counts) Reset() {
	clear(c.classes)
	c.rows, c.exact = 0, 0
}

// Score sums up the rows so far. The zero Score means MacroF1.
func (c *Counts) Score(s Score) float64 {
	switch s {
	case Accuracy:
		return c.accuracy()
	case MicroF1:
		return c.micro(tally.f1)
	case WeightedF1:
		return c.weighted(tally.f1)
	default:
		return c.macro(tally.f1)
	}
}

func (c *Counts) accuracy() float64 {
	if c.sets != nil {
		return ratio(float64(c.exact), c.rows)
	}
	return c.micro(tally.recall)
}

func (c *Counts) micro(measure func(tally) float64) float64 {
	var all tally
	for _, t := range c.classes {
		all = tally{all.support + t.support, all.predicted + t.predicted, all.hits + t.hits}
	}
	return measure(all)
}

func (c *Counts) macro(measure func(tally) float64) float64 {
	sum, present := 0.0, 0
	for _, t := range c.classes {
		if t.present() {
			sum += measure(t)
			present++
		}
	}
	return ratio(sum, present)
}

func (c *Counts) weighted(measure func(tally) float64) float64 {
	sum, rows := 0.0, 0
	for _, t := range c.classes {
		sum += float64(measure(t) * float64(t.support))
		rows += t.support
	}
	return ratio(sum, rows)
}
