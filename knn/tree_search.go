package knn

import (
	"math"
	"math/bits"
	"slices"

	"example.com/kith/knn/vector"
)

// treeBatch queries walk the tree together, so that a leaf is fetched once for all of them.
const treeBatch = 64

type treeSearcher struct {
	*Tree
	euclidean     bool
	width, stride int
	walkers       [treeBatch]walker
	pending       []*walker // a stack of lists: the queries that each node on the path must serve
	scan          blockScan
	lastReach     float64
}

// A walker is a query in progress.
type walker struct {
	point  []float64
	beyond []float32 // its values in columns that no row has
	offset float64   // turns the score to beat into reach
	reach  float64   // no point at a greater squared distance can be among the best
	home   int32     // a subtree that it has already searched
	best   top
}

func newTreeSearcher(ix *Index) *treeSearcher {
	s := &treeSearcher{Tree: ix.Tree, euclidean: ix.Metric == Euclidean, width: ix.Rows.Width, stride: strideOf(ix.Rows.Width)}
	s.scan.query = make([]uint32, s.stride/2)
	return s
}

func (s *treeSearcher) search(queries *vector.Sparse, lo, hi, k int, each func(query int, found []Neighbour)) {
	for ; lo < hi; lo += treeBatch {
		walkers := s.walkers[:min(treeBatch, hi-lo)]
		s.pending = s.pending[:0]
		for i := range walkers {
			w := &walkers[i]
			s.start(w, queries.Row(lo+i), k)
			// Searching its own neighbourhood first gives each query a short reach.
			home := s.homeOf(w.point)
			s.pending = append(s.pending, w)
			s.visit(home, s.pending[i:])
			w.home, s.lastReach = home, max(w.reach, 0)
		}
		s.visit(0, s.pending)
		for i := range walkers {
			if s.euclidean {
				each(lo+i, walkers[i].best.nearest())
			} else {
				each(lo+i, walkers[i].best.sorted())
			}
		}
	}
}

func (s *treeSearcher) start(w *walker, query vector.Row, k int) {
	if w.point == nil {
		w.point = make([]float64, s.stride)
	}
	clear(w.point)
	known, _ := slices.BinarySearch(query.Cols, uint32(s.width))
	for i, col := range query.Cols[:known] {
		w.point[col] = float64(query.Values[i])
	}
	w.beyond, w.home = query.Values[known:], -1
	w.best.reset(k)
	if s.euclidean {
		w.offset = -sumSquares(0, w.beyond)
	} else {
		w.offset = (sumSquares(0, query.Values[:known]) + s.Longest) * (1 + wideSlack)
	}
	if s.tighten(w); !s.euclidean && known == 0 {
		w.reach = -1 // every dot product is 0
	}
}

func sumSquares(sum float64, values []float32) float64 {
	for _, value := range values {
		sum += float64(value) * float64(value)
	}
	return sum
}

// tighten sets the reach from the score to beat. For dot products, |q − r|² = |q|² + |r|² − 2 q·r.
func (s *treeSearcher) tighten(w *walker) {
	if floor := w.best.floor(); s.euclidean {
		w.reach = w.offset + floor*floor*(1+wideSlack)
	} else {
		w.reach = w.offset - 2*max(floor, 0)
	}
}

// homeOf is the subtree of a few leaves that holds the point.
func (s *treeSearcher) homeOf(point []float64) (node int32) {
	blocks, end := int32(4*leafSize(s.stride)/blockRows), int32(len(s.Right))
	for s.Right[node] != 0 && s.FirstBlock[end]-s.FirstBlock[node] > blocks {
		if s.goesLeft(node, point) {
			node, end = node+1, s.Right[node]
		} else {
			node = s.Right[node]
		}
	}
	return node
}

// visit searches a subtree for those of the walkers that can reach its box.
func (s *treeSearcher) visit(node int32, walkers []*walker) {
	mark, box := len(s.pending), s.box(node, s.stride)
	right, leftward := s.Right[node], 0
	for _, w := range walkers {
		switch {
		case w.home == node || boxGap(w.point, box) > w.reach:
		case right == 0:
			s.scanLeaf(node, w)
		default:
			s.pending = append(s.pending, w)
			if s.goesLeft(node, w.point) {
				leftward++
			}
		}
	}
	if walkers = s.pending[mark:]; len(walkers) > 0 {
		near, far := node+1, right
		if 2*leftward < len(walkers) {
			near, far = far, near
		}
		s.visit(near, walkers)
		s.visit(far, walkers)
		s.pending = s.pending[:mark]
	}
}

func (s *treeSearcher) scanLeaf(leaf int32, w *walker) {
	s.scan.aim(s.Tree, leaf, w.point)
	done := float32(math.Inf(-1))
	if len(w.best.heap) == 0 {
		// Without a reach, many points would enter the best only to leave again. So
		// those within the last query's reach go first. That changes only the order.
		for guess, tries := s.lastReach, 0; tries < 3 && len(w.best.heap) < w.best.k; guess, tries = 2*guess, tries+1 {
			done = s.rescoreBetween(leaf, w, done, guess)
		}
	}
	s.rescoreBetween(leaf, w, done, math.Inf(1))
}

// rescoreBetween takes the points whose bounds are above done, and within both
// the walker's reach and most. It returns the bound that stands for most.
func (s *treeSearcher) rescoreBetween(leaf int32, w *walker, done float32, most float64) float32 {
	scan := &s.scan
	scan.limit = scan.boundOf(min(w.reach, most))
	for block, rows := scan.next(0); rows != 0; block, rows = scan.next(block + 1) {
		for first := (int(s.FirstBlock[leaf]) + block) * blockRows; rows != 0; rows &= rows - 1 {
			row := bits.TrailingZeros64(rows)
			if bound := scan.bounds[row]; bound > done && bound <= scan.limit && s.rescore(first+row, w) && w.reach < most {
				scan.limit = scan.boundOf(w.reach)
			}
		}
	}
	return scan.boundOf(most)
}

// rescore offers a point's rows, and reports whether it may have changed the
// reach. The sums are those of vector.Row, to which a zero adds exactly nothing.
func (s *treeSearcher) rescore(slot int, w *walker) bool {
	point, score := s.Points[slot*s.stride:][:len(w.point)], 0.0
	if s.euclidean {
		for col, value := range w.point {
			gap := value - float64(point[col])
			score += float64(gap * gap)
		}
		if score > w.reach {
			return false
		}
		score = -math.Sqrt(sumSquares(score, w.beyond))
	} else {
		for col, value := range w.point {
			score += value * float64(point[col])
		}
		if score <= 0 || score < w.best.floor() {
			return false
		}
	}
	row := s.FirstRows[slot]
	w.best.offer(row, score)
	for n := 1; n < w.best.k && len(s.NextCopy) > 0 && s.NextCopy[row] != 0; n++ {
		row = s.NextCopy[row]
		w.best.offer(row, score)
	}
	s.tighten(w)
	return true
}
