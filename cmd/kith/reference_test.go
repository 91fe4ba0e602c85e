package main

import (
	"encoding/json"
	"math"
	"testing"

	"example.com/kith/internal/testkit"
	"example.com/kith/pipeline"
)

// The values are from McCaffrey, "Weighted k-NN Classification Using C#", which sums rounded weights.
func TestPublishedWeightedVote(t *testing.T) {
	dir := t.TempDir()
	run(t, kith(t, dir, "train", testkit.Data(t, "formats", "weighted-vote.csv"), "-o", "m.kith",
		"--features", "age,expenses", "--scale", "none", "--k", "6", "--vote", "inverse", "--no-tune"))
	output, err := kith(t, dir, "classify", "m.kith", "--say", "0.35,0.38", "--json").Output()
	var got pipeline.Result
	if err != nil || json.Unmarshal(output, &got) != nil || got.Predicted != "1" || len(got.Neighbours) != 6 {
		t.Fatalf("%v: %s", err, output)
	}
	for i, want := range []float64{.0728, .0781, .1118, .1217, .1300, .1414} {
		if distance := *got.Neighbours[i].Distance; math.Abs(distance-want) > 0.00005 {
			t.Errorf("neighbour %d is at %v, want %v", i+1, distance, want)
		}
	}
	for class, want := range map[string]float64{"0": .3879, "1": .4911, "2": .1209} {
		if math.Abs(got.Votes[class]-want) > 0.0002 {
			t.Errorf("class %s has %v of the vote, want %v", class, got.Votes[class], want)
		}
	}
}
