package knn

import "math"

// top keeps the k highest scores offered, ties going to the lower row. A search
// by distance offers negated distances and ends with nearest.
type top struct {
	k    int
	heap []Neighbour // the worst is first
}

func ahead(a, b Neighbour) bool {
	return a.Score > b.Score || a.Score == b.Score && a.Row < b.Row
}

// reset starts a new query, with k at least 1.
func (t *top) reset(k int) { t.k, t.heap = k, t.heap[:0] }

// floor is the score below which an offer is sure to be refused.
func (t *top) floor() float64 {
	if len(t.heap) < t.k {
		return math.Inf(-1)
	}
	return t.heap[0].Score
}

func (t *top) offer(row int32, score float64) {
	n := Neighbour{row, score}
	if len(t.heap) == t.k {
		if ahead(n, t.heap[0]) {
			sink(t.heap, n)
		}
		return
	}
	i := len(t.heap)
	t.heap = append(t.heap, n)
	for ; i > 0 && ahead(t.heap[(i-1)/2], n); i = (i - 1) / 2 {
		t.heap[i] = t.heap[(i-1)/2]
	}
	t.heap[i] = n
}

// sink replaces the root of the heap by n.
func sink(heap []Neighbour, n Neighbour) {
	i := 0
	for child := 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && ahead(heap[child], heap[child+1]) {
			child++
		}
		if !ahead(n, heap[child]) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = n
}

// sorted ends the query and gives the highest score first, valid until reset.
func (t *top) sorted() []Neighbour {
	for last := len(t.heap) - 1; last > 0; last-- {
		worst := t.heap[0]
		sink(t.heap[:last], t.heap[last])
		t.heap[last] = worst
	}
	return t.heap
}

// nearest is sorted for negated distances: it makes them distances again.
func (t *top) nearest() []Neighbour {
	found := t.sorted()
	for i := range found {
		found[i].Score = math.Abs(found[i].Score)
	}
	return found
}
