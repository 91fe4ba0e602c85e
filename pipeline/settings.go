package pipeline

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/kith/knn"
	"example.com/kith/pipeline/tabular"
	"example.com/kith/textproc"
)

// Kind is a family of models.
type Kind string

// The kinds of model.
const (
	KNN   Kind = "knn"
	Bayes Kind = "nb"
	SVM   Kind = "svm"
	Blend Kind = "blend"
)

// Kinds lists the kinds of model, the default first.
func Kinds() []Kind { return []Kind{KNN, Bayes, SVM, Blend} }

// AutoRecipe leaves the recipe to tuning, as the zero value does.
const AutoRecipe textproc.Recipe = "auto"

// MaxK is the largest k that a model may use.
const MaxK = 10_000

// Settings define a model. One that is set is fixed. One left at its zero value
// is tuned, or takes its default if it is not tuned.
type Settings struct {
	Model Kind `json:"model,omitempty"`

	K       int        `json:"k,omitempty"`
	Vote    knn.Vote   `json:"vote,omitempty"`
	Power   int        `json:"power,omitempty"`   // of the similarity, in that vote
	Balance *float64   `json:"balance,omitempty"` // a class's vote is divided by its size to this power
	Metric  knn.Metric `json:"metric,omitempty"`

	Recipe    textproc.Recipe `json:"recipe,omitempty"`
	Weighting string          `json:"weighting,omitempty"` // one of Weightings
	Lang      string          `json:"lang,omitempty"`
	Tokenizer string          `json:"tokenizer,omitempty"`
	StopWords []string        `json:"stop_words,omitempty"`
	Select    string          `json:"select,omitempty"` // "chi2:N" or "gain:N"

	Scale        tabular.Scale `json:"scale,omitempty"`
	Encode       string        `json:"encode,omitempty"`        // "onehot" or "autoencoder[:N]"
	ColumnWeight float64       `json:"column_weight,omitempty"` // the columns' part of the similarity, beside a text

	Cost  float64 `json:"cost,omitempty"`  // the SVM's C
	Alpha float64 `json:"alpha,omitempty"` // Naive Bayes's smoothing
	// BlendRecipes each give the blend an SVM and a Naive Bayes; Recipe is its
	// kNN's. By default they are Recipe if that is given, else all that tuning tries.
	BlendRecipes []string `json:"blend_recipes,omitempty"`
}

// members splits complete settings into those of each classifier, kNN's first.
func (s Settings) members() []Settings {
	if s.Model != Blend {
		return []Settings{s}
	}
	near := s
	near.Model, near.Cost, near.Alpha, near.BlendRecipes = KNN, 0, 0, nil
	members, recipes := []Settings{near}, s.BlendRecipes
	if len(recipes) == 0 {
		recipes = []string{""} // a table
	}
	for _, recipe := range recipes {
		svm := Settings{Model: SVM, Recipe: textproc.Recipe(recipe), Select: s.Select, Scale: s.Scale, Encode: s.Encode, ColumnWeight: s.ColumnWeight}
		svm.Weighting = defaultWeighting(SVM, svm.Recipe)
		bayes := svm
		svm.Cost, bayes.Model, bayes.Alpha = s.Cost, Bayes, s.Alpha
		members = append(members, svm, bayes)
	}
	return members
}

// Metrics lists the values of Settings.Metric.
func Metrics() []knn.Metric { return []knn.Metric{knn.Cosine, knn.Euclidean} }

func (s Settings) analysis() textproc.Analysis {
	return textproc.Analysis{Lang: s.Lang, Tokenizer: s.Tokenizer, StopWords: s.StopWords}
}

func (s Settings) rule() knn.Rule { return knn.Rule{Vote: s.Vote, Power: s.Power, Balance: *s.Balance} }

func (s Settings) selection() (textproc.Selection, error) {
	if s.Select == "" {
		return textproc.Selection{}, nil
	}
	method, count, _ := strings.Cut(s.Select, ":")
	keep, err := strconv.Atoi(count)
	if method != "chi2" && method != "gain" || err != nil || keep < 1 {
		return textproc.Selection{}, optionErrorf("select", "is %q, but must be chi2:N or gain:N, such as chi2:500", s.Select)
	}
	return textproc.Selection{Method: method, Keep: keep}, nil
}

// autoencoderSize is 0 for none, and -1 for the default size.
func (s Settings) autoencoderSize() (int, error) {
	const largest = 1024
	switch s.Encode {
	case "", "onehot":
		return 0, nil
	case "autoencoder":
		return -1, nil
	}
	count, named := strings.CutPrefix(s.Encode, "autoencoder:")
	size, err := strconv.Atoi(count)
	if !named || err != nil || size < 1 || size > largest {
		return 0, optionErrorf("encode", "is %q, but must be onehot, autoencoder or autoencoder:N with N from 1 to %d", s.Encode, largest)
	}
	return size, nil
}

func (s Settings) check() error {
	_, selectErr := s.selection()
	_, encodeErr := s.autoencoderSize()
	var analysisErr, balanceErr, powerErr error
	if err := s.analysis().Check(); err != nil {
		analysisErr = &OptionError{Problem: err.Error()}
	}
	if s.Balance != nil {
		balanceErr = within("balance", *s.Balance, 0, 1)
	}
	if s.Power != 0 && s.Vote != "" && s.Vote != knn.Similarity {
		powerErr = optionErrorf("power", "goes only with the similarity vote")
	}
	for _, recipe := range s.BlendRecipes {
		if err := oneOf("blend-recipes", cmp.Or(textproc.Recipe(recipe), " "), textproc.Recipes()); err != nil {
			return err
		}
	}
	return cmp.Or(
		oneOf("model", s.Model, Kinds()),
		within("k", s.K, 0, MaxK),
		oneOf("vote", s.Vote, knn.Votes()),
		within("power", s.Power, 0, 16),
		oneOf("metric", s.Metric, Metrics()),
		oneOf("recipe", s.Recipe, append(textproc.Recipes(), AutoRecipe)),
		oneOf("weighting", s.Weighting, Weightings()),
		oneOf("scale", s.Scale, tabular.Scales()),
		within("column-weight", s.ColumnWeight, 0, 1),
		within("cost", s.Cost, 0, 1e6),
		within("alpha", s.Alpha, 0, 1e6),
		selectErr, encodeErr, analysisErr, balanceErr, powerErr,
	)
}

// String is a short description, such as "knn, pairs (sharp), k=32, similarity^2".
func (s Settings) String() string {
	parts := []string{string(s.Model)}
	add := func(wanted bool, format string, values ...any) {
		if wanted {
			parts = append(parts, fmt.Sprintf(format, values...))
		}
	}
	add(s.Recipe != "", "%s (%s)", s.Recipe, s.Weighting)
	add(s.Scale != "", "scale %s", s.Scale)
	add(s.Encode != "", "%s", s.Encode)
	add(s.Select != "", "%s", s.Select)
	add(s.ColumnWeight != 0, "columns %g", s.ColumnWeight)
	add(s.K != 0, "k=%d", s.K)
	add(s.Vote != "" && s.Power == 0, "%s", s.Vote)
	add(s.Power != 0, "%s^%d", s.Vote, s.Power)
	if s.Balance != nil {
		add(*s.Balance != 0, "balance %g", *s.Balance)
	}
	add(s.Cost != 0, "cost %g", s.Cost)
	add(s.Alpha != 0, "alpha %g", s.Alpha)
	return strings.Join(parts, ", ")
}
