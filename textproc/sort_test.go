package textproc

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s sorter
	for n := range 200 {
		for _, dropped := range []int{0, 12, 28, 32} {
			ids := make([]uint32, n)
			for i := range ids {
				ids[i] = random.Uint32() >> dropped
			}
			want := slices.Sorted(slices.Values(ids))
			if generic := slices.Clone(ids); sortShortGeneric(generic) && !slices.Equal(generic, want) {
				t.Fatalf("the generic sort gave %v", generic)
			}
			if s.sort(ids); !slices.Equal(ids, want) {
				t.Fatalf("got %v, want %v", ids, want)
			}
		}
	}
}
