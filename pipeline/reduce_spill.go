package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
)

// spilled is a row of a Stream. Its label is the name of its class.
type spilled struct {
	Example
	Content uint64 // the same for copies
}

// weight is roughly the memory that the row takes before it is a vector.
func (r *spilled) weight() int {
	const perRow, perCell = 128, 24
	return perRow + len(r.Text) + perCell*len(r.Columns)
}

// spill shuffles more rows than fit in memory, through a temporary file. Each
// run of rows is written as one block per bucket, and is read back by bucket.
type spill struct {
	file      *os.File
	size      int64
	runWeight int // how much to hold before writing
	held      int
	waiting   [buckets][]spilled
	blocks    [buckets][]block
}

const buckets = 256

type block struct{ start, size int64 }

func newSpill(runWeight int) (*spill, error) {
	file, err := os.CreateTemp("", "kith-rows-")
	if err != nil {
		return nil, fmt.Errorf("making a temporary file for the rows: %w", err)
	}
	// Where an open file can lose its name, even a killed run leaves no text behind.
	_ = os.Remove(file.Name())
	return &spill{file: file, runWeight: runWeight}, nil
}

func (s *spill) close() error {
	closeErr := s.file.Close()
	if err := os.Remove(s.file.Name()); !errors.Is(err, os.ErrNotExist) {
		return cmp.Or(closeErr, err)
	}
	return closeErr
}

func (s *spill) add(row spilled) error {
	bucket := &s.waiting[row.Content>>56]
	*bucket = append(*bucket, row)
	if s.held += row.weight(); s.held >= s.runWeight {
		return s.flush()
	}
	return nil
}

func (s *spill) flush() error {
	var encoded bytes.Buffer
	for bucket, rows := range s.waiting {
		if len(rows) == 0 {
			continue
		}
		encoded.Reset()
		if err := gob.NewEncoder(&encoded).Encode(rows); err != nil {
			return err
		}
		size, err := s.file.Write(encoded.Bytes())
		if err != nil {
			return fmt.Errorf("writing the rows to a temporary file: %w", err)
		}
		s.blocks[bucket] = append(s.blocks[bucket], block{s.size, int64(size)})
		s.waiting[bucket], s.size = nil, s.size+int64(size)
	}
	s.held = 0
	return nil
}

// read passes on the rows a block at a time, bucket after bucket.
func (s *spill) read(ctx context.Context, use func(rows []spilled, endsBucket bool) error) error {
	for _, blocks := range s.blocks {
		for i, b := range blocks {
			var rows []spilled
			if err := gob.NewDecoder(io.NewSectionReader(s.file, b.start, b.size)).Decode(&rows); err != nil {
				return fmt.Errorf("reading the rows back from a temporary file: %w", err)
			}
			if err := cmp.Or(use(rows, i == len(blocks)-1), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// sketch is a bounded random sample of distinct rows: those whose rank, a hash,
// is below a limit that falls as they grow too many.
type sketch struct {
	limit        uint64
	weight, most int
	rows         map[uint64]ranked // by content
}

type ranked struct {
	spilled
	rank uint64
}

func newSketch(limit uint64, mostWeight int) *sketch {
	return &sketch{limit: limit, most: mostWeight, rows: map[uint64]ranked{}}
}

func (s *sketch) offer(row spilled, rank uint64) {
	if rank >= s.limit {
		return
	}
	// Among copies each has the same chance, so that their labels do too.
	old, seen := s.rows[row.Content]
	if seen && spreadBits(uint64(old.Row)^row.Content) < spreadBits(uint64(row.Row)^row.Content) {
		return
	}
	if seen {
		s.weight -= old.weight()
	}
	s.rows[row.Content], s.weight = ranked{row.detached(), rank}, s.weight+row.weight()
	const fewest = 100 // however long they are
	for s.weight > s.most && len(s.rows) > fewest {
		s.limit -= s.limit/4 + 1
		maps.DeleteFunc(s.rows, func(_ uint64, r ranked) bool {
			if r.rank >= s.limit {
				s.weight -= r.weight()
			}
			return r.rank >= s.limit
		})
	}
}

func (s *sketch) sorted() []ranked {
	return slices.SortedFunc(maps.Values(s.rows), func(a, b ranked) int { return cmp.Compare(a.Content, b.Content) })
}

// detached copies the strings, each of which may keep a whole batch of input alive.
func (r spilled) detached() spilled {
	r.Text, r.ID, r.Group = strings.Clone(r.Text), strings.Clone(r.ID), strings.Clone(r.Group)
	r.Columns, r.At = slices.Clone(r.Columns), slices.Clone(r.At)
	for i, cell := range r.Columns {
		r.Columns[i] = strings.Clone(cell)
	}
	return r
}

// spreadBits makes the high bits depend on the low ones.
func spreadBits(x uint64) uint64 { return x * 0x9e3779b97f4a7c15 }
