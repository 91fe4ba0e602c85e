package knn

import (
	"math"
	"slices"
)

// Share is a class's part of a vote.
type Share struct {
	Class int32
	Share float64
}

// tied is the ratio to the highest share from which a share differs by rounding alone.
const tied = 1 - 1e-12

// Winner picks the highest of the shares that Count gave, and the highest of the
// rest. A tie goes to the class with the nearest neighbour. With no shares, or
// with one that is not a number, the class is -1.
func Winner(shares []Share) (best Share, runnerUp float64) {
	highest := 0.0
	for _, s := range shares {
		highest = max(highest, s.Share)
	}
	at := slices.IndexFunc(shares, func(s Share) bool { return s.Share >= highest*tied })
	if at < 0 {
		return Share{Class: -1}, 0
	}
	best = shares[at]
	for _, s := range shares {
		if s.Class != best.Class {
			runnerUp = max(runnerUp, s.Share)
		}
	}
	return best, min(runnerUp, best.Share)
}

// Tally counts votes on one goroutine, at a cost that follows k and not the number of classes.
type Tally struct {
	labels  []int32
	sizes   []int
	factors []factors

	places  []int32 // by class: 1 + its place in shares; all 0 between calls
	voters  []int32 // by neighbour: its class's place in shares
	shares  []Share
	weights []float64
	scaled  []float64 // by balance, then by place: the class's factor
}

// factors remembers size^-balance by class, 0 until it is first needed.
type factors struct {
	balance float64
	byClass []float64
}

// NewTally takes each row's class, and each class's number of rows.
func NewTally(labels []int32, sizes []int) *Tally {
	return &Tally{labels: labels, sizes: sizes, places: make([]int32, len(sizes))}
}

// Count gives the classes among found, in the order of their nearest
// neighbours. The shares sum to 1, and are valid until the next call.
func (t *Tally) Count(r Rule, m Metric, found []Neighbour) []Share {
	t.enrol(found)
	t.weights = r.rawWeights(m, found, t.weights)
	t.add(0, len(found))
	t.scaled = t.appendFactors(t.scaled[:0], r.Balance)
	total := 0.0
	for i, factor := range t.scaled {
		t.shares[i].Share = float64(t.shares[i].Share * factor)
		total += t.shares[i].Share
	}
	for i := range t.shares {
		t.shares[i].Share /= total
	}
	return t.shares
}

// Sweep fills winners with the class that Count and Winner would give: by rule, then by
// k, then by balance, which takes the place of the rule's own. The ks ascend.
func (t *Tally) Sweep(rules []Rule, m Metric, found []Neighbour, ks []int, balances []float64, winners []int32) {
	t.enrol(found)
	t.scaled = t.scaled[:0]
	for _, balance := range balances {
		t.scaled = t.appendFactors(t.scaled, balance)
	}
	for i, rule := range rules {
		t.sweepRule(rule, m, found, ks, len(balances), winners[i*len(ks)*len(balances):])
	}
}

func (t *Tally) sweepRule(rule Rule, m Metric, found []Neighbour, ks []int, balances int, winners []int32) {
	counted, classes := 0, 0
	for i, k := range ks {
		k = min(k, len(found))
		if i == 0 || rule.Vote.dependsOnK() {
			weighed := found
			if rule.Vote.dependsOnK() {
				weighed = found[:k]
			}
			t.weights, counted = rule.rawWeights(m, weighed, t.weights), 0
			for place := range t.shares {
				t.shares[place].Share = 0
			}
		}
		classes, counted = max(classes, t.add(counted, k)), k
		for j := range balances {
			winners[i*balances+j] = leader(t.shares[:classes], t.scaled[j*len(t.shares):])
		}
	}
}

// leader is Winner's class for sums that are yet to be multiplied by their factors.
func leader(sums []Share, factors []float64) int32 {
	factors = factors[:len(sums)]
	highest := uint64(0) // floats that are not negative order as their bits, which compare without a branch
	for i, s := range sums {
		highest = max(highest, math.Float64bits(s.Share*factors[i]))
	}
	enough := math.Float64frombits(highest) * tied
	for i, s := range sums {
		if s.Share*factors[i] >= enough {
			return s.Class
		}
	}
	return -1
}

// enrol gives each class among found a place in shares, with nothing counted yet.
func (t *Tally) enrol(found []Neighbour) {
	t.shares = t.shares[:0]
	t.voters = resized(t.voters, len(found))
	voters, labels, places := t.voters, t.labels, t.places
	for i, n := range found {
		class := labels[n.Row]
		if places[class] == 0 {
			t.shares = append(t.shares, Share{Class: class})
			places[class] = int32(len(t.shares))
		}
		voters[i] = places[class] - 1
	}
	for _, s := range t.shares {
		places[s.Class] = 0
	}
}

// add counts neighbours lo to hi, and says how many places of shares they reach into.
func (t *Tally) add(lo, hi int) int {
	shares, weights, last := t.shares, t.weights[lo:hi], int32(-1)
	for i, place := range t.voters[lo:hi] {
		shares[place].Share += weights[i]
		last = max(last, place)
	}
	return int(last) + 1
}

// appendFactors adds size^-balance for each class in shares.
func (t *Tally) appendFactors(dst []float64, balance float64) []float64 {
	at := slices.IndexFunc(t.factors, func(f factors) bool { return f.balance == balance })
	if at < 0 {
		at = len(t.factors)
		t.factors = append(t.factors, factors{balance, make([]float64, len(t.sizes))})
	}
	byClass := t.factors[at].byClass
	for _, s := range t.shares {
		if byClass[s.Class] == 0 {
			byClass[s.Class] = math.Pow(float64(max(t.sizes[s.Class], 1)), -balance)
		}
		dst = append(dst, byClass[s.Class])
	}
	return dst
}
