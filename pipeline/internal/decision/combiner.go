package decision

import (
	"errors"
	"math"
	"slices"

	"example.com/kith/internal/bounds"
	"example.com/kith/knn"
	"example.com/kith/pipeline/internal/classifier"
	"example.com/kith/pipeline/metrics"
)

// Combiner turns the scores of a model's members into a share for each class.
// It is safe for concurrent use, and its tagged fields are stored.
type Combiner interface {
	// Type names it in a model file.
	Type() string
	// Open checks a Combiner that was read from a file.
	Open(members int) error
	// Fit gives the Combiner that does best on held-out cases, and what its predictions score.
	Fit(cases []Case, truth []int32, score func(predicted []int32) float64) (Combiner, float64)
	// Combine gives shares that sum to 1, or none. They are valid until the scratch is used again.
	Combine(c *Case, scratch *Scratch) []knn.Share
	// Weight says how much a member counts beside the others.
	Weight(member int) float64
}

// Scratch is memory that one goroutine reuses from case to case.
type Scratch struct {
	features [][]float32
	exact    []float64
	shares   []knn.Share
}

// Vote takes the votes of a model's only member as they are.
type Vote struct{}

// Type implements Combiner.
func (*Vote) Type() string { return "vote" }

// Open implements Combiner.
func (*Vote) Open(members int) error {
	if members != 1 {
		return errors.New("a plain vote has several members")
	}
	return nil
}

// Fit implements Combiner.
func (v *Vote) Fit(cases []Case, _ []int32, score func([]int32) float64) (Combiner, float64) {
	predicted := slices.Repeat([]int32{metrics.None}, len(cases))
	for i := range cases {
		if cases[i].Status() == OK {
			best, _ := knn.Winner(v.Combine(&cases[i], nil))
			predicted[i] = best.Class
		}
	}
	return v, score(predicted)
}

// Combine implements Combiner.
func (*Vote) Combine(c *Case, _ *Scratch) []knn.Share { return c.Scores[0].Votes }

// Weight implements Combiner.
func (*Vote) Weight(int) float64 { return 1 }

// Softmax is a softmax over a weighted sum of the members' logits, or the logs of their votes.
type Softmax struct {
	Weights []float64 `kith:"weights"` // by member and, last, of the log class sizes

	firm bool
}

// NewSoftmax gives starting weights. Firm ones are known to be near the best, and yield only to many cases.
func NewSoftmax(weights []float64, firm bool) *Softmax { return &Softmax{weights, firm} }

// Type implements Combiner.
func (*Softmax) Type() string { return "softmax" }

// Open implements Combiner.
func (s *Softmax) Open(members int) error {
	if len(s.Weights) != members+1 || !bounds.Finite(s.Weights) {
		return errors.New("the weights of a blend do not match its members")
	}
	return nil
}

// Weight implements Combiner.
func (s *Softmax) Weight(member int) float64 { return s.Weights[member] }

// The offsets tried for the weight of the log class sizes, the mildest first.
var sizeOffsets = []float64{0, -0.25, -0.5, -0.75, -1}

// Fit starts from its own weights and maximises the likelihood. It then shifts
// the weight of the class sizes to suit the score.
func (s *Softmax) Fit(cases []Case, truth []int32, score func([]int32) float64) (best Combiner, bestScore float64) {
	priorStrength := 2.0
	if s.firm {
		priorStrength = max(priorStrength, 20_000/float64(len(cases)))
	}
	var r regression
	all := make([][][]float32, len(cases))
	for i := range cases {
		all[i] = features(&cases[i], &Scratch{})
		if !cases[i].Rare {
			r.features, r.truth = append(r.features, all[i]), append(r.truth, truth[i])
		}
	}
	fitted := r.fit(s.Weights, priorStrength)
	predicted, sums := make([]int32, len(cases)), make([]float64, len(cases[0].LogSizes))
	for _, offset := range sizeOffsets {
		weights := slices.Clone(fitted)
		weights[len(weights)-1] += offset
		for i := range cases {
			predicted[i] = metrics.None
			if cases[i].Known > 0 {
				weightedSum(weights, all[i], sums)
				predicted[i] = int32(slices.Index(sums, slices.Max(sums)))
			}
		}
		if scored := score(predicted); best == nil || scored > bestScore {
			best, bestScore = &Softmax{Weights: weights}, scored
		}
	}
	return best, bestScore
}

// Combine implements Combiner.
func (s *Softmax) Combine(c *Case, scratch *Scratch) []knn.Share {
	if scratch.exact == nil {
		scratch.exact, scratch.shares = make([]float64, len(c.LogSizes)), make([]knn.Share, len(c.LogSizes))
	}
	weightedSum(s.Weights, features(c, scratch), scratch.exact)
	softmax(scratch.exact)
	for class, share := range scratch.exact {
		scratch.shares[class] = knn.Share{Class: int32(class), Share: share}
	}
	return scratch.shares
}

// features gives, for each of a Softmax's weights, a number for each class.
func features(c *Case, scratch *Scratch) [][]float32 {
	if scratch.features == nil {
		scratch.features = make([][]float32, len(c.Scores)+1)
	}
	for member, scores := range c.Scores {
		if scores.Logits != nil {
			scratch.features[member] = scores.Logits
		} else {
			scratch.features[member] = appendLogVotes(scratch.features[member][:0], scores, len(c.LogSizes))
		}
	}
	scratch.features[len(c.Scores)] = c.LogSizes
	return scratch.features
}

func appendLogVotes(dst []float32, scores *classifier.Scores, classes int) []float32 {
	const floor = 0.01 // a class without a vote is unlikely, not impossible
	none := float32(math.Log(floor))
	dst = slices.Grow(dst, classes)
	for range classes {
		dst = append(dst, none)
	}
	for _, vote := range scores.Votes {
		dst[vote.Class] = float32(math.Log(vote.Share + floor))
	}
	return dst
}

// LogSizes gives Case.LogSizes.
func LogSizes(sizes []int) []float32 {
	logs := make([]float32, len(sizes))
	for class, size := range sizes {
		logs[class] = float32(math.Log(float64(max(size, 1))))
	}
	return logs
}
