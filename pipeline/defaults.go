package pipeline

import (
	"cmp"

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
	defaultAlpha        = 0.1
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
	if kind != SVM && kind != Blend {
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
		out.Weighting = cmp.Or(s.Weighting, defaultWeighting(out.Model, out.Recipe))
		if out.Model == Blend {
			out.BlendRecipes = d.blendRecipes(s)
		}
	}
	if hasTable {
		out.Scale, out.Encode = cmp.Or(s.Scale, tabular.MinMax), s.Encode
	}
	if hasText && hasTable {
		out.ColumnWeight = cmp.Or(s.ColumnWeight, defaultColumnWeight)
	}
	if out.Model == KNN || out.Model == Blend {
		out.completeVote(s, hasText)
	}
	if out.Model == SVM || out.Model == Blend {
		out.Cost = cmp.Or(s.Cost, defaultCost)
	}
	if out.Model == Bayes || out.Model == Blend {
		out.Alpha = cmp.Or(s.Alpha, defaultAlpha)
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

// autoRecipes are those that tuning tries. It leaves out chars, with its
// tenfold terms, where there is so much text that it would be slow.
func (d *Dataset) autoRecipes(member Kind) []textproc.Recipe {
	const charsForKNN, charsForLinear = 2 << 20, 8 << 20
	recipes := []textproc.Recipe{textproc.Words, textproc.Pairs}
	if size := len(d.rows.Texts.Bytes); !d.isSample && (size <= charsForKNN || member != KNN && size <= charsForLinear) {
		recipes = append(recipes, textproc.Chars)
	}
	return recipes
}

func (d *Dataset) blendRecipes(given Settings) []string {
	if len(given.BlendRecipes) > 0 {
		return given.BlendRecipes
	}
	if !isAuto(given.Recipe) {
		return []string{string(given.Recipe)}
	}
	var names []string
	for _, recipe := range d.autoRecipes(SVM) {
		names = append(names, string(recipe))
	}
	return names
}

// searchMetric is the index's name for Settings.Metric.
func (s Settings) searchMetric() knn.Metric {
	if s.Metric == knn.Euclidean && s.Recipe != "" {
		return knn.Chord
	}
	return s.Metric
}
