//go:build !amd64 || purego

package knn

import "example.com/kith/knn/vector"

func unpack(hits []hit, first int, into []candidate) int { return unpackGeneric(hits, first, into) }

func between(dst, src []candidate, lo, hi int) int { return betweenGeneric(dst, src, lo, hi) }

func dots(query *denseQuery, rows *vector.Sparse, spans []span, scores []float64) {
	dotEach(query, rows, spans, scores)
}
