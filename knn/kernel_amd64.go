//go:build !purego

package knn

import (
	"golang.org/x/sys/cpu"

	"example.com/kith/knn/vector"
)

var hasAVX512 = cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI2 && cpu.X86.HasBMI2

// dot fetches the row later as it goes.
func dot(weights []float32, rows *vector.Sparse, row, later span) float64 {
	if row.start == row.end {
		return 0
	}
	return dotSSE2(&weights[0], &rows.Cols[0], &rows.Values[0], row, later.start)
}

// dots skips the terms that the filter rules out, if they are most. One flat
// list of the others leaves no branch to mispredict at the end of each row.
func dots(query *denseQuery, rows *vector.Sparse, spans []span, scores []float64) {
	const longQuery, mostValues = 128, 1 << 16
	size := 0
	for _, span := range spans {
		size += int(span.end - span.start)
	}
	matched := size
	if hasAVX512 && query.terms <= longQuery && size <= mostValues {
		query.matches = resized(query.matches, size+16) // they are written 16 at a time
		matched = matchAVX512(&query.filter, rows.Cols, spans, query.matches)
	}
	if 2*matched >= size {
		dotEach(query, rows, spans, scores)
		return
	}
	var sums [rowsAhead]float64
	weights, cols, values := query.weights, rows.Cols, rows.Values[:len(rows.Cols)]
	for _, m := range query.matches[:matched] {
		sums[m.row%rowsAhead] += float64(weights[cols[m.at]]) * float64(values[m.at])
	}
	copy(scores, sums[:])
}

// matchAVX512 lists the values of the rows that pass the filter, in order, and counts them.
//
//go:noescape
func matchAVX512(f *filter, cols []uint32, spans []span, into []match) int

//go:noescape
func dotSSE2(weights *float32, cols *uint32, values *float32, row span, later uint32) float64

func addColumns(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores) {
	switch {
	case hasAVX512:
		addColumnsAVX512(tile, blocks, terms, peaks)
	case cpu.X86.HasAVX2:
		addColumnsAVX2(tile, blocks, terms, peaks)
	default:
		addColumnsGeneric(tile, blocks, terms, peaks)
	}
}

func sift(tile *cells, lo, hi int, cut uint16) uint64 {
	if cpu.X86.HasAVX2 {
		return siftAVX2(tile, lo, hi, cut)
	}
	return siftGeneric(tile, lo, hi, cut)
}

func finish(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int {
	if hasAVX512 {
		return finishAVX512(tile, first, blocks, terms, base, floor, hits)
	}
	if cpu.X86.HasAVX2 {
		return finishAVX2(tile, first, blocks, terms, base, floor, hits)
	}
	return finishGeneric(tile, first, blocks, terms, base, floor, hits)
}

func unpack(hits []hit, first int, into []candidate) int {
	if hasAVX512 {
		return unpackAVX512(hits, first, into[:len(hits)*blockSlots])
	}
	return unpackGeneric(hits, first, into)
}

func between(dst, src []candidate, lo, hi int) int {
	if hasAVX512 {
		return betweenAVX512(dst[:len(src)], src, lo, hi)
	}
	return betweenGeneric(dst, src, lo, hi)
}

//go:noescape
func siftAVX2(tile *cells, lo, hi int, cut uint16) uint64

//go:noescape
func finishAVX2(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int

//go:noescape
func finishAVX512(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int

//go:noescape
func unpackAVX512(hits []hit, first int, into []candidate) int

//go:noescape
func betweenAVX512(dst, src []candidate, lo, hi int) int

//go:noescape
func addColumnsAVX512(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores)

//go:noescape
func addColumnsAVX2(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores)
