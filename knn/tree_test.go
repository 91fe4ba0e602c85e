package knn

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kith/knn/vector"
)

// A cloud draws the value of one cell of a row that belongs to a cluster.
type cloud func(random *rand.Rand, cluster, col int) float64

func clusterCentre(cluster, col int) float64 {
	return rand.New(rand.NewPCG(uint64(cluster), uint64(col))).Float64()*20 - 10
}

var clouds = map[string]cloud{
	"uniform":  func(r *rand.Rand, _, _ int) float64 { return r.Float64() },
	"normal":   func(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() },
	"blobs":    func(r *rand.Rand, cluster, col int) float64 { return clusterCentre(cluster, col) + r.NormFloat64() },
	"skewed":   func(r *rand.Rand, _, _ int) float64 { return math.Exp(2 * r.NormFloat64()) },
	"lattice":  func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(3) - 1) },
	"copies":   func(_ *rand.Rand, cluster, col int) float64 { return clusterCentre(cluster, col) },
	"shifted":  func(r *rand.Rand, _, _ int) float64 { return 1e7 + float64(r.IntN(20)) },
	"unscaled": func(r *rand.Rand, _, col int) float64 { return r.Float64() * math.Pow(10, float64(col%7)) },
	"huge":     func(r *rand.Rand, _, _ int) float64 { return (2*r.Float64() - 1) * math.MaxFloat32 },
	"tiny":     func(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() * 1e-42 },
	"wild": func(r *rand.Rand, _, _ int) float64 {
		return (r.Float64() - 0.5) * math.Pow(10, float64(r.IntN(80)-42))
	},
	"rare": func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(8) / 7) },
}

func (c cloud) matrix(seed uint64, n, width int, unit bool) *vector.Sparse {
	random, m := rand.New(rand.NewPCG(seed, 1)), &vector.Sparse{Width: width}
	for i := range n {
		cluster := random.IntN(10)
		for col := range width {
			m.Add(uint32(col), float32(c(random, cluster, col)))
		}
		m.EndRow()
		if unit {
			m.Row(i).Normalize()
		}
	}
	return m
}

func drawCloud(t *rapid.T, label string) cloud {
	var names []string
	for name := range clouds {
		names = append(names, name)
	}
	slices.Sort(names)
	return clouds[rapid.SampledFrom(names).Draw(t, label)]
}

func scanEveryRow(rows *vector.Sparse, query vector.Row, k int, m Metric) (found []Neighbour) {
	order := 1
	for i := range rows.Len() {
		if m == Euclidean {
			found = append(found, Neighbour{int32(i), math.Sqrt(query.SquaredDistance(rows.Row(i)))})
		} else if score := query.Dot(rows.Row(i)); score > 0 {
			found, order = append(found, Neighbour{int32(i), score}), -1
		}
	}
	slices.SortFunc(found, func(a, b Neighbour) int {
		return cmp.Or(order*cmp.Compare(a.Score, b.Score), cmp.Compare(a.Row, b.Row))
	})
	return found[:min(k, len(found))]
}

func TestTreeFindsWhatAScanFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := rapid.SampledFrom([]Metric{Euclidean, Cosine}).Draw(t, "metric")
		unit := m == Cosine && rapid.IntRange(0, 4).Draw(t, "unit") > 0
		width := rapid.SampledFrom([]int{1, 2, 3, 4, 5, 8, 13, 32, 33, 70}).Draw(t, "width")
		n := rapid.SampledFrom([]int{5000, 2500, 700, 65, 64, 3, 1}).Draw(t, "rows")
		seed, k := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 80).Draw(t, "k")
		source := drawCloud(t, "cloud")
		rows, queries := source.matrix(seed, n, width, unit), source.matrix(seed+1, 4, width, unit)
		strangers := drawCloud(t, "strangers").matrix(seed, 2, width+rapid.IntRange(0, 5).Draw(t, "beyond"), unit)
		for _, query := range []vector.Row{rows.Row(n / 2), strangers.Row(0), strangers.Row(1), {}} {
			queries.Append(query)
		}
		ix := &Index{Metric: m, Rows: *rows, Tree: newTree(rows)}
		if err := ix.Open(); err != nil {
			t.Fatal(err)
		}
		ix.SearchRange(queries, 0, queries.Len(), k, func(query int, found []Neighbour) {
			if want := scanEveryRow(rows, queries.Row(query), k, m); !slices.Equal(found, want) {
				t.Fatalf("query %d found %v, want %v", query, found, want)
			}
		})
	})
}

func TestTreeAnswersSeveralBatchesInOrder(t *testing.T) {
	rows, queries := clouds["blobs"].matrix(1, 3000, 3, false), clouds["blobs"].matrix(2, 2*treeBatch+9, 3, false)
	next := 2
	NewIndex(rows, Euclidean).SearchRange(queries, next, queries.Len(), 5, func(query int, found []Neighbour) {
		if want := scanEveryRow(rows, queries.Row(next), 5, Euclidean); query != next || !slices.Equal(found, want) {
			t.Fatalf("query %d found %v, want query %d with %v", query, found, next, want)
		}
		next++
	})
	if next != queries.Len() {
		t.Errorf("stopped at query %d of %d", next, queries.Len())
	}
}

func TestTreeHoldsEqualRowsOnce(t *testing.T) {
	tree := NewIndex(clouds["copies"].matrix(1, 20000, 4, false), Euclidean).Tree
	if slots := len(tree.Scales); slots != blockRows {
		t.Errorf("ten distinct points fill %d slots, want one block", slots)
	}
}

func TestTreeIsTheSameOnAnyNumberOfCores(t *testing.T) {
	rows := clouds["blobs"].matrix(1, 10000, 4, false)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := newTree(rows)
	runtime.GOMAXPROCS(4)
	if !reflect.DeepEqual(alone, newTree(rows)) {
		t.Error("the trees differ")
	}
}

func TestOpenRefusesATreeWithAPartCutShort(t *testing.T) {
	rows := clouds["lattice"].matrix(1, 300, 4, false)
	for field := range reflect.TypeFor[Tree]().Fields() {
		ix := NewIndex(rows, Euclidean)
		if part := reflect.ValueOf(ix.Tree).Elem().FieldByIndex(field.Index); part.Kind() == reflect.Slice {
			if part.SetLen(part.Len() - 1); ix.Open() == nil {
				t.Errorf("a short %s was accepted", field.Name)
			}
		}
	}
}

func BenchmarkTree(b *testing.B) {
	for _, width := range []int{4, 8, 16, 32, 128} {
		for _, name := range []string{"uniform", "normal", "blobs", "skewed", "rare"} {
			b.Run(fmt.Sprintf("%s/%d", name, width), func(b *testing.B) {
				rows, queries := clouds[name].matrix(1, 200000, width, false), clouds[name].matrix(2, 1024, width, false)
				ix := NewIndex(rows, Euclidean)
				b.Run("build", func(b *testing.B) {
					for b.Loop() {
						NewIndex(rows, Euclidean)
					}
				})
				b.Run("search", func(b *testing.B) {
					for b.Loop() {
						ix.SearchRange(queries, 0, queries.Len(), 10, func(int, []Neighbour) {})
					}
					b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*queries.Len()), "µs/query")
				})
			})
		}
	}
}
