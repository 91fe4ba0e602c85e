package pipeline

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/tune"
)

// Stream takes more examples than fit in memory, to condense them by ib2.
// Memory grows with the vocabulary and with the rows that are kept.
//
// The rows wait in a temporary file, which also shuffles them: ib2 in the order
// of a file that is sorted by label would keep almost nothing of the first class.
type Stream struct {
	options Options
	intake  Intake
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
func NewStream(options Options) (*Stream, error) {
	if err := cmp.Or(options.Check(), options.checkReduction()); err != nil {
		return nil, err
	}
	options.Search, options.Score = cmp.Or(options.Search, tune.Early), cmp.Or(options.Score, metrics.MacroF1)
	rows, err := newSpill(chunkWeight)
	if err != nil {
		return nil, err
	}
	return &Stream{options: options, rows: rows, sample: newSketch(math.MaxUint64, sampleWeight), held: newSketch(math.MaxUint64/10, heldWeight)}, nil
}

// Close drops the temporary file.
func (s *Stream) Close() error { return s.rows.close() }

// Intake accounts for the examples so far. Copies are not counted, and Deduped only by Condense.
func (s *Stream) Intake() Intake { return s.intake }

// Add takes the next examples, and keeps no reference to the slice. A *RowError counts from the first of them.
func (s *Stream) Add(examples []Example) error {
	a, err := admit(examples, s.labelRules(), s.classes, false)
	if err != nil {
		return err
	}
	if _, err := a.table(s.options.Features, s.options.Nominal); len(a.kept) > 0 && err != nil {
		return err
	}
	var folder textFolder
	for i, at := range a.kept {
		row := spilled{Example: *a.example(i), Content: folder.hash(a.example(i).Text)}
		row.Label, row.Row = a.classes[a.label(i)], row.number(s.offered+int(at))
		for _, cell := range row.Columns {
			row.Content = spreadBits(row.Content) ^ xxh3.HashString(cell)
		}
		for _, feature := range row.At {
			row.Content = spreadBits(row.Content + uint64(feature))
		}
		s.sample.offer(row, row.Content)
		s.held.offer(row, s.heldRank(&row))
		if err := s.rows.add(row); err != nil {
			return err
		}
	}
	for i := range examples {
		s.lastRow = max(s.lastRow, examples[i].number(s.offered+i))
	}
	s.classes, s.offered = a.classes, s.offered+len(examples)
	s.intake.Rows, s.intake.Skipped, s.intake.Dropped = s.intake.Rows+a.intake.Rows, s.intake.Skipped+a.intake.Skipped, s.intake.Dropped+a.intake.Dropped
	s.intake.Notices = append(s.intake.Notices, a.intake.Notices...)
	return nil
}

func (s *Stream) labelRules() labelRules {
	return labelRules{s.options.LabelMap, s.options.ExactLabels}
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
func (s *Stream) chunks(ctx context.Context, held bool, weight func() int, use func([]Example) error) (deduped int, err error) {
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

func (s *Stream) inKeyOrder(rows []spilled) []Example {
	keys := make([]rowKey, len(rows))
	for i := range rows {
		keys[i] = rowKey{rows[i].Content, exactKey(rows[i].Text, rows[i].Label), int32(i)}
	}
	slices.SortFunc(keys, compareKeys)
	examples := make([]Example, len(rows))
	for i, key := range keys {
		if examples[i] = rows[key.index].Example; len(examples[i].Columns) == 0 && len(s.options.Features) > 0 {
			examples[i].At = []int32{} // gob forgets that a row of zeros was sparse
		}
	}
	return examples
}

// design tunes an unreduced model on the sample, and fits its space to the sample.
func (s *Stream) design(ctx context.Context) (*state, error) {
	if s.intake.Rows == 0 {
		return nil, errors.New("no row can be used: each lacks a label or a text, or is dropped by the label map")
	}
	var examples []Example
	for _, row := range s.sample.sorted() {
		if !s.isHeld(&row.spilled) {
			examples = append(examples, row.Example)
		}
	}
	if len(examples) == 0 { // the rows are copies of a very few
		s.held = newSketch(0, 0)
		return s.design(ctx)
	}
	options := s.options
	options.LabelMap, options.ExactLabels = "", true // the labels are names of classes by now
	data, err := Prepare(ctx, examples, options)
	if err != nil {
		return nil, err
	}
	data.isSample = true
	model, _, err := data.Train(ctx)
	if err != nil {
		return nil, err
	}
	return model.state, nil
}
