package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// resultForm turns results into the cells that follow a record's own.
type resultForm struct {
	explain bool
	nested  bool // evidence goes out as JSON values, not as readable text
	terms   bool
	several bool // labels a row
	lists   bool // they go out as a list, not joined
	ranks   rankForm
}

func newResultForm(m *pipeline.Model, format corpora.Format, how Classifying) resultForm {
	f := resultForm{explain: how.Explain, nested: format == corpora.JSONLines, several: m.SeveralLabels()}
	f.terms = m.Settings().Model != pipeline.KNN || m.HasText() && !f.nested
	f.lists = f.several && (f.nested || format == corpora.Parquet)
	f.ranks = newRankForm(how.Ranking, m.Classes(), f.nested)
	return f
}

func (f *resultForm) columns() []corpora.Column {
	columns := []corpora.Column{textColumn("predicted"), numberColumn("confidence"), textColumn("status")}
	if f.lists {
		columns[0] = listColumn("predicted")
	}
	columns = append(columns, f.ranks.columns()...)
	if !f.explain {
		return columns
	}
	columns = append(columns, f.evidenceColumn("votes"), f.evidenceColumn("neighbours"))
	if f.terms {
		columns = append(columns, f.evidenceColumn("terms"))
	}
	if f.several {
		columns = append(columns, f.evidenceColumn("by_label"))
	}
	return append(columns, textColumn("decided_by"))
}

func jsonColumn(name string) corpora.Column { return corpora.Column{Name: name, Type: corpora.JSON} }

func listColumn(name string) corpora.Column {
	return corpora.Column{Name: name, Type: corpora.JSON, Strings: true}
}

func textColumn(name string) corpora.Column { return corpora.Column{Name: name, Type: corpora.Text} }

func numberColumn(name string) corpora.Column {
	return corpora.Column{Name: name, Type: corpora.Number}
}

func (f *resultForm) evidenceColumn(name string) corpora.Column {
	if f.nested {
		return jsonColumn(name)
	}
	return textColumn(name)
}

func (f *resultForm) append(values []corpora.Value, r *pipeline.Result, texts *jsonTexts) ([]corpora.Value, error) {
	var predicted corpora.Value
	if r.Status == pipeline.OK && f.lists {
		predicted = texts.list(r.Labels)
	} else if r.Status == pipeline.OK {
		predicted = corpora.StringValue(r.Predicted)
	}
	values = append(values, predicted, rounded(r.Confidence), corpora.StringValue(string(r.Status)))
	values = f.ranks.append(values, r, texts)
	if !f.explain {
		return values, nil
	}
	votes, votesErr := f.evidence(r.Votes, func() string { return readableVotes(r.Votes) })
	values = append(values, votes, f.neighbours(r.Neighbours, texts))
	var termsErr, byLabelErr error
	if f.terms {
		var terms corpora.Value
		terms, termsErr = f.evidence(append([]pipeline.TermPull{}, r.Terms...), func() string { return readableTerms(&r.Evidence) })
		values = append(values, terms)
	}
	if f.several {
		var byLabel corpora.Value
		byLabel, byLabelErr = f.evidence(append([]pipeline.LabelEvidence{}, r.ByLabel...), func() string { return readableLabels(r.ByLabel) })
		values = append(values, byLabel)
	}
	var decidedBy corpora.Value
	if r.DecidedBy != "" {
		decidedBy = corpora.StringValue(fmt.Sprintf("%s (row %d)", r.DecidedBy, r.DecidingRow))
	}
	return append(values, decidedBy), cmp.Or(votesErr, termsErr, byLabelErr)
}

func rounded(x float64) corpora.Value { return corpora.NumberValue(math.Round(x*1e6) / 1e6) }

func (f *resultForm) evidence(value any, readable func() string) (corpora.Value, error) {
	if !f.nested {
		return corpora.StringValue(readable()), nil
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return corpora.JSONValue(string(bytes.TrimSpace(out.Bytes()))), err
}

// A cell has room for this much evidence.
const (
	votesShown, neighboursShown, termsShown = 5, 3, 8
	longestQuote                            = 200
)

func (f *resultForm) neighbours(neighbours []pipeline.Neighbour, texts *jsonTexts) corpora.Value {
	if f.nested {
		return texts.neighbours(neighbours)
	}
	var parts []string
	for _, n := range neighbours[:min(len(neighbours), neighboursShown)] {
		nearness := ""
		if n.Similarity != nil {
			nearness = fmt.Sprintf("similarity %.2f", *n.Similarity)
			if n.Parts != nil && n.Text != "" {
				nearness += fmt.Sprintf(", of which words %.2f and meaning %.2f", n.Parts.Words, n.Parts.Meaning)
			}
		} else if n.Distance != nil {
			nearness = fmt.Sprintf("distance %.4g, weight %.4f", *n.Distance, n.Weight)
		}
		part := fmt.Sprintf("row %d (%s, %s)", n.Row, cmp.Or(n.Label, study.NoLabels), nearness)
		if quote := shorten(n.Text, longestQuote); quote != "" {
			part += ": " + quote
		}
		parts = append(parts, part)
	}
	return corpora.StringValue(strings.Join(parts, " | "))
}

func readableVotes(votes map[string]float64) string {
	labels := slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b)) })
	labels = labels[:min(len(labels), votesShown)]
	for i, label := range labels {
		labels[i] = fmt.Sprintf("%s: %.4f", label, votes[label])
	}
	return strings.Join(labels, "; ")
}

func readableLabels(all []pipeline.LabelEvidence) string {
	var parts []string
	for _, e := range all {
		reasons := []string{fmt.Sprintf("%s: %.4f", e.Label, e.Probability)}
		for _, row := range e.Rows {
			reasons = append(reasons, fmt.Sprintf("row %d", row))
		}
		if e.Term != "" {
			reasons = append(reasons, fmt.Sprintf("%.0f%% of the rows with %q", 100*e.TermShare, e.Term))
		}
		if len(e.Terms) > 0 {
			reasons = append(reasons, readableTerms(&pipeline.Evidence{Terms: e.Terms}))
		}
		parts = append(parts, strings.Join(reasons, "; "))
	}
	return strings.Join(parts, " | ")
}

// readableTerms gives the terms that weighed most or, for kNN, those shared with the nearest rows.
func readableTerms(e *pipeline.Evidence) string {
	var terms []string
	for _, pull := range e.Terms {
		terms = append(terms, fmt.Sprintf("%s %+.2f", pull.Term, pull.Weight))
	}
	if len(terms) == 0 {
		for _, n := range e.Neighbours[:min(len(e.Neighbours), neighboursShown)] {
			for _, term := range n.Terms {
				if !slices.Contains(terms, term) {
					terms = append(terms, term)
				}
			}
		}
	}
	return strings.Join(terms[:min(len(terms), termsShown)], "; ")
}
