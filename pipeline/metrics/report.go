package metrics

import (
	"maps"
	"slices"
)

// Report is the full account of one set of predictions.
type Report struct {
	Rows          int     `json:"rows"`
	Unpredicted   int     `json:"unpredicted"`              // rows that got no prediction
	SeveralLabels bool    `json:"several_labels,omitempty"` // a row may have any number; Confusion is then empty
	Accuracy      float64 `json:"accuracy"`                 // with several labels, the share of exact matches
	Micro         Average `json:"micro"`
	Macro         Average `json:"macro"`
	Weighted      Average `json:"weighted"`
	Classes       []Class `json:"classes"`   // those true or predicted, in label order
	Confusion     []Cell  `json:"confusion"` // non-zero cells, by true and then predicted label
}

// Average is a mean over the classes.
type Average struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// Class is the result for one label. Its cells in the confusion matrix and
// Unpredicted add up to Support.
type Class struct {
	Label       string  `json:"label"`
	Precision   float64 `json:"precision"`
	Recall      float64 `json:"recall"`
	F1          float64 `json:"f1"`
	Support     int     `json:"support"`
	Unpredicted int     `json:"unpredicted"`
}

// Cell counts the rows of one true label that were given one predicted label.
type Cell struct {
	True      string `json:"true"`
	Predicted string `json:"predicted"`
	Count     int    `json:"count"`
}

// Report scores predicted against truth. A prediction may be None.
func (c Classes) Report(truth, predicted []int32) Report {
	counts := c.counts(truth, predicted)
	report := Report{
		Rows:          len(truth),
		SeveralLabels: c.Sets != nil,
		Accuracy:      counts.accuracy(),
		Micro:         average(counts.micro),
		Macro:         average(counts.macro),
		Weighted:      average(counts.weighted),
		Classes:       []Class{},
		Confusion:     []Cell{},
	}
	if c.Sets == nil {
		report.Confusion = confusion(c.Labels, truth, predicted)
	}
	unpredicted := make([]int, len(c.Labels))
	for i, class := range truth {
		if predicted[i] == None {
			report.Unpredicted++
			for _, label := range c.Of(class) {
				unpredicted[label]++
			}
		}
	}
	for label, t := range counts.classes {
		if t.present() {
			report.Classes = append(report.Classes, Class{c.Labels[label], t.precision(), t.recall(), t.f1(), t.support, unpredicted[label]})
		}
	}
	return report
}

func average(mean func(measure func(tally) float64) float64) Average {
	return Average{mean(tally.precision), mean(tally.recall), mean(tally.f1)}
}

func confusion(labels []string, truth, predicted []int32) []Cell {
	counts := map[uint64]int{}
	for i, class := range truth {
		if predicted[i] != None {
			counts[uint64(class)<<32|uint64(predicted[i])]++
		}
	}
	cells := make([]Cell, 0, len(counts))
	for _, pair := range slices.Sorted(maps.Keys(counts)) {
		cells = append(cells, Cell{labels[pair>>32], labels[uint32(pair)], counts[pair]})
	}
	return cells
}
