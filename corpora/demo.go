package corpora

import (
	_ "embed" // for the sample
	"strings"
)

//go:embed demo.tsv
var demoReviews string

// Demo opens the embedded sample: model-written, model-labelled reviews of
// made-up purchases, with the columns date, product, sentiment and review.
func Demo() (*Reader, error) {
	return Open([]string{"-"}, ReadOptions{Stdin: strings.NewReader(demoReviews), StdinName: "demo.tsv"})
}
