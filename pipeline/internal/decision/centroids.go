package decision

import (
	"context"
	"errors"
	"math"
	"slices"

	"example.com/kith/internal/bounds"
	"example.com/kith/internal/parallel"
	"example.com/kith/knn/vector"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/internal/feature"
)

// Centroids measures a text's fit to a class: the cosine between its distinct words
// and the number of the class's rows that hold each word. A word weighs its idf times
// its length, so that sharing only short or common words is no fit.
type Centroids struct {
	Weights   []float32     `kith:"weights"`    // by word
	ByWord    vector.Sparse `kith:"by_word"`    // a word's weighted count in each class; a class's have length 1
	UnseenIDF float64       `kith:"unseen_idf"` // of a word that no row has
}

// NewCentroids is nil for vectors without words.
func NewCentroids(x *feature.Batch, y dataset.Targets) *Centroids {
	words := len(x.WordLengths)
	if words == 0 {
		return nil
	}
	byClass := countTerms(x, y, words)
	for class := range byClass {
		byClass[class] = slices.DeleteFunc(byClass[class], func(c termCount) bool { return x.WordLengths[c.term] == 0 })
	}
	holding, starts := make([]float64, words), make([]int64, words+2)
	for _, counts := range byClass {
		for _, c := range counts {
			holding[c.term] += float64(c.rows)
			starts[c.term+2]++
		}
	}
	idf := func(rows float64) float64 { return math.Log(float64(1+x.Len())/(1+rows)) + 1 }
	c := &Centroids{Weights: make([]float32, words), UnseenIDF: idf(0)}
	for word, length := range x.WordLengths {
		c.Weights[word] = float32(idf(holding[word]) * float64(length))
		starts[word+2] += starts[word+1]
	}
	// Counting two places on leaves each word's start in its own place once all are written.
	classes, values := make([]uint32, starts[words+1]), make([]float32, starts[words+1])
	for class, counts := range byClass {
		square := 0.0
		for _, count := range counts {
			weighted := float64(c.Weights[count.term]) * float64(count.rows)
			square += float64(weighted * weighted)
		}
		scale := 1 / math.Sqrt(square)
		for _, count := range counts {
			at := starts[count.term+1]
			classes[at], values[at] = uint32(class), float32(float64(c.Weights[count.term])*float64(count.rows)*scale)
			starts[count.term+1]++
		}
	}
	c.ByWord = vector.Sparse{Width: y.Classes(), Starts: starts[:words+1], Cols: classes, Values: values}
	return c
}

type termCount struct{ term, rows uint32 }

// countTerms gives, for each label, the number of its rows that hold each of the first terms.
func countTerms(x *feature.Batch, y dataset.Targets, terms int) [][]termCount {
	const rowsAtOnce, longRow = 64, 100
	byLabel, rowsOf := make([][]termCount, y.Outputs()), y.RowsByLabel()
	_ = parallel.Ranges(context.Background(), len(rowsOf), 1, func() func(int, int) { // never cancelled
		holding, found := parallel.Zeros[uint32](terms+1), make([]uint32, terms+2)
		holding[terms] = 1 // it stands for all the later terms, and is never found
		var all []uint32
		return func(label, _ int) {
			n := 0
			for rows := range slices.Chunk(rowsOf[label], rowsAtOnce) {
				all = all[:0]
				for _, row := range rows { // in a loop of their own, the cache misses overlap
					cols := x.Vectors.Row(int(row)).Cols
					if len(cols) > longRow {
						end, _ := slices.BinarySearch(cols, uint32(terms))
						cols = cols[:end]
					}
					all = append(all, cols...)
				}
				for _, col := range all {
					term := min(col, uint32(terms))
					found[n] = term
					if holding[term] == 0 {
						n++
					}
					holding[term]++
				}
			}
			byLabel[label] = make([]termCount, n)
			for i, term := range found[:n] {
				byLabel[label][i], holding[term] = termCount{term, holding[term]}, 0
			}
		}
	})
	return byLabel
}

// Open checks Centroids that were read from a file.
func (c *Centroids) Open() error {
	if c.ByWord.Len() != len(c.Weights) || !bounds.Finite(c.Weights, c.ByWord.Values) {
		return errors.New("the centroids do not fit together")
	}
	return c.ByWord.Check()
}

// cosine is 0 for nil Centroids.
func (c *Centroids) cosine(in *Input, class int32) float64 {
	if c == nil {
		return 0
	}
	dot, square := 0.0, float64(float64(in.Unseen)*c.UnseenIDF*c.UnseenIDF)
	for _, word := range in.Columns {
		if int(word) >= len(c.Weights) {
			break
		}
		weight, classes := float64(c.Weights[word]), c.ByWord.Row(int(word))
		square += float64(weight * weight)
		if at, found := slices.BinarySearch(classes.Cols, uint32(class)); found {
			dot += float64(weight * float64(classes.Values[at]))
		}
	}
	if square == 0 {
		return 0
	}
	return dot / math.Sqrt(square)
}
