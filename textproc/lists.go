package textproc

import (
	"context"
	"slices"

	"example.com/kith/internal/parallel"
)

// blockRows is how many lists share an allocation and a turn on a core.
const blockRows = 256

type block struct {
	starts []int
	ids    []uint32
}

// lists holds a list of ids for each row. Blocks let all cores fill it
// without knowing the sizes first.
type lists struct {
	rows   int
	blocks []block
}

func newLists(rows int) lists {
	return lists{rows, make([]block, (rows+blockRows-1)/blockRows)}
}

func (l *lists) row(i int) []uint32 {
	b, at := &l.blocks[uint(i)/blockRows], uint(i)%blockRows
	return b.ids[b.starts[at]:b.starts[at+1]]
}

// appender appends a row's ids to dst.
type appender func(dst []uint32, row int) []uint32

// fill makes a block, and returns the scratch memory for the next.
func (l *lists) fill(b int, scratch []uint32, appendRow appender) []uint32 {
	lo := b * blockRows
	starts := make([]int, min(blockRows, l.rows-lo)+1)
	scratch = scratch[:0]
	for i := range len(starts) - 1 {
		scratch = appendRow(scratch, lo+i)
		starts[i+1] = len(scratch)
	}
	l.blocks[b] = block{starts, slices.Clone(scratch)}
	return scratch
}

// makeLists works on all cores, calling start once on each.
func makeLists(ctx context.Context, rows int, start func() appender) (lists, error) {
	l := newLists(rows)
	err := parallel.Ranges(ctx, len(l.blocks), 1, func() func(int, int) {
		var scratch []uint32
		appendRow := start()
		return func(b, _ int) { scratch = l.fill(b, scratch, appendRow) }
	})
	return l, err
}
