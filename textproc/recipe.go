// Package textproc turns texts into terms, and terms into weighted unit vectors.
//
// Training goes from a Corpus to Counts to weights, so that cross-validation
// tokenizes once and refits only the weights. A Vectorizer is the stored result.
//
// A token is a piece of case-folded text, its surface is its spelling, and its
// word is what stemming makes of the surface. A term is a word, a pair of
// words or a character n-gram; columns number them in that order.
package textproc

import (
	"fmt"
	"slices"
)

// Recipe names a choice of terms and their usual weighting.
type Recipe string

// The recipes.
const (
	Sklearn Recipe = "sklearn" // scikit-learn's TfidfVectorizer
	Plain   Recipe = "plain"   // words, by idf
	Words   Recipe = "words"   // words, by idf and contrast
	Pairs   Recipe = "pairs"   // words and adjacent pairs
	Chars   Recipe = "chars"   // words, pairs and character n-grams
)

// Recipes lists the recipes, cheapest first.
func Recipes() []Recipe { return []Recipe{Sklearn, Plain, Words, Pairs, Chars} }

// Weighting makes a term weigh tf' * idf^IDF * contrast^Contrast, where tf' is
// the count for Sklearn and 1 + ln(count) for the other recipes.
type Weighting struct {
	IDF, Contrast float64
	PairDiscount  float64 // the part taken off a pair, which repeats what its words say
	LoneDiscount  float64 // the part taken off a term that only one row holds
}

func (r Recipe) check() error {
	if !slices.Contains(Recipes(), r) {
		return fmt.Errorf("unknown recipe %q: choose from %v", r, Recipes())
	}
	return nil
}

func (r Recipe) hasPairs() bool { return r == Pairs || r == Chars }
