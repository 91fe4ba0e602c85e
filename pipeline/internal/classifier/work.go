package classifier

import (
	"example.com/kith/internal/parallel"
	"example.com/kith/pipeline/internal/feature"
)

// Work counts the steps that labelling one input takes, each about a nanosecond. Tuning
// goes by it rather than by the clock, so that every machine chooses the same settings.
type Work struct {
	terms    float64 // of the mean row
	postings float64 // that the mean row's terms have
}

// WorkOn measures the rows that a classifier is fitted to.
func WorkOn(x *feature.Batch) Work {
	rowsWith, postings := parallel.Zeros[int32](x.Vectors.Width), 0
	for _, col := range x.Vectors.Cols {
		postings += 2*int(rowsWith[col]) + 1 // the sum of the squares of rowsWith
		rowsWith[col]++
	}
	rows := float64(max(x.Len(), 1))
	return Work{float64(len(x.Vectors.Cols)) / rows, float64(postings) / rows}
}

// Steps is the work with k neighbours, or with no search for 0.
func (w Work) Steps(k int) float64 {
	const anyInput, aTerm, aPosting, aNeighbour = 3000, 50, 0.15, 45
	steps := anyInput + aTerm*w.terms
	if k > 0 {
		steps += aPosting*w.postings + float64(k)*(aNeighbour+w.terms)
	}
	return steps
}
