package job

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kith/corpora"
)

// What to do with a row that has several labels.
const (
	FirstLabel   = "first"
	JoinedLabels = "joined" // each combination is a class
)

// labeller reads the label of a record.
type labeller struct {
	col       int
	column    *corpora.Column
	several   string
	separator string // between labels in a plain cell, if the sample shows one
}

func (b *binding) labeller(several string) (*labeller, error) {
	if several != "" && several != FirstLabel && several != JoinedLabels {
		return nil, usagef("--labels is %q, but must be %s or %s", several, FirstLabel, JoinedLabels)
	}
	return &labeller{col: b.label, column: &b.columns[b.label], several: several, separator: b.labelSeparator()}, nil
}

// labelSeparator finds the mark in cells such as "joy|anger", whose parts are labels of other rows.
func (b *binding) labelSeparator() string {
	const listWrapping = `[]'" `
	cells := map[string]bool{}
	for _, record := range b.sample {
		cells[strings.Trim(record.Cell(b.label), listWrapping)] = true
	}
	isStranger := func(part string) bool { part = strings.Trim(part, listWrapping); return part == "" || !cells[part] }
	for _, separator := range []string{"|", ";", ","} {
		for cell := range cells {
			_, isNumber := readNumber(cell)
			if parts := strings.Split(cell, separator); len(parts) > 1 && !isNumber && !slices.ContainsFunc(parts, isStranger) {
				return separator
			}
		}
	}
	return ""
}

func (l *labeller) label(r *corpora.Record) (string, error) {
	cell := r.Cell(l.col)
	labels := l.column.Several(cell)
	if labels == nil && l.separator != "" {
		labels = strings.Split(strings.Trim(cell, "[]"), l.separator)
		for i := range labels {
			labels[i] = strings.Trim(labels[i], `'" `)
		}
	}
	switch {
	case labels == nil:
		return cell, nil
	case len(labels) <= 1 || l.several == JoinedLabels:
		return strings.Join(labels, " + "), nil
	case l.several == FirstLabel:
		return labels[0], nil
	}
	return "", faultAt(r, fmt.Errorf("the row has several labels (%s), and a model gives one; "+
		"--labels first takes the first, and --labels joined makes each combination a class", quoteSome(labels)))
}

func faultAt(r *corpora.Record, err error) error {
	return &corpora.Error{File: r.File, Line: r.Line, Problem: err.Error()}
}
