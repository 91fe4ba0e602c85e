package main

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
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

// A neighbour must be at scikit-learn's distance, and that must be the one of its rank. So ties may differ.
func TestNeighboursAreThoseOfScikitLearn(t *testing.T) {
	const queries = 100
	for _, file := range []string{"formats/iris.csv", "formats/heart_scale", "mr/train.tsv.gz"} {
		path, dir := testkit.Data(t, file), t.TempDir()
		texts, _ := testkit.Split(t, "mr", "train")
		var distances [][]float64
		testkit.AskPython(t, texts, &distances, "testdata/neighbours.py", path, strconv.Itoa(queries))
		run(t, kith(t, dir, "train", path, "-o", "m.kith", "--recipe", "sklearn", "--k", "10", "--no-tune"))
		output, err := kith(t, dir, "classify", "m.kith", path, "--explain", "--to", "jsonl").Output()
		if err != nil {
			t.Fatal(err)
		}
		results := json.NewDecoder(bytes.NewReader(output))
		for query, want := range distances {
			var got pipeline.Result
			if err := results.Decode(&got); err != nil {
				t.Fatal(err)
			}
			ranked := slices.Sorted(slices.Values(want))
			if len(got.Neighbours) < 10 && ranked[len(got.Neighbours)] < 1 {
				t.Errorf("%s, row %d: only %d neighbours", file, query+1, len(got.Neighbours))
			}
			for rank, n := range got.Neighbours {
				if n.Similarity != nil {
					n.Distance = new(1 - *n.Similarity)
				}
				if math.Abs(*n.Distance-want[n.Row-1]) > 1e-6 || math.Abs(*n.Distance-ranked[rank]) > 1e-6 {
					t.Errorf("%s, row %d: neighbour %d is row %d at %v, want %v", file, query+1, rank+1, n.Row, *n.Distance, ranked[rank])
				}
			}
		}
	}
}
