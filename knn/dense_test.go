package knn

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/kith/knn/vector"
)

// drawLeaf gives a tree of one leaf and a query.
func drawLeaf(t *rapid.T) (tree *Tree, query []float64) {
	width, seed := rapid.IntRange(9, 140).Draw(t, "width"), rapid.Uint64().Draw(t, "seed")
	source := drawCloud(t, "cloud")
	tree = newTree(source.matrix(seed, rapid.IntRange(1, 200).Draw(t, "rows"), width, false))
	if rapid.Bool().Draw(t, "stranger") {
		source = drawCloud(t, "query")
	}
	return tree, widen(source.matrix(seed+1, 1, width, false).Row(0), strideOf(width))
}

func widen(row vector.Row, stride int) []float64 {
	point := make([]float64, stride)
	for i, col := range row.Cols {
		point[col] = float64(row.Values[i])
	}
	return point
}

// boundsOf gives the scan's lower bound on the squared distance to each point, and the distance itself.
func boundsOf(tree *Tree, query []float64, next func(*blockScan, int) (int, uint64)) (bounds, exact []float64) {
	scan := &blockScan{query: make([]uint32, len(query)/2), limit: math.MaxFloat32}
	scan.aim(tree, 0, query)
	for block, rows := next(scan, 0); rows != 0; block, rows = next(scan, block+1) {
		for row := 0; rows>>row&1 == 1; row++ {
			sum := 0.0
			for col, value := range tree.Points[(block*blockRows+row)*len(query):][:len(query)] {
				sum += (query[col] - float64(value)) * (query[col] - float64(value))
			}
			bounds, exact = append(bounds, scan.base+float64(scan.bounds[row])/scan.scale), append(exact, sum)
		}
	}
	return bounds, exact
}

func TestScanBoundsNeverPassTheDistance(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, query := drawLeaf(t)
		points := slices.Index(append(tree.FirstRows, -1), -1)
		for _, next := range []func(*blockScan, int) (int, uint64){(*blockScan).next, (*blockScan).nextGeneric} {
			bounds, exact := boundsOf(tree, query, next)
			if len(bounds) != points {
				t.Fatalf("%d of %d points passed an open limit", len(bounds), points)
			}
			for i, bound := range bounds {
				if !(bound <= exact[i]) {
					t.Fatalf("point %d has the bound %g, but is at %g", i, bound, exact[i])
				}
			}
		}
	})
}

func TestScanBoundsAreTightAndMatchTheGenericOnes(t *testing.T) {
	for _, width := range []int{12, 32, 36, 100} {
		tree := newTree(clouds["uniform"].matrix(1, 300, width, false))
		query := widen(clouds["uniform"].matrix(2, 1, width, false).Row(0), width)
		bounds, exact := boundsOf(tree, query, (*blockScan).next)
		generic, _ := boundsOf(tree, query, (*blockScan).nextGeneric)
		for i, bound := range bounds {
			if bound < 0.9*exact[i] || math.Abs(bound-generic[i]) > 1e-3*exact[i] {
				t.Fatalf("width %d, point %d: bound %g, generic %g, exact %g", width, i, bound, generic[i], exact[i])
			}
		}
	}
}

func TestDenseKernelsMatchTheGenericOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, query := drawLeaf(t)
		if got, want := boxGap(query, tree.Boxes), boxGapGeneric(query, tree.Boxes); math.Abs(got-want) > 1e-13*want {
			t.Fatalf("gap %g, want %g", got, want)
		}
		codes, wantCodes := make([]uint32, len(query)/2), make([]uint32, len(query)/2)
		for _, levels := range []float64{pointLevels, queryLevels} {
			got, want := quantize(query, tree.Centres, levels, 1e-50, codes), quantizeGeneric(query, tree.Centres, levels, 1e-50, wantCodes)
			if got != want || !slices.Equal(codes, wantCodes) {
				t.Fatalf("coded as %v %x, want %v %x", got, codes, want, wantCodes)
			}
		}
	})
}
