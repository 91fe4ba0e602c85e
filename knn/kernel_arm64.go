//go:build !purego

package knn

import "example.com/kith/knn/vector"

// dot starts to fetch the row later. Its own additions wait for each other, so vectors would not help.
func dot(weights []float32, rows *vector.Sparse, row, later span) float64 {
	prefetchRows(rows.Cols, rows.Values, []span{later})
	return dotGeneric(weights, row.of(rows))
}

//go:noescape
func addColumns(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores)

//go:noescape
func sift(tile *cells, lo, hi int, cut uint16) uint64

//go:noescape
func finish(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int
