package pipeline

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/kith/knn"
	"example.com/kith/knn/vector"
)

const (
	sharedTermsShown = 12
	pullsShown       = 10
	// A mix gives every class a share; with many classes, those below this are left out.
	faintestVote = 1e-4
	fewClasses   = 20
)

// evidence explains the verdict on the judge's input i by its nearest neighbours.
func (j *judge) evidence(i int, v *verdict, neighbours int) *Evidence {
	e := &Evidence{Votes: map[string]float64{}, Neighbours: []Neighbour{}}
	if v.status != OK {
		return e
	}
	for _, share := range v.shares {
		if j.mix == nil || len(j.Classes) <= fewClasses || share.Share >= faintestVote {
			e.Votes[j.Classes[share.Class]] = share.Share
		}
	}
	if index := j.Members[0].Index; index != nil {
		weights := j.settings.rule().Weigh(index.Metric, v.found, nil)
		e.Neighbours = make([]Neighbour, min(neighbours, len(v.found)))
		for n := range e.Neighbours {
			e.Neighbours[n] = j.neighbour(j.batches[0].Vectors.Row(i), v.found[n])
			e.Neighbours[n].Weight = weights[n]
		}
	}
	if j.mix != nil {
		e.Terms = j.pulls(i, v.class)
	}
	return e
}

func (s *state) neighbour(query vector.Row, found knn.Neighbour) Neighbour {
	index, space := s.Members[0].Index, &s.Spaces[0]
	example, row := s.Rows.example(int(found.Row), s.Classes), index.Rows.Row(int(found.Row))
	n := Neighbour{Row: example.Row, ID: strings.Clone(example.ID), Label: example.Label, Text: describe(example.input(), s.Features)}
	if index.Metric == knn.Cosine {
		n.Similarity = new(found.Score)
	} else {
		n.Distance = new(index.Metric.Distance(found.Score))
	}
	if space.Text != nil {
		n.Terms = termsOf(space.heaviest(sharedTerms(query, row), sharedTermsShown))
	}
	if s.Reduction.isPrototype(int(found.Row)) {
		n.Prototype = termsOf(space.heaviest(weighted(row, func(uint32) float64 { return 1 }), sharedTermsShown))
	}
	return n
}

type weightedColumn struct {
	col    uint32
	weight float64
}

func sharedTerms(query, row vector.Row) []weightedColumn {
	var shared []weightedColumn
	at := 0
	for i, col := range query.Cols {
		for at < len(row.Cols) && row.Cols[at] < col {
			at++
		}
		if at < len(row.Cols) && row.Cols[at] == col {
			shared = append(shared, weightedColumn{col, float64(query.Values[i]) * float64(row.Values[at])})
		}
	}
	return shared
}

func weighted(row vector.Row, factor func(col uint32) float64) []weightedColumn {
	columns := make([]weightedColumn, len(row.Cols))
	for i, col := range row.Cols {
		columns[i] = weightedColumn{col, float64(row.Values[i]) * factor(col)}
	}
	return columns
}

// heaviest names the columns of the largest weight, for or against. Parts of
// words are named only if there is nothing else.
func (s *space) heaviest(columns []weightedColumn, most int) []TermPull {
	slices.SortFunc(columns, func(a, b weightedColumn) int {
		return cmp.Or(cmp.Compare(math.Abs(b.weight), math.Abs(a.weight)), cmp.Compare(a.col, b.col))
	})
	whole := slices.ContainsFunc(columns, func(c weightedColumn) bool { return s.isReadable(c.col) })
	var named []TermPull
	for _, c := range columns {
		if len(named) == most || c.weight == 0 {
			break
		}
		if whole && !s.isReadable(c.col) {
			continue
		}
		name := s.name(c.col)
		if !slices.ContainsFunc(named, func(p TermPull) bool { return p.Term == name }) {
			named = append(named, TermPull{name, c.weight})
		}
	}
	return named
}

func termsOf(pulls []TermPull) []string {
	terms := make([]string, len(pulls))
	for i, pull := range pulls {
		terms[i] = pull.Term
	}
	return terms
}

// pulls are the terms that weighed most for the class, with the linear member that counts most.
func (j *judge) pulls(i int, class int32) []TermPull {
	chief := slices.IndexFunc(j.Members, func(m member) bool { return m.Linear != nil })
	for at := chief; at < len(j.Members); at++ {
		if j.mix[at] > j.mix[chief] {
			chief = at
		}
	}
	m := j.Members[chief]
	columns := weighted(j.batches[m.Space].Vectors.Row(i), func(col uint32) float64 { return m.Linear.Pull(col, class) })
	return j.Spaces[m.Space].heaviest(columns, pullsShown)
}

// Mark gives the byte ranges of the words in text that yield the terms, such as a Neighbour's.
func (m *Model) Mark(text string, terms []string) [][2]int {
	if !m.HasText() {
		return nil
	}
	return m.state.Spaces[0].Text.Mark(text, terms)
}
