package knn

import "math"

// Metric says how near two rows are, and so what a Neighbour's Score means.
type Metric string

const (
	// Cosine scores by the dot product of unit rows. Only scores above 0 are found.
	Cosine Metric = "cosine"
	// Euclidean scores by distance.
	Euclidean Metric = "euclidean"
	// Chord is Euclidean distance between unit rows. It searches and scores as
	// Cosine does, and differs only in Distance.
	Chord Metric = "chord"
)

// unitRounding is how far float32 weights can put a unit row's similarity to itself from 1.
const unitRounding = 1.0 / (1 << 21)

// Distance turns a score into a distance, which is 0 between equal rows.
func (m Metric) Distance(score float64) float64 {
	switch {
	case m == Euclidean:
		return score
	case score >= 1-unitRounding:
		return 0
	case m == Chord:
		return math.Sqrt(2 * (1 - score))
	default:
		return 1 - score
	}
}

// Similarity turns a score into a similarity, which is 1 between equal rows.
func (m Metric) Similarity(score float64) float64 {
	if m == Euclidean {
		return 1 / (1 + score)
	}
	return score
}

// Neighbour is a row that a search found.
type Neighbour struct {
	Row   int32
	Score float64
}
