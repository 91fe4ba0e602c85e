package knn

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"

	"example.com/kith/internal/parallel"
	"example.com/kith/knn/vector"
)

// builder makes an Inverted on all cores. The result does not depend on how many.
type builder struct {
	*Inverted
	rows     *vector.Sparse
	parts    int
	frequent []uint32 // by column: its term
	column   []uint16 // by term: 1 + its column, or 0
	sizes    []uint32 // by row: its terms that are not frequent
	bounds   []uint32 // tile t's postings are Postings[bounds[t]:bounds[t+1]]
}

func newInverted(rows *vector.Sparse) *Inverted {
	// A part needs memory for every term, so it must have the postings to be worth that.
	worthwhile := max(min(len(rows.Cols)/rows.Width, rows.Len()/tileSlots), 1)
	b := builder{Inverted: &Inverted{}, rows: rows, parts: min(runtime.GOMAXPROCS(0), worthwhile)}
	b.chooseFrequent()
	b.assignSlots()
	b.listRuns(b.fillTiles())
	return b.Inverted
}

// inParts cuts 0..n into the builder's parts, and runs them at once.
func (b *builder) inParts(n int, do func(part, lo, hi int)) {
	_ = parallel.For(context.Background(), b.parts, 1, func(part, _ int) { // never cancelled
		do(part, n*part/b.parts, n*(part+1)/b.parts)
	})
}

// usage is how many rows have a term, and the bits of its highest weight.
type usage struct{ rows, peak uint32 } // positive floats order as their bits

func (b *builder) countUsage() []usage {
	usages := make([][]usage, b.parts)
	b.inParts(len(b.rows.Cols), func(part, lo, hi int) {
		used, values := parallel.Zeros[usage](b.rows.Width), b.rows.Values[lo:hi]
		for i, term := range b.rows.Cols[lo:hi] {
			u := &used[term]
			u.rows, u.peak = u.rows+1, max(u.peak, math.Float32bits(values[i]))
		}
		usages[part] = used
	})
	total := usages[0]
	for _, used := range usages[1:] {
		for term, u := range used {
			total[term] = usage{total[term].rows + u.rows, max(total[term].peak, u.peak)}
		}
	}
	return total
}

// worthAColumn judges a term in this share of the rows, when it and the terms
// used more than it hold this share of all values. A column saves postings, but
// raises the rows' reach, so that fewer blocks are skipped.
func worthAColumn(ofRows, ofValues float64) bool {
	return ofRows > 1.0/4 || ofRows > 1.0/16 && ofValues < 1.0/3 || ofValues < 1.0/5
}

// chooseFrequent gives the most used terms their columns: none to a term in under 1/32 of the rows.
func (b *builder) chooseFrequent() {
	used := b.countUsage()
	for term, u := range used {
		if int(u.rows) > max(b.rows.Len()/32, blockSlots/4) {
			b.frequent = append(b.frequent, uint32(term))
		}
	}
	slices.SortStableFunc(b.frequent, func(i, j uint32) int { return cmp.Compare(used[j].rows, used[i].rows) })
	b.column = make([]uint16, b.rows.Width)
	held := 0.0
	for _, term := range b.frequent[:min(len(b.frequent), math.MaxUint16)] {
		u := used[term]
		held += float64(u.rows)
		if !worthAColumn(float64(u.rows)/float64(b.rows.Len()), held/float64(len(b.rows.Cols))) {
			break
		}
		b.Steps = append(b.Steps, float64(math.Float32frombits(u.peak))/maxLevel)
		b.column[term] = uint16(len(b.Steps))
	}
	b.frequent = b.frequent[:len(b.Steps)]
}

// termRun is a run before the runs are grouped by term.
type termRun struct {
	term  uint32
	count uint32
}

