// Package reduce makes a labelled set smaller: by editing out noisy rows, by
// condensing it to the rows that mark its borders, or by replacing rows with means.
package reduce

import (
	"context"
	"math/rand/v2"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

// Set is labelled rows. Under Cosine and Chord each has length 1 or is empty.
type Set struct {
	Rows   *vector.Sparse
	Labels []int32
	// Source is set by Apply: each row's index in the input, ascending. For a
	// prototype it is the index of the nearest input row of its class, and may repeat.
	Source []int32
}

func (s Set) pick(rows []int32) Set {
	return Set{s.Rows.Select(rows), gather(s.Labels, rows), gather(s.Source, rows)}
}

// reducer is what the steps of a chain share.
type reducer struct {
	rows     int // that entered the chain
	classes  int
	metric   knn.Metric
	random   *rand.Rand
	progress Progress // may be nil
}

// Progress is told of each method that may compare every pair of rows: cja and the rsp methods.
// It gives a function to call, from any goroutine, after each of at most total steps.
type Progress func(stage string, total int) (step func())

// Apply runs the steps in order, and leaves input as it is. The result may lack a class. progress may be nil.
func Apply(ctx context.Context, input Set, classes int, metric knn.Metric, steps []Step, seed uint64, progress Progress) (Set, error) {
	err := Check(steps)
	if err != nil {
		return Set{}, err
	}
	r := reducer{input.Rows.Len(), classes, metric, rand.New(rand.NewPCG(seed, 0)), progress}
	set := Set{input.Rows, input.Labels, upTo(r.rows)}
	for _, step := range steps {
		if set, err = r.run(ctx, set, step); err != nil {
			return Set{}, err
		}
		if step.Method.MakesPrototypes() {
			if set.Source, err = r.nearestRows(ctx, set, input); err != nil {
				return Set{}, err
			}
		}
	}
	return set, nil
}

func (r reducer) run(ctx context.Context, set Set, step Step) (Set, error) {
	var kept []int32
	var err error
	switch step.Method {
	case ENN, AllKNN:
		kept, err = r.edit(ctx, set, step)
	case Multiedit:
		kept, err = r.multiedit(ctx, set, step)
	case CNN, IB2:
		kept, err = r.condense(ctx, set, step.Method == CNN)
	case Centroids:
		return r.centroids(ctx, set, step)
	default:
		return r.partition(ctx, set, step)
	}
	return set.pick(kept), err
}
