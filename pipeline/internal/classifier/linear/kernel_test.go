package linear

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kith/knn/vector"
)

func TestKernelsMatchTheGenericOnes(t *testing.T) {
	const width = 40
	rapid.Check(t, func(t *rapid.T) {
		floats := func(n int, name string) []float32 {
			return rapid.SliceOfN(rapid.Float32Range(-4, 4), n, n).Draw(t, name)
		}
		lanes := rapid.SampledFrom([]int{1, narrowLanes, wideLanes}).Draw(t, "lanes")
		cols := rapid.SliceOfDistinct(rapid.Uint32Range(0, width-1), rapid.ID).Draw(t, "columns")
		slices.Sort(cols)
		row := vector.Row{Cols: cols, Values: floats(len(cols), "values")}
		weights, steps := floats(width*lanes, "weights"), floats(lanes, "steps")

		got, want := make([]float32, lanes), make([]float32, lanes)
		dot(weights, row, got)
		dotGeneric(weights, row, want)
		if !slices.Equal(got, want) {
			t.Fatalf("dot: got %v, want %v", got, want)
		}
		got, want = slices.Clone(weights), slices.Clone(weights)
		update(got, row, steps)
		updateGeneric(want, row, steps)
		if !slices.Equal(got, want) {
			t.Fatalf("update: got %v, want %v", got, want)
		}
		sums, scale := rapid.SliceOfN(rapid.Float64Range(-4, 4), 0, width).Draw(t, "sums"), rapid.Float64Range(-4, 4).Draw(t, "scale")
		wanted := slices.Clone(sums)
		addScaled(sums, weights, scale)
		addScaledGeneric(wanted, weights, scale)
		if !slices.Equal(sums, wanted) {
			t.Fatalf("addScaled: got %v, want %v", sums, wanted)
		}
	})
}
