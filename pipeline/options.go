package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kith/pipeline/metrics"
	"example.com/kith/pipeline/tune"
)

// Options say how to train. The zero value tunes a kNN model for text.
type Options struct {
	Settings
	Abstention // stored in the model

	NoTune bool          // no cross-validation: unset settings take their defaults
	Folds  int           // 10 by default
	MaxK   int           // the largest k to try; 256 by default
	Ks     []int         // the values of k to try, instead of a ladder up to MaxK
	Search tune.Search   // early by default
	Score  metrics.Score // macro-F1 by default
	Seed   uint64

	Features []string // the names of Example.Columns
	Nominal  []string // features that are categories even if they look like numbers

	LabelMap    string // such as "1-2=neg,3=,4-5=pos"; stored in the model
	ExactLabels bool   // keep apart labels that differ only in case, space or ".0"
	Dedupe      bool   // keep one of the copies that share a label

	Layout Layout
	// Progress, if set, is told of each step, by one goroutine at a time.
	Progress func(stage string, done, total int)
}

// Abstention says when a model answers Unsure. By default it never does.
type Abstention struct {
	MinConfidence float64 `json:"min_confidence,omitempty"`
	// Precision sets the threshold so that this part of the answers is right,
	// judged by the held-out rows of training.
	Precision float64 `json:"precision,omitempty"`
}

// Check reports an *OptionError for a value that is out of range.
func (a Abstention) Check() error {
	if a.MinConfidence != 0 && a.Precision != 0 {
		return optionErrorf("precision", "and min-confidence exclude each other")
	}
	return cmp.Or(within("min-confidence", a.MinConfidence, 0, 1), within("precision", a.Precision, 0, 1))
}

// Check reports an *OptionError for options that no data could make right.
func (o Options) Check() error {
	const maxFolds = 1000
	if o.Folds != 0 {
		if err := within("folds", o.Folds, 2, maxFolds); err != nil {
			return err
		}
	}
	for _, k := range o.Ks {
		if err := within("ks", k, 1, MaxK); err != nil {
			return err
		}
	}
	if o.NoTune && o.Precision != 0 {
		return errUncalibrated
	}
	_, mapErr := parseLabelMap(o.LabelMap)
	return cmp.Or(
		o.check(), o.Abstention.Check(), mapErr,
		within("max-k", o.MaxK, 0, MaxK),
		oneOf("search", o.Search, tune.Searches()),
		oneOf("score", o.Score, metrics.Scores()),
	)
}

var errUncalibrated = optionErrorf("precision", "needs calibrated confidence, which a model lacks if it was trained with no-tune or on too few distinct rows")

// OptionError is a fault in the options rather than in the data.
type OptionError struct {
	Option  string // as on the command line, such as "max-k"; may be empty
	Problem string
}

func (e *OptionError) Error() string { return strings.TrimSpace(e.Option + " " + e.Problem) }

func optionErrorf(option, format string, values ...any) error {
	return &OptionError{Option: option, Problem: fmt.Sprintf(format, values...)}
}

func oneOf[T ~string](option string, value T, allowed []T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return optionErrorf(option, "is %q, but must be one of %s", value, strings.Join(names, ", "))
}

func within[T int | float64](option string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return optionErrorf(option, "is %v, but must be from %v to %v", value, low, high)
}
