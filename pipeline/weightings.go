package pipeline

import (
	"maps"
	"slices"

	"example.com/kith/textproc"
)

// A stored model names its weighting, and an update weighs by that name again:
// add new ones rather than change these.
var weightings = map[string]textproc.Weighting{
	"idf":   {IDF: 1},
	"sharp": {IDF: 1, Contrast: 0.25},
	"soft":  {IDF: 0.5, Contrast: 0.25},
	"firm":  {IDF: 0.5, Contrast: 0.375},
	"tone":  {IDF: 1, Contrast: 0.2, PairDiscount: 0.3, LoneDiscount: 0.6},
	"even":  {IDF: 0.5, Contrast: 0.25, PairDiscount: 0.3, LoneDiscount: 0.6},
	"topic": {IDF: 0.25, Contrast: 0.375, PairDiscount: 0.4, LoneDiscount: 0.6},
}

// Weightings lists the ways to weigh a term.
func Weightings() []string { return slices.Sorted(maps.Keys(weightings)) }

func defaultWeighting(member Kind, recipe textproc.Recipe) string {
	switch {
	case recipe == "":
		return ""
	case recipe == textproc.Sklearn || recipe == textproc.Plain:
		return "idf"
	case recipe == textproc.Pairs:
		return "sharp"
	case member == SVM || member == Bayes:
		return "firm"
	}
	return "soft"
}

// weightingsToTry holds "" where the given or default weighting is the only one.
func weightingsToTry(s Settings) []string {
	switch {
	case s.Weighting != "" || s.Model != KNN:
		return []string{s.Weighting}
	case s.Recipe == textproc.Pairs:
		return []string{"tone", "topic"}
	case s.Recipe == textproc.Chars:
		return []string{"even"}
	}
	return []string{""}
}
