package metrics

import "slices"

// Classes says what the numbers in a list of truths or predictions stand for.
type Classes struct {
	Labels []string
	// Sets is nil if class i is label i. Else each class is a set of labels, which ascend, and may be none.
	// Precision, recall and F are then by label, and accuracy is the share of exact matches.
	Sets [][]int32
}

// Of gives the labels of a class, or none for None.
func (c Classes) Of(class int32) []int32 {
	switch {
	case class == None:
		return nil
	case c.Sets == nil:
		return []int32{class}
	}
	return c.Sets[class]
}

func (c Classes) counts(truth, predicted []int32) *Counts {
	counts := c.newCounts()
	for i, class := range predicted {
		counts.add(truth[i], class, 1)
	}
	return counts
}

func (c Classes) newCounts() *Counts {
	return &Counts{classes: make([]tally, len(c.Labels)), sets: c.Sets}
}

// Score scores the predictions, each against the truth at its place.
func (c Classes) Score(s Score, truth, predicted []int32) float64 {
	return c.counts(truth, predicted).Score(s)
}

func (c *Counts) addSets(truth, predicted int32, times int) {
	c.rows += times
	for _, label := range c.sets[truth] {
		c.classes[label].support += times
	}
	if predicted == None {
		return
	}
	for _, label := range c.sets[predicted] {
		c.classes[label].predicted += times
		if slices.Contains(c.sets[truth], label) {
			c.classes[label].hits += times
		}
	}
	if slices.Equal(c.sets[truth], c.sets[predicted]) {
		c.exact += times
	}
}

// AtK is how well the K likeliest labels of each row match its true ones, over all the rows.
// With one label a row, Recall is the top-K accuracy.
type AtK struct {
	K         int     `json:"k"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
}

// At takes each row's labels, the likeliest first. A row that has fewer than k misses the rest.
func (c Classes) At(k int, truth []int32, ranked [][]int32) AtK {
	hits, support := 0.0, 0
	for i, class := range truth {
		for _, label := range c.Of(class) {
			support++
			if slices.Contains(ranked[i][:min(k, len(ranked[i]))], label) {
				hits++
			}
		}
	}
	return AtK{k, ratio(hits, k*len(truth)), ratio(hits, support)}
}
