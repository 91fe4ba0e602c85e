package pipeline

import (
	"context"
	"time"

	"example.com/kith/knn"
	"example.com/kith/knn/reduce"
)

// wholeSearch finds the test rows' neighbours among all rows, a chunk at a time.
type wholeSearch struct {
	Outcomes
	*batch // nil if there is nothing to search for
	metric knn.Metric
	k      int
	found  [][]knn.Neighbour // each Row is a class
}

func (c *condensing) newWholeSearch(test []Example, rules labelRules) (*wholeSearch, error) {
	settings := c.design.Plan.Settings
	w := &wholeSearch{metric: settings.searchMetric(), k: settings.K}
	a, err := admit(test, rules, c.classes, true)
	if err != nil || len(a.kept) == 0 {
		return w, err
	}
	w.Labels, w.Truth, w.found = a.classes, pick(a.labels, a.kept), make([][]knn.Neighbour, len(a.kept))
	start := time.Now()
	w.batch, err = c.space.transform(inputsOf(pick(test, a.kept)), &vectorScratch{})
	w.Took = time.Since(start)
	return w, a.locate(err)
}

func (w *wholeSearch) meet(ctx context.Context, rows reduce.Set) error {
	if w.batch == nil {
		return nil
	}
	index, start := knn.NewIndex(rows.Rows, w.metric), time.Now()
	defer func() { w.Took += time.Since(start) }()
	return index.Search(ctx, &w.Vectors, w.k, func() func(int, []knn.Neighbour) {
		var merged []knn.Neighbour
		return func(query int, found []knn.Neighbour) {
			merged = merged[:0]
			earlier := w.found[query]
			for _, n := range found {
				for len(earlier) > 0 && w.metric.Similarity(earlier[0].Score) >= w.metric.Similarity(n.Score) {
					merged, earlier = append(merged, earlier[0]), earlier[1:]
				}
				merged = append(merged, knn.Neighbour{Row: rows.Labels[n.Row], Score: n.Score})
			}
			merged = append(merged, earlier...)
			w.found[query] = append(w.found[query][:0], merged[:min(len(merged), w.k)]...)
		}
	})
}

func (w *wholeSearch) outcomes(settings Settings, sizes []int) Outcomes {
	tally, d := knn.NewTally(allRows(len(sizes)), sizes), decider{settings: settings}
	for i, found := range w.found {
		o := opinions{inputFacts: factsOf(w.batch, i), found: found, votes: tally.Count(settings.rule(), w.metric, found)}
		w.Predicted = append(w.Predicted, d.decide(&o).class)
	}
	return w.Outcomes
}
