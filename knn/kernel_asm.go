//go:build (amd64 || arm64) && !purego

package knn

//go:noescape
func scatter(tile *cells, postings []uint32, weight int64)

// prefetchRuns starts to fetch the head of each cursor's run in the tile,
// and the entry of the run after it.
//
//go:noescape
func prefetchRuns(postings []uint32, runs []uint64, cursors []cursor, tile int)

// prefetchRows starts to fetch the first 48 or so terms of each row.
//
//go:noescape
func prefetchRows(cols []uint32, values []float32, spans []span)
