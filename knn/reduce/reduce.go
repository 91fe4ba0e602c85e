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
	classes int
	metric  knn.Metric
	random  *rand.Rand
}

// Apply runs the steps in order, and leaves set as it is. The result may lack a class.
func Apply(ctx context.Context, set Set, classes int, metric knn.Metric, steps []Step, seed uint64) (Set, error) {
	if err := Check(steps); err != nil {
		return Set{}, err
	}
	r := reducer{classes, metric, rand.New(rand.NewPCG(seed, 0))}
	set.Source = upTo(set.Rows.Len())
	for _, step := range steps {
		var err error
		if set, err = r.run(ctx, set, step); err != nil {
			return Set{}, err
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
	default:
		kept, err = r.condense(ctx, set, step.Method == CNN)
	}
	return set.pick(kept), err
}
