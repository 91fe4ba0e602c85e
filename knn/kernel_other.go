//go:build !(amd64 || arm64) || purego

package knn

import "example.com/kith/knn/vector"

func scatter(tile *cells, postings []uint32, weight int64) {
	scatterGeneric(tile, postings, weight)
}

func prefetchRuns([]uint32, []uint64, []cursor, int) {}

func prefetchRows([]uint32, []float32, []span) {}

func sift(tile *cells, lo, hi int, cut uint16) uint64 {
	return siftGeneric(tile, lo, hi, cut)
}

func finish(tile *cells, first int, blocks []uint16, terms []frequentTerm, base, floor uint16, hits []hit) int {
	return finishGeneric(tile, first, blocks, terms, base, floor, hits)
}

func addColumns(tile *cells, blocks []uint16, terms []frequentTerm, peaks []blockScores) {
	addColumnsGeneric(tile, blocks, terms, peaks)
}

func dot(weights []float32, rows *vector.Sparse, row, _ span) float64 {
	return dotGeneric(weights, row.of(rows))
}
