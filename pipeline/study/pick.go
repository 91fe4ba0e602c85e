package study

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/model"
)

// PickingOptions train the model that chooses rows. Its margins choose better than kNN's confidence,
// which does no better than chance.
func PickingOptions() pipeline.Options {
	return pipeline.Options{Settings: pipeline.Settings{Model: pipeline.SVM, Recipe: "pairs", Weighting: "topic"}, NoTune: true}
}

// Picker keeps the rows most worth labelling of those that it is offered, in memory for twice as many.
// A row is whatever the caller knows an input by. Of copies it keeps the first.
type Picker[Row any] struct {
	n      int
	seed   uint64
	linear *model.Model // nil picks at random
	known  *dataset.Rows
	hasher dataset.Hasher

	taken map[uint64]bool // the hashes of the labelled rows, and of the candidates
	best  []candidate[Row]
	worst *candidate[Row] // the last of the best n, once there have been more
}

type candidate[Row any] struct {
	margin float64
	chance float64 // from 0 to 1; it breaks ties, and is the same for copies
	hash   uint64
	row    Row
}

func (c candidate[Row]) compare(other candidate[Row]) int {
	return cmp.Or(cmp.Compare(c.margin, other.margin), cmp.Compare(c.chance, other.chance))
}

// NewPicker picks the n rows with the smallest margin under a model that was trained with PickingOptions,
// and none that it has. Without a model it picks at random, and knows an input by its text alone.
func NewPicker[Row any](linear *pipeline.Model, n int, seed uint64) (*Picker[Row], error) {
	p := &Picker[Row]{n: n, seed: seed, known: &dataset.Rows{}, taken: map[uint64]bool{}}
	if linear == nil {
		return p, nil
	}
	examples, err := linear.Examples()
	if err != nil {
		return nil, err
	}
	p.linear = (*model.Model)(linear)
	p.known = &p.linear.State().Rows
	for _, in := range dataset.Inputs(examples) {
		p.taken[p.hasher.Hash(in, p.known)] = true
	}
	return p, nil
}

// Offer considers more inputs. It calls row for those that may be picked. An error in one is a *pipeline.RowError.
func (p *Picker[Row]) Offer(ctx context.Context, inputs []pipeline.Input, row func(i int) Row) error {
	margins, err := p.margins(ctx, inputs)
	if err != nil {
		return err
	}
	for i, in := range inputs {
		c := candidate[Row]{margin: margins[i], hash: p.hasher.Hash(in, p.known)}
		c.chance = p.chance(c.hash)
		if math.IsNaN(c.margin) {
			c.margin = c.chance
		}
		if isBlank(in) || p.taken[c.hash] || p.worst != nil && c.compare(*p.worst) >= 0 {
			continue
		}
		c.row = row(i)
		p.taken[c.hash] = true
		p.best = append(p.best, c)
		if len(p.best)/2 >= p.n {
			p.trim()
		}
	}
	return nil
}

// Picked gives the rows, the most telling first.
func (p *Picker[Row]) Picked() []Row {
	p.trim()
	rows := make([]Row, len(p.best))
	for i, c := range p.best {
		rows[i] = c.row
	}
	return rows
}

func (p *Picker[Row]) trim() {
	slices.SortStableFunc(p.best, candidate[Row].compare)
	if len(p.best) <= p.n {
		return
	}
	for _, c := range p.best[p.n:] {
		delete(p.taken, c.hash)
	}
	p.best = slices.Delete(p.best, p.n, len(p.best))
	p.worst = new(p.best[p.n-1])
}

// margins has NaN where the model has nothing to go by. Such a row takes its chance: first
// place would let rows in another language, say, fill every batch.
func (p *Picker[Row]) margins(ctx context.Context, inputs []pipeline.Input) ([]float64, error) {
	margins := slices.Repeat([]float64{math.NaN()}, len(inputs))
	if p.linear == nil || len(p.linear.Labels()) < 2 {
		return margins, nil
	}
	return margins, p.linear.Predict(ctx, inputs, func(i int, prediction *model.Prediction) {
		if prediction.Status == pipeline.OK {
			margins[i] = margin(prediction)
		}
	})
}

// margin is how far the best class leads the next, as a part of its own share. With
// several labels a row, it is the smallest lead of any label's yes over its no, or no over yes.
func margin(p *model.Prediction) float64 {
	if p.Scorer == nil {
		return 1 - p.Features.RunnerUp/p.Features.Share
	}
	nearest := math.Inf(1)
	for _, logit := range p.Scorer.Logits {
		nearest = min(nearest, math.Abs(logit))
	}
	return 1 - math.Exp(-nearest)
}

func (p *Picker[Row]) chance(hash uint64) float64 {
	var key [8]byte
	binary.LittleEndian.PutUint64(key[:], hash)
	return float64(xxh3.HashSeed(key[:], p.seed)>>11) / (1 << 53)
}

func isBlank(in pipeline.Input) bool {
	hasCells := in.At != nil || slices.ContainsFunc(in.Columns, func(cell string) bool { return !dataset.IsBlank(cell) })
	return dataset.IsBlank(in.Text) && dataset.IsZero(in.Vector) && !hasCells
}
