package knn

import "example.com/kith/knn/vector"

// This file defines the exact scores of the inverted search.

// filter has a bit for each of a query's terms, modulo its size.
type filter [32]uint32

// denseQuery is a query as its exact scores need it.
type denseQuery struct {
	weights []float32 // by term
	terms   int
	filter  filter
	matches []match
}

// set needs weights that are all 0.
func (q *denseQuery) set(query vector.Row) {
	q.terms, q.filter = len(query.Cols), filter{}
	for i, term := range query.Cols {
		q.weights[term] = query.Values[i]
		q.filter[term/32%32] |= 1 << (term % 32)
	}
}

// match is a value whose term passed the filter: its place in the matrix, and which of the rows has it.
type match struct{ at, row uint32 }

// dotEach gives the exact scores of up to rowsAhead rows.
func dotEach(query *denseQuery, rows *vector.Sparse, spans []span, scores []float64) {
	for i := range spans {
		scores[i] = dot(query.weights, rows, spans[i], spans[min(i+2, len(spans)-1)])
	}
}

// dotGeneric is vector.Row.Dot for a dense query: adding its zeros changes no bit.
func dotGeneric(weights []float32, row vector.Row) float64 {
	sum, values := 0.0, row.Values[:len(row.Cols)]
	for i, term := range row.Cols {
		sum += float64(weights[term]) * float64(values[i])
	}
	return sum
}
