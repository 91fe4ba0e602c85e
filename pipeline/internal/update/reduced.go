package update

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/kith/internal/modelfile"
	"example.com/kith/knn/reduce"
	"example.com/kith/knn/vector"
	"example.com/kith/pipeline/internal/classifier"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/feature"
	"example.com/kith/pipeline/internal/model"
)

// refill puts the draft's rows into a reduced model, whose transformer is frozen.
func (e *Editor) refill(ctx context.Context, s model.State, examples []dataset.Example) (*model.Model, error) {
	vectors, err := frozenVectors(e.base, e.draft.rows)
	if err != nil {
		return nil, err
	}
	s.Rows, s.Classes, err = dataset.Pack(examples, s.OwnSchema())
	if err != nil {
		return nil, err
	}
	return model.Refit(ctx, s, e.base.Design().Members[0], vectors)
}

// frozenVectors gives rows that were in the model their stored vectors, and added rows new ones.
func frozenVectors(m *model.Model, rows []row) (*vector.Sparse, error) {
	var inputs []dataset.Input
	for i := range rows {
		if rows[i].origin == added {
			inputs = append(inputs, dataset.InputOf(&rows[i].Example))
		}
	}
	var made feature.Batch
	if err := m.State().Transformers[0].Transform(inputs, &made); err != nil {
		return nil, err
	}
	stored, err := m.Vectors()
	if err != nil {
		return nil, err
	}
	vectors, next := &vector.Sparse{Width: stored.Width}, 0
	for _, r := range rows {
		if r.origin == added {
			vectors.Append(made.Vectors.Row(next))
			next++
		} else {
			vectors.Append(stored.Row(int(r.origin)))
		}
	}
	if !vectors.Ascends() { // searching needs no such order, so opening does not check it
		return nil, modelfile.Damaged("vectors")
	}
	return vectors, nil
}

// condense keeps the fresh rows that ib2 needs, and notes the others in the draft.
func (c *change) condense(ctx context.Context, fresh []row) ([]row, error) {
	classes := dataset.Numbering{Names: c.classes}
	var sets [2]reduce.Set
	for i, rows := range [2][]row{c.rows, fresh} {
		vectors, err := frozenVectors(c.base, rows)
		if err != nil {
			return nil, err
		}
		sets[i].Rows = vectors
		for _, r := range rows {
			sets[i].Labels = append(sets[i].Labels, classes.Number(r.Label))
		}
	}
	needed, err := reduce.Extend(ctx, sets[0], sets[1], c.base.Design().Members[0].Estimator.(classifier.KNN).Metric)
	if err != nil {
		return nil, err
	}
	var kept []row
	for i, r := range fresh {
		if _, isNeeded := slices.BinarySearch(needed, int32(i)); isNeeded {
			kept = append(kept, r)
		} else {
			c.declined = append(c.declined, c.identity(&r))
			c.applied.Condensed++
		}
	}
	return kept, nil
}

// identity is how a model remembers a row that ib2 did not keep.
func (c *change) identity(r *row) uint64 {
	identity := r.content + 3*xxh3.HashString(r.Label)
	if c.base.State().Dedupe {
		return identity
	}
	return identity + 5*xxh3.HashString(r.ID)
}
