package pipeline

import (
	"context"
	"fmt"
	"slices"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn"
	"example.com/kith/knn/vector"
	"example.com/kith/pipeline/linear"
)

// member is one of the classifiers in a model. Only the blend has several.
type member struct {
	Space  int // which of the model's spaces
	Index  *knn.Index
	Linear *linear.Model
}

// fit builds the planned model from the given rows, or from all for nil.
func (d *Dataset) fit(ctx context.Context, p plan, rows []int32) (*Model, error) {
	s := d.newState(p, d.rows.subset(rows))
	var designs []spaceDesign
	var vectors []*vector.Sparse
	var builds []func() error
	members := p.Settings.members()
	s.Members = make([]member, len(members))
	for i, settings := range members {
		design := settings.spaceDesign()
		if !slices.Contains(designs, design) {
			fitted, err := d.fitSpace(ctx, design, rows)
			if err != nil {
				return nil, err
			}
			at := len(designs)
			designs, vectors = append(designs, design), append(vectors, &fitted.vectors(rows).Vectors)
			builds = append(builds, func() error { s.Spaces[at] = fitted.standalone(); return nil })
		}
		m := &s.Members[i]
		m.Space = slices.Index(designs, design)
		builds = append(builds, func() (err error) {
			if settings.Model == KNN {
				m.Index = knn.NewIndex(vectors[m.Space], p.Settings.searchMetric())
			} else {
				m.Linear, err = d.fitLinear(ctx, settings, vectors[m.Space], s.Rows.Labels)
			}
			return err
		})
	}
	s.Spaces = make([]space, len(designs))
	if err := parallel.Each(ctx, len(builds), func(i int) error { return builds[i]() }); err != nil {
		return nil, err
	}
	if len(vectors[0].Cols) == 0 && d.rows.hasText() && rows == nil {
		return nil, fmt.Errorf("none of the %d texts has a term under the recipe %s", s.Rows.len(), p.Settings.Recipe)
	}
	return newModel(s)
}

func (d *Dataset) newState(p plan, rows rowSet) *state {
	return &state{
		Plan: p, Rows: rows, Classes: d.classes, LastRow: d.lastRow, Seed: d.options.Seed, Dedupe: d.options.Dedupe,
		Labels:   labelRules{d.options.LabelMap, d.options.ExactLabels},
		Features: slices.Clone(d.options.Features), Layout: d.options.Layout, Abstention: d.options.Abstention,
	}
}

func (d *Dataset) fitLinear(ctx context.Context, s Settings, vectors *vector.Sparse, labels []int32) (*linear.Model, error) {
	if s.Model == SVM {
		return linear.FitSVM(ctx, vectors, labels, len(d.classes), s.Cost, d.options.Seed)
	}
	return linear.FitBayes(vectors, labels, len(d.classes), s.Alpha)
}