// fillTiles writes Levels and Postings, and gives each tile's runs in the order in which they lie.
func (b *builder) fillTiles() [][]termRun {
	b.Levels = make([]uint8, len(b.Steps)*b.stride())
	b.Postings = make([]uint32, b.bounds[b.tiles()])
	runs := make([][]termRun, b.tiles())
	b.inParts(b.parts, func(part, _, _ int) {
		w := tileWriter{builder: b, next: parallel.Zeros[uint32](b.rows.Width)}
		for tile := part; tile < len(runs); tile += b.parts {
			runs[tile] = w.write(tile)
		}
	})
	return runs
}

// tileWriter works in short loops over flat arrays, in which cache misses overlap.
type tileWriter struct {
	*builder
	next     []uint32 // by term: the size of its run, then its place to write; all 0 between tiles
	terms    []uint32 // of the tile's postings, in slot order
	postings []uint32
	distinct []uint32
	spans    []span
}

func (w *tileWriter) write(tile int) []termRun {
	out := w.Postings[w.bounds[tile]:w.bounds[tile+1]]
	w.terms, w.postings = resized(w.terms, len(out)), resized(w.postings, len(out))
	w.distinct = resized(w.distinct, min(len(out), len(w.next)))
	w.gather(tile)
	terms, postings, next, distinct, n := w.terms[:len(out)], w.postings[:len(out)], w.next, w.distinct, 0
	for _, term := range terms {
		count := next[term]
		next[term] = count + 1
		if count == 0 {
			distinct[n] = term
			n++
		}
	}
	runs, at := make([]termRun, n), uint32(0)
	for i, term := range distinct[:n] {
		runs[i] = termRun{term, next[term]}
		next[term], at = at, at+runs[i].count
	}
	for i, term := range terms {
		terms[i] = next[term]
		next[term]++
	}
	for i, at := range terms {
		out[at] = postings[i]
	}
	for _, r := range runs {
		next[r.term] = 0
	}
	return runs
}

// gather reads a tile's rows into Levels, terms and postings.
func (w *tileWriter) gather(tile int) {
	stride, scale := w.stride(), maxWeight/w.MaxLength
	terms, postings, columns := w.terms, w.postings, w.column
	slot, n := tile*tileSlots, 0
	w.spans = w.locate(w.rows, w.Owners[slot:min(slot+tileSlots, len(w.Owners))], w.spans)
	for spans := range slices.Chunk(w.spans, rowsAhead) {
		prefetchRows(w.rows.Cols, w.rows.Values, spans)
		for _, span := range spans {
			row := span.of(w.rows)
			for i, term := range row.Cols {
				value := float64(row.Values[i])
				if column := int(columns[term]) - 1; column >= 0 {
					w.Levels[column*stride+lane(slot)] = uint8(min(int(value/w.Steps[column])+1, maxLevel))
				} else {
					terms[n], postings[n] = term, uint32(min(int(value*scale)+1, maxWeight))<<16|uint32(slot%tileSlots)
					n++
				}
			}
			slot++
		}
	}
}

// listRuns groups the tiles' runs by term.
func (b *builder) listRuns(tiles [][]termRun) {
	// Counting two places on leaves each term's start in its own place once all are written.
	starts := parallel.Zeros[uint32](b.rows.Width + 2)
	for _, term := range b.frequent {
		starts[term+2]++
	}
	for _, runs := range tiles {
		for _, r := range runs {
			starts[r.term+2]++
		}
	}
	sum := uint32(0)
	for i, count := range starts {
		sum += count
		starts[i] = sum
	}
	b.Starts, b.Runs = starts[:b.rows.Width+1], make([]uint64, sum)
	put := func(term uint32, r run) {
		b.Runs[starts[term+1]] = uint64(r)
		starts[term+1]++
	}
	for column, term := range b.frequent {
		put(term, newRun(noTile, uint32(column), 0))
	}
	at := uint32(0)
	for tile, runs := range tiles {
		for _, r := range runs {
			put(r.term, newRun(tile, at, r.count))
			at += r.count
		}
	}
}

// resized gives n elements of any content, in s's memory if they fit.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
