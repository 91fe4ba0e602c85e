package pipeline

import (
	"cmp"
	"slices"

	"example.com/kith/knn"
	"example.com/kith/pipeline/linear"
	"example.com/kith/pipeline/tabular"
	"example.com/kith/textproc"
)

// What a setting is when it is neither given nor tuned.
const (
	defaultFolds        = 10
	defaultMaxK         = 256
	defaultTextK        = 32
	defaultTableK       = 5
	defaultPower        = 2
	defaultColumnWeight = 0.15
	defaultCost         = 0.4
	defaultAlpha        = 0.2
)

// checkSettings refuses settings that do not go with this data.
func (d *Dataset) checkSettings() error {
	s := d.options.Settings
	hasText, hasTable := d.rows.hasText(), d.rows.Table != nil
	if size, _ := s.autoencoderSize(); size != 0 && (hasText || !hasTable) {
		return optionErrorf("encode", "%s is for tables without text", s.Encode)
	}
	if hasText && hasTable && s.Scale != "" && s.Scale != tabular.MinMax {
		return optionErrorf("scale", "must be minmax for columns beside a text")
	}
	return nil
}

// CanFit says why a kind of model is not practical on this data, if so.
func (d *Dataset) CanFit(kind Kind) error {
	if !slices.Contains(kind.members(), SVM) {
		return nil
	}
	// Rough sizes, so that the refusal comes before any tokenizing.
	const bytesPerTerm = 6
	postings := len(d.rows.Texts.Bytes)/bytesPerTerm + d.rows.len()
	return linear.CheckSVM(d.rows.len(), postings, postings/20, len(d.classes))
}

// complete fills the unset settings with their defaults, and clears those that
// mean nothing for this data and kind of model.
func (d *Dataset) complete(s Settings) Settings {
	out := Settings{Model: cmp.Or(s.Model, KNN), Select: s.Select}
	hasText, hasTable := d.rows.hasText(), d.rows.Table != nil
	if hasText {
		out.Lang, out.Tokenizer, out.StopWords = s.Lang, s.Tokenizer, s.StopWords
		if out.Recipe = s.Recipe; isAuto(s.Recipe) {
			out.Recipe = textproc.Words
		}
		out.Weighting = cmp.Or(s.Weighting, defaultWeighting(out.Model.members()[0], out.Recipe))
	}
	if hasTable {
		out.Scale, out.Encode = cmp.Or(s.Scale, tabular.MinMax), s.Encode
	}
	if hasText && hasTable {
		out.ColumnWeight = cmp.Or(s.ColumnWeight, defaultColumnWeight)
	}
	for _, member := range out.Model.members() {
		switch member {
		case SVM:
			out.Cost = cmp.Or(s.Cost, defaultCost)
		case Bayes:
			out.Alpha = cmp.Or(s.Alpha, defaultAlpha)
		default:
			out.completeVote(s, hasText)
		}
	}
	return out
}

func (s *Settings) completeVote(given Settings, hasText bool) {
	s.K, s.Vote, s.Metric = defaultTableK, knn.Inverse, knn.Euclidean
	if hasText {
		s.K, s.Metric = defaultTextK, knn.Cosine
	}
	if hasText || given.Power != 0 {
		s.Vote = knn.Similarity
	}
	s.K, s.Vote, s.Metric = cmp.Or(given.K, s.K), cmp.Or(given.Vote, s.Vote), cmp.Or(given.Metric, s.Metric)
	s.Balance = cmp.Or(given.Balance, new(0.0))
	if s.Vote == knn.Similarity {
		s.Power = cmp.Or(given.Power, defaultPower)
	}
}

func isAuto(r textproc.Recipe) bool { return r == "" || r == AutoRecipe }

func defaultWeighting(member Kind, recipe textproc.Recipe) string {
	switch {
	case recipe == textproc.Sklearn || recipe == textproc.Plain:
		return "idf"
	case recipe == textproc.Pairs:
		return "sharp"
	case member != KNN:
		return "firm"
	}
	return "soft"
}

// searchMetric is the index's name for Settings.Metric.
func (s Settings) searchMetric() knn.Metric {
	if s.Metric == knn.Euclidean && s.Recipe != "" {
		return knn.Chord
	}
	return s.Metric
}
