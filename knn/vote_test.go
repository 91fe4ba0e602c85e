package knn

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/kith/internal/testkit"
	"example.com/kith/knn/vector"
)

func pointsOf(points ...[2]float32) *vector.Sparse {
	m := &vector.Sparse{Width: 2}
	for _, p := range points {
		m.Append(vector.Row{Cols: []uint32{0, 1}, Values: p[:]})
	}
	return m
}

func nearestPoints(rows *vector.Sparse, query [2]float32, k int) (nearest []Neighbour) {
	NewIndex(rows, Euclidean).SearchRange(pointsOf(query), 0, 1, k, func(_ int, found []Neighbour) { nearest = slices.Clone(found) })
	return nearest
}

// scored numbers its neighbours' rows from 0.
func scored(scores ...float64) (found []Neighbour) {
	for row, score := range scores {
		found = append(found, Neighbour{int32(row), score})
	}
	return found
}

func checkClose(t *testing.T, what any, got, want []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Errorf("%v: got %v, want %v", what, got, want)
	}
}

func sharesOf(shares []Share) (values []float64) {
	for _, s := range shares {
		values = append(values, s.Share)
	}
	return values
}

// The points and figures are from McCaffrey, "Weighted k-NN Classification Using C#" (2019).
func TestVotesOnThePublishedExample(t *testing.T) {
	file, err := os.Open(testkit.Data(t, "formats", "weighted-vote.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	number := func(cell string) float32 {
		value, err := strconv.ParseFloat(cell, 32)
		if err != nil {
			t.Fatal(err)
		}
		return float32(value)
	}
	var points [][2]float32
	var labels []int32
	for _, r := range records[1:] {
		points, labels = append(points, [2]float32{number(r[1]), number(r[2])}), append(labels, int32(number(r[3])))
	}
	found := nearestPoints(pointsOf(points...), [2]float32{0.35, 0.38}, 6)
	for vote, want := range map[Vote][]float64{
		Inverse:  {.2349, .2190, .1530, .1405, .1316, .1210},
		Reverse:  {.2156, .1982, .1856, .1705, .1191, .1110},
		Centroid: {.4083, .2417, .1583, .1028, .0611, .0278},
	} {
		checkClose(t, vote, Rule{Vote: vote}.Weigh(Euclidean, found, nil), want, 1e-4)
	}
	shares := NewTally(labels, []int{12, 15, 6}).Count(Rule{Vote: Inverse}, Euclidean, found)
	checkClose(t, "shares", sharesOf(shares), []float64{.3879, .4911, .1209}, 2e-4)
	if best, runnerUp := Winner(shares); best.Class != 1 || runnerUp != shares[0].Share {
		t.Errorf("got %v ahead of %v", best, runnerUp)
	}
}

func TestTheMajorityChangesWithK(t *testing.T) {
	const red, black = 0, 1
	rows := pointsOf([2]float32{1, 1}, [2]float32{1, 2}, [2]float32{2, 1}, [2]float32{3, 4}, [2]float32{4, 6})
	tally := NewTally([]int32{red, red, black, black, black}, []int{2, 3})
	for k, want := range map[int]int32{3: red, 5: black} {
		if best, _ := Winner(tally.Count(Rule{Vote: Uniform}, Euclidean, nearestPoints(rows, [2]float32{2, 1}, k))); best.Class != want {
			t.Errorf("k %d: got class %d", k, best.Class)
		}
	}
}

func TestWeights(t *testing.T) {
	for _, c := range []struct {
		rule         Rule
		metric       Metric
		scores, want []float64
	}{
		{Rule{Vote: Similarity, Power: 1}, Cosine, []float64{0.6, 0.2}, []float64{0.75, 0.25}},
		{Rule{Vote: Similarity, Power: 2}, Chord, []float64{0.6, 0.2}, []float64{0.9, 0.1}},
		{Rule{Vote: Similarity, Power: 8}, Cosine, []float64{1e-60, 1e-60}, []float64{0.5, 0.5}},
		{Rule{Vote: Similarity}, Euclidean, []float64{0, 3}, []float64{0.8, 0.2}},
		{Rule{Vote: Inverse}, Cosine, []float64{0.8, 0.4}, []float64{0.75, 0.25}},
		{Rule{Vote: Inverse}, Chord, []float64{0.875, 0.5}, []float64{2.0 / 3, 1.0 / 3}},
		{Rule{Vote: Inverse}, Cosine, []float64{1 + 1e-7, 1 - 1e-7, 0.99}, []float64{0.5, 0.5, 0}},
		{Rule{Vote: Inverse}, Euclidean, []float64{0, 1e-30}, []float64{1, 0}},
		{Rule{Vote: Reverse}, Euclidean, []float64{0, 0}, []float64{0.5, 0.5}},
		{Rule{Vote: Centroid}, Cosine, nil, nil},
	} {
		checkClose(t, c, c.rule.Weigh(c.metric, scored(c.scores...), nil), c.want, 1e-12)
	}
}

func TestBalanceFavoursTheSmallClass(t *testing.T) {
	tally, found := NewTally([]int32{1, 1, 0}, []int{4, 64}), scored(0.9, 0.8, 0.7)
	for balance, want := range map[float64][]float64{0: {2.0 / 3, 1.0 / 3}, 0.5: {1.0 / 3, 2.0 / 3}, 1: {1.0 / 9, 8.0 / 9}} {
		checkClose(t, balance, sharesOf(tally.Count(Rule{Vote: Uniform, Balance: balance}, Cosine, found)), want, 1e-12)
	}
}

func TestATieGoesToTheNearestNeighbour(t *testing.T) {
	if best, runnerUp := Winner([]Share{{2, 0.1}, {5, 0.3}, {1, math.Nextafter(0.3, 1)}}); best.Class != 5 || runnerUp != best.Share {
		t.Errorf("got %v ahead of %v", best, runnerUp)
	}
	if best, _ := Winner(nil); best.Class != -1 {
		t.Errorf("without neighbours, got %v", best)
	}
}

func TestSweepAgreesWithCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{1, 2, 4, 9, 100}), 1, 6).Draw(t, "sizes")
		scores := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 0.6, 0.3, 0.2, 0.1, 0.05}), 0, 30).Draw(t, "scores")
		labels := rapid.SliceOfN(rapid.Int32Range(0, int32(len(sizes)-1)), len(scores), len(scores)).Draw(t, "labels")
		m := rapid.SampledFrom([]Metric{Cosine, Chord, Euclidean}).Draw(t, "metric")
		if slices.Sort(scores); m != Euclidean {
			slices.Reverse(scores)
		}
		found, ks, balances := scored(scores...), []int{1, 2, 3, 5, 8, 20, 40}, []float64{0, 0.5, 1}
		var rules []Rule
		for _, vote := range Votes() {
			rules = append(rules, Rule{Vote: vote, Power: rapid.IntRange(1, 4).Draw(t, "power")})
		}
		tally, winners := NewTally(labels, sizes), make([]int32, len(rules)*len(ks)*len(balances))
		tally.Sweep(rules, m, found, ks, balances, winners)
		for cell, got := range winners {
			k, rule := ks[cell/len(balances)%len(ks)], rules[cell/len(balances)/len(ks)]
			rule.Balance = balances[cell%len(balances)]
			if want, _ := Winner(tally.Count(rule, m, found[:min(k, len(found))])); got != want.Class {
				t.Fatalf("%v at k %d: got class %d, want %d", rule, k, got, want.Class)
			}
		}
	})
}

func BenchmarkSweep(b *testing.B) {
	ks, balances := []int{1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64, 91, 128, 181, 256}, []float64{0, 0.25, 0.5, 0.75, 1}
	for _, classes := range []int{2, 77, 2500} {
		b.Run(fmt.Sprint("classes=", classes), func(b *testing.B) {
			labels, found := make([]int32, 256*100), make([]Neighbour, 256*100)
			for i := range found {
				labels[i], found[i] = int32(math.Pow(float64(classes+1), rand.Float64()))-1, Neighbour{int32(i), 1 / float64(2+i%256)}
			}
			tally, winners := NewTally(labels, slices.Repeat([]int{10}, classes)), make([]int32, len(ks)*len(balances))
			for i := 0; b.Loop(); i++ {
				tally.Sweep([]Rule{{Vote: Similarity, Power: 2}}, Cosine, found[i%100*256:][:256], ks, balances, winners)
			}
		})
	}
}
