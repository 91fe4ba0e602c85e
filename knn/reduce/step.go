package reduce

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Method is a way of reducing a set.
type Method string

// The methods that edit, that condense, and that make prototypes.
const (
	ENN       Method = "enn"
	AllKNN    Method = "allknn"
	Multiedit Method = "multiedit"
	CNN       Method = "cnn"
	IB2       Method = "ib2"
	CJA       Method = "cja"
	RSP1      Method = "rsp1"
	RSP2      Method = "rsp2"
	RSP3      Method = "rsp3"
	Centroids Method = "centroids"
)

// Methods lists every method.
func Methods() []Method {
	return []Method{ENN, AllKNN, Multiedit, CNN, IB2, CJA, RSP1, RSP2, RSP3, Centroids}
}

// Edits reports whether the method drops noisy rows, and not redundant ones.
func (m Method) Edits() bool { return m == ENN || m == AllKNN || m == Multiedit }

// TakesSize reports whether the method reads Step.Keep.
func (m Method) TakesSize() bool { return m == CJA || m == RSP1 || m == RSP2 || m == Centroids }

// MakesPrototypes reports whether the method gives means in place of real rows.
func (m Method) MakesPrototypes() bool { return m.TakesSize() || m == RSP3 }

// Step is a method and its parameters. One that is 0 takes its default.
type Step struct {
	Method  Method
	K       int  // enn: the voters (3). allknn: the most voters (3).
	Subsets int  // multiedit: how many to split into (3). cja, rsp1, rsp2: how many to make, in place of Keep.
	Passes  int  // multiedit: passes in a row that must drop nothing (2). centroids: rounds of k-means (3).
	Terms   int  // centroids on text: the most terms in a prototype (by the mean row's length).
	Keep    Size // the methods that take a size (10%)
}

// Size is a number of rows, or a share of the rows that enter the chain.
type Size struct {
	Rows  int
	Share float64
}

// Of gives the size in rows, for an input of so many.
func (s Size) Of(rows int) int {
	const slack = 1e-9 // 29% of 100 is 29, though 0.29*100 is less
	return cmp.Or(s.Rows, max(int(float64(cmp.Or(s.Share, 0.1)*float64(rows))+slack), 1))
}

// parameter is a whole number that a chain may set.
type parameter struct {
	name        string
	value       *int
	least, most int
}

func (s *Step) parameters() []parameter {
	const most = 1000
	switch s.Method {
	case ENN:
		return []parameter{{"k", &s.K, 1, most}}
	case AllKNN:
		return []parameter{{"kmax", &s.K, 1, most}}
	case Multiedit:
		return []parameter{{"subsets", &s.Subsets, 3, most}, {"passes", &s.Passes, 1, most}}
	case CJA, RSP1, RSP2:
		return []parameter{{"subsets", &s.Subsets, 1, math.MaxInt32}}
	case Centroids:
		return []parameter{{"terms", &s.Terms, 1, math.MaxInt32}, {"passes", &s.Passes, 1, most}}
	default:
		return nil
	}
}

func (p parameter) problem() error {
	return fmt.Errorf("%s must be a whole number from %d to %d", p.name, p.least, p.most)
}

// String gives the step as Parse reads it, without its size.
func (s Step) String() string {
	text := string(s.Method)
	for _, p := range s.parameters() {
		if *p.value != 0 {
			text += fmt.Sprintf(":%s=%d", p.name, *p.value)
		}
	}
	return text
}

// Name gives a chain as Parse reads it, without its size.
func Name(steps []Step) string {
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.String()
	}
	return strings.Join(names, ",")
}

// Parse reads a chain such as "enn:k=5,cnn". keep is empty, a share such as
// "10%" or a number of rows, and goes to the methods that take a size.
func Parse(chain, keep string) ([]Step, error) {
	size, err := parseSize(keep)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for text := range strings.SplitSeq(strings.ToLower(strings.Join(strings.Fields(chain), "")), ",") {
		settings := strings.Split(text, ":")
		if len(steps) == 0 || !strings.Contains(settings[0], "=") { // a comma may part parameters too
			steps, settings = append(steps, Step{Method: Method(settings[0])}), settings[1:]
		}
		for _, setting := range settings {
			if err := steps[len(steps)-1].set(setting); err != nil {
				return nil, err
			}
		}
	}
	for i := range steps {
		if steps[i].Method.TakesSize() {
			steps[i].Keep = size
		}
	}
	if err := Check(steps); err != nil {
		return nil, err
	}
	if size != (Size{}) && !slices.ContainsFunc(steps, func(s Step) bool { return s.Method.TakesSize() }) {
		return nil, fmt.Errorf("%s finds its own size: only cja, rsp1, rsp2 and centroids take one to keep", chain)
	}
	return steps, nil
}

// parseSize reads "10%" or "5000". An empty text gives the zero Size.
func parseSize(text string) (Size, error) {
	number, isShare := strings.CutSuffix(strings.TrimSpace(text), "%")
	if isShare {
		if percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && percent > 0 && percent <= 100 {
			return Size{Share: percent / 100}, nil
		}
	} else if rows, err := strconv.Atoi(number); number == "" || err == nil && rows > 0 {
		return Size{Rows: rows}, nil
	}
	return Size{}, fmt.Errorf("cannot keep %q: give a share up to 100%%, such as 10%%, or a number of rows, such as 5000", text)
}

func (s *Step) set(setting string) error {
	if err := s.Method.check(); err != nil {
		return err
	}
	name, text, _ := strings.Cut(setting, "=")
	var names []string
	if s.Method == RSP3 {
		// Every mixed subset is split in the end, so the order cannot change the result.
		if setting == "split=diameter" || setting == "split=overlap" {
			return nil
		}
		names = []string{"split=diameter", "split=overlap"}
	}
	for _, p := range s.parameters() {
		if p.name == name || p.name == "kmax" && name == "k" {
			value, err := strconv.Atoi(text)
			if err != nil || value == 0 {
				return fmt.Errorf("%s: %w", s.Method, p.problem())
			}
			*p.value = value
			return nil
		}
		names = append(names, p.name)
	}
	return fmt.Errorf("%s does not take %q; its parameters: %s", s.Method, setting, cmp.Or(strings.Join(names, ", "), "none"))
}

func (m Method) check() error {
	if !slices.Contains(Methods(), m) {
		return fmt.Errorf("unknown reduction method %q: choose from %s", m, strings.Trim(fmt.Sprint(Methods()), "[]"))
	}
	return nil
}

// Check reports what is wrong with a chain.
func Check(steps []Step) error {
	if len(steps) == 0 {
		return errors.New("no reduction method was given")
	}
	for i, s := range steps {
		if err := s.check(); err != nil {
			return err
		}
		if i > 0 && s.Method.Edits() && !steps[i-1].Method.Edits() {
			return fmt.Errorf("put %s before %s: editing a condensed set drops the rows that mark its borders", s.Method, steps[i-1].Method)
		}
	}
	return nil
}

func (s Step) check() error {
	for _, p := range s.parameters() {
		if *p.value != 0 && (*p.value < p.least || *p.value > p.most) {
			return fmt.Errorf("%s: %w", s.Method, p.problem())
		}
	}
	if s.Keep.Rows < 0 || !(s.Keep.Share >= 0 && s.Keep.Share <= 1) {
		return fmt.Errorf("%s: the size to keep must be a number of rows, or a share up to 1", s.Method)
	}
	if s.Subsets != 0 && s.Keep != (Size{}) {
		return fmt.Errorf("%s: give subsets or a size to keep, not both", s.Method)
	}
	return s.Method.check()
}
