// Package tune deals rows into folds, searches over k, and fits the small
// models that turn held-out scores into blends and confidences.
package tune

import (
	"math"
	"slices"
)

// Search says when the walk down the values of k stops.
type Search string

// The searches.
const (
	Early      Search = "early"      // after two steps in a row below the best
	FirstDrop  Search = "first-drop" // at the first k that scores below the one before
	Exhaustive Search = "exhaustive" // never
)

// Searches lists the searches, the default first.
func Searches() []Search { return []Search{Early, FirstDrop, Exhaustive} }

// Point is the score of one k.
type Point struct {
	K     int
	Score float64
}

// Walk scores the ascending ks from the largest down until the search stops.
// It returns the points in the order tried, and the best: on a tie, the smaller k.
func (s Search) Walk(ks []int, score func(i int) float64) (curve []Point, best Point) {
	best.Score = math.Inf(-1)
	stepsBelow := 0
	for i, k := range slices.Backward(ks) {
		point := Point{k, score(i)}
		curve = append(curve, point)
		if point.Score >= best.Score {
			best, stepsBelow = point, 0
			continue
		}
		stepsBelow++
		if s == FirstDrop || s == Early && stepsBelow == 2 {
			break
		}
	}
	return curve, best
}

// Up to this many values of k are all tried.
const shortLadder = 32

// Ladder gives ascending candidates for k that end at largest: all of them if
// they are few, else steps of √2.
func Ladder(largest int) []int {
	var ks []int
	for step := 0; ; step++ {
		k := step + 1
		if largest > shortLadder {
			k = int(math.Round(math.Exp2(float64(step) / 2)))
		}
		if k >= largest {
			return append(slices.Compact(ks), largest)
		}
		ks = append(ks, k)
	}
}
