package reduce

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

// naive is the methods as they are defined, with no index and no shortcut.
type naive struct {
	Set
	metric knn.Metric
}

// far orders pairs as distance does.
func (n naive) far(a, b int32) float64 {
	if n.metric == knn.Euclidean {
		return n.distance(a, b)
	}
	return -n.Rows.Row(int(a)).Dot(n.Rows.Row(int(b)))
}

func (n naive) distance(a, b int32) float64 {
	if n.metric == knn.Euclidean {
		return math.Sqrt(n.Rows.Row(int(a)).SquaredDistance(n.Rows.Row(int(b))))
	}
	return n.metric.Distance(-n.far(a, b))
}

// vote is the majority among the k nearest other rows, or -1 if there are none.
func (n naive) vote(row int32, among []int32, k int) int32 {
	var found []knn.Neighbour
	for _, other := range among {
		if far := n.far(row, other); other != row && (n.metric == knn.Euclidean || far < 0) {
			found = append(found, knn.Neighbour{Row: other, Score: far})
		}
	}
	slices.SortFunc(found, func(a, b knn.Neighbour) int { return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(a.Row, b.Row)) })
	found = found[:min(k, len(found))]
	votes, winner := map[int32]int{}, int32(-1)
	for _, voter := range found {
		votes[n.Labels[voter.Row]]++
	}
	for _, voter := range found {
		if label := n.Labels[voter.Row]; votes[label] > votes[winner] {
			winner = label
		}
	}
	return winner
}

func (n naive) loses(row int32, among []int32, k int) bool {
	winner := n.vote(row, among, k)
	return winner >= 0 && winner != n.Labels[row]
}

func (n naive) edit(ks ...int) []int32 {
	all := upTo(len(n.Labels))
	return slices.DeleteFunc(slices.Clone(all), func(row int32) bool {
		return slices.ContainsFunc(ks, func(k int) bool { return n.loses(row, all, k) })
	})
}

func (n naive) multiedit(count, passes int, seed uint64) []int32 {
	random, kept := rand.New(rand.NewPCG(seed, 0)), upTo(len(n.Labels))
	for quiet := 0; quiet < passes; {
		var left []int32
		subsets := make([][]int32, count)
		for i, place := range random.Perm(len(kept)) {
			subsets[place%count] = append(subsets[place%count], kept[i])
		}
		for i, subset := range subsets {
			for _, row := range subset {
				if !n.loses(row, subsets[(i+1)%count], 1) {
					left = append(left, row)
				}
			}
		}
		if quiet++; len(left) < len(kept) {
			quiet = 0
		}
		kept = slices.Sorted(slices.Values(left))
	}
	return kept
}

func (n naive) condense(repeat bool) []int32 {
	var kept []int32
	for before := -1; before < 0 || repeat && len(kept) > before; {
		before = len(kept)
		for _, row := range findable(n.Rows, n.metric) {
			if !slices.Contains(kept, row) && n.vote(row, kept, 1) != n.Labels[row] {
				kept = append(kept, row)
			}
		}
	}
	return slices.Sorted(slices.Values(kept))
}

func (n naive) describe(rows []int32, keys []uint64, method Method) *subset {
	part := &subset{rows: rows, classes: len(byClass(rows, n.Labels)), width: math.Inf(-1)}
	var between, within, betweenPairs, withinPairs float64
	for i, a := range rows {
		for _, b := range rows[i+1:] {
			if keys[a] != keys[b] && n.far(a, b) > part.width {
				part.ends, part.width = [2]int32{a, b}, n.far(a, b)
			}
			if n.Labels[a] == n.Labels[b] {
				within, withinPairs = within+n.distance(a, b), withinPairs+1
			} else {
				between, betweenPairs = between+n.distance(a, b), betweenPairs+1
			}
		}
	}
	if method == RSP2 && part.classes > 1 {
		if part.overlap = math.Inf(1); within > 0 {
			part.overlap = between / betweenPairs / (within / withinPairs)
		}
	}
	return part
}

func (n naive) partition(method Method, subsets int) Set {
	var keys []uint64
	n.Set, keys = byContent(n.pick(findable(n.Rows, n.metric)))
	parts := []*subset{n.describe(upTo(len(keys)), keys, method)}
	for method == RSP3 || len(parts) < subsets {
		open := slices.DeleteFunc(slices.Clone(parts), func(p *subset) bool { return !p.divisible() })
		if mixed := slices.DeleteFunc(slices.Clone(open), func(p *subset) bool { return p.classes == 1 }); len(mixed) > 0 || method == RSP3 {
			open = mixed
		}
		if len(open) == 0 {
			break
		}
		next := slices.MaxFunc(open, func(a, b *subset) int {
			return cmp.Or(cmp.Compare(a.overlap, b.overlap), cmp.Compare(a.width, b.width), len(a.rows)-len(b.rows), int(b.rows[0]-a.rows[0]))
		})
		var first, second []int32
		for _, row := range next.rows {
			a, b := n.far(row, next.ends[0]), n.far(row, next.ends[1])
			if a < b || a == b && scramble(keys[row]^(keys[next.ends[0]]+keys[next.ends[1]]))%2 == 0 {
				first = append(first, row)
			} else {
				second = append(second, row)
			}
		}
		parts[slices.Index(parts, next)] = n.describe(first, keys, method)
		parts = append(parts, n.describe(second, keys, method))
	}
	slices.SortFunc(parts, func(a, b *subset) int { return int(a.rows[0] - b.rows[0]) })
	out := Set{Rows: &vector.Sparse{}}
	for _, part := range parts {
		groups := byClass(part.rows, n.Labels)
		if method == CJA {
			slices.SortStableFunc(groups, func(a, b []int32) int { return len(b) - len(a) })
			n.appendMean(&out, part.rows, n.Labels[groups[0][0]])
			continue
		}
		for _, group := range groups {
			n.appendMean(&out, group, n.Labels[group[0]])
		}
	}
	return out
}

func (n naive) appendMean(out *Set, rows []int32, label int32) {
	sums := make([]float64, n.Rows.Width)
	for _, i := range rows {
		row := n.Rows.Row(int(i))
		for j, col := range row.Cols {
			sums[col] += float64(row.Values[j])
		}
	}
	for col, sum := range sums {
		out.Rows.Add(uint32(col), float32(sum/float64(len(rows))))
	}
	out.Rows.EndRow()
	if n.metric != knn.Euclidean {
		out.Rows.Row(len(out.Labels)).Normalize()
	}
	out.Labels = append(out.Labels, label)
}
