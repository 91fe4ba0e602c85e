package reduce

import (
	"slices"
	"testing"

	"example.com/kith/internal/testkit"
	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

const peerScript = `
import json, sys
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.datasets import load_svmlight_file
x, y = load_svmlight_file(sys.argv[1])
enn = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")
enn.fit_resample(x.toarray(), y)
json.dump({"Rows": x.toarray().tolist(), "Labels": [int(v > 0) for v in y], "Kept": sorted(enn.sample_indices_.tolist())}, sys.stdout)
`

func TestENNAgreesWithImbalancedLearn(t *testing.T) {
	var peer struct {
		Rows         [][]float32
		Labels, Kept []int32
	}
	testkit.AskPython(t, nil, &peer, "-c", peerScript, testkit.Data(t, "formats", "heart_scale"))
	set := Set{Rows: &vector.Sparse{Width: len(peer.Rows[0])}, Labels: peer.Labels}
	for _, row := range peer.Rows {
		for col, value := range row {
			set.Rows.Add(uint32(col), value)
		}
		set.Rows.EndRow()
	}
	if got := apply(t, naive{set, knn.Euclidean}, "enn", "").Source; !slices.Equal(got, peer.Kept) {
		t.Errorf("kept %v, want %v", got, peer.Kept)
	}
}
