package condense

import (
	"context"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/model"
	"example.com/kith/pipeline/internal/selection"
	"example.com/kith/pipeline/internal/settings"
)

// Stream takes more examples than fit in memory, to condense them by ib2.
// Memory grows with the vocabulary and with the rows that are kept.
//
// The rows wait in a temporary file, which also shuffles them: ib2 in the order
// of a file that is sorted by label would keep almost nothing of the first class.
type Stream struct {
	options selection.Options // as given
	intake  dataset.Intake
	classes []string
	offered int
	lastRow int
	rows    *spill
	sample  *sketch // chooses the recipe, and scales the columns
	held    *sketch // tunes the vote, and measures the result
}

// The memory, by spilled.weight, of a Stream's parts.
const (
	chunkWeight  = 8 << 20
	sampleWeight = 8 << 20
	heldWeight   = 4 << 20
)

// NewStream checks the options. The Stream must be closed.
func NewStream(options selection.Options) (*Stream, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	if err := checkReducible(options.Settings); err != nil {
		return nil, err
	}
	rows, err := newSpill(chunkWeight)
	if err != nil {
		return nil, err
	}
	return &Stream{
		options: selection.Clone(options), rows: rows,
		sample: newSketch(math.MaxUint64, sampleWeight), held: newSketch(math.MaxUint64/10, heldWeight),
	}, nil
}

// Close drops the temporary file.
func (s *Stream) Close() error { return s.rows.close() }

// Intake accounts for the examples so far. Copies are not counted, and Deduped only by IB2.
func (s *Stream) Intake() dataset.Intake { return s.intake }

// Add takes the next examples, and keeps no reference to the slice. A *RowError counts from the first of them.
func (s *Stream) Add(examples []dataset.Example) error {
	usable, err := dataset.Filter(examples, s.schema())
	if err != nil {
		return err
	}
	if _, err := usable.Table(); usable.Len() > 0 && err != nil {
		return err
	}
	rows := usable.Examples(s.offered)
	hashes, err := dataset.Content{Text: func(i int) string { return rows[i].Text }}.Hashes(context.Background(), len(rows))
	if err != nil {
		return err
	}
	for i := range rows {
		row := newSpilled(rows[i], hashes[i])
		s.sample.offer(row, row.Content)
		s.held.offer(row, s.heldRank(&row))
		if err := s.rows.add(row); err != nil {
			return err
		}
	}
	s.classes, s.lastRow = usable.Classes, max(s.lastRow, usable.LastNumber(s.offered))
	s.offered += len(examples)
	s.intake.Rows += usable.Intake.Rows
	s.intake.Skipped += usable.Intake.Skipped
	s.intake.Dropped += usable.Intake.Dropped
	s.intake.Notices = append(s.intake.Notices, usable.Intake.Notices...)
	return nil
}

func (s *Stream) schema() dataset.Schema {
	schema := selection.SchemaOf(s.options)
	schema.Known = s.classes
	return schema
}

// heldRank is the same for copies, and for the rows of a group.
func (s *Stream) heldRank(row *spilled) uint64 {
	if row.Group != "" {
		return xxh3.HashStringSeed(row.Group, s.options.Seed)
	}
	return spreadBits(row.Content ^ s.options.Seed)
}

func (s *Stream) isHeld(row *spilled) bool {
	_, hasHeldCopy := s.held.rows[row.Content]
	return hasHeldCopy || s.heldRank(row) < s.held.limit
}

// chunks passes on either the held-out rows or the others, in the order of
// their keys and at least weight() at a time. It counts the copies that Dedupe drops.
func (s *Stream) chunks(ctx context.Context, held bool, weight func() int, use func([]dataset.Example) error) (deduped int, err error) {
	type identity struct {
		content uint64
		label   string
	}
	var chunk []spilled
	var size int
	seen := map[identity]bool{}
	flush := func() error {
		if len(chunk) == 0 {
			return nil
		}
		examples := s.inKeyOrder(chunk)
		chunk, size = chunk[:0], 0
		return use(examples)
	}
	err = s.rows.read(ctx, func(rows []spilled, endsBucket bool) error {
		for i := range rows {
			row := &rows[i]
			switch id := (identity{row.Content, row.Label}); {
			case s.isHeld(row) != held:
				continue
			case seen[id]:
				deduped++
				continue
			case s.options.Dedupe:
				seen[id] = true
			}
			chunk, size = append(chunk, *row), size+row.weight()
		}
		if endsBucket {
			clear(seen)
		}
		if size >= 2*weight() || endsBucket && size >= weight() {
			return flush()
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return deduped, flush()
}

func (s *Stream) inKeyOrder(rows []spilled) []dataset.Example {
	examples, content := make([]dataset.Example, len(rows)), make([]uint64, len(rows))
	for i, row := range rows {
		if len(row.Columns) == 0 && len(s.options.Features) > 0 {
			row.At = []int32{} // gob forgets that a row of zeros was sparse
		}
		examples[i], content[i] = row.Example, row.Content
	}
	return dataset.Sorted(examples, content)
}

// trainOnSample gives an unreduced model of the sample, whose settings and scaling the rest will share.
func (s *Stream) trainOnSample(ctx context.Context) (*model.Model, error) {
	const maxHeld = 4_000 // their neighbours would be most of the run's memory
	if s.intake.Rows == 0 {
		return nil, fmt.Errorf("%w: each lacks a label or a text, or is dropped by the label map", dataset.ErrNoUsableRow)
	}
	var examples []dataset.Example
	for _, row := range s.sample.sorted() {
		if !s.isHeld(&row.spilled) {
			examples = append(examples, row.Example)
		}
	}
	if len(examples) == 0 { // the rows are copies of a very few
		s.held = newSketch(0, 0)
		return s.trainOnSample(ctx)
	}
	options := s.options
	options.LabelMap, options.ExactLabels = "", true // the labels are names of classes by now
	trainer, err := selection.Prepare(ctx, examples, options)
	if err != nil {
		return nil, err
	}
	s.intake.Notices = append(s.intake.Notices, selection.Unused(options, trainer.Shape(), []settings.Kind{options.Model})...)
	tuner := trainer.Tuner(nil, maxHeld)
	tuner.Shape.TextBytes = math.MaxInt // what would be slow on all the rows is not tried
	plan, _, err := tuner.Plan(ctx, options.Settings)
	if err != nil {
		return nil, err
	}
	return trainer.Fit(ctx, plan, nil)
}
