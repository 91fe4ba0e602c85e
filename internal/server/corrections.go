package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/kith/internal/job"
	"example.com/kith/pipeline"
)

type correctionRequest struct {
	Add     list[addition]     `json:"add"`
	Relabel list[relabelling]  `json:"relabel"`
	Remove  list[rowReference] `json:"remove"`

	byName bool // the labels are the names of classes, even new ones
}

type addition struct {
	Text  *string `json:"text"`
	Cells *row    `json:"cells"`
	labelling
	ID scalar `json:"id"`
}

type rowReference struct {
	Row  int    `json:"row"`
	ID   scalar `json:"id"`
	Text string `json:"text"`
}

type relabelling struct {
	rowReference
	labelling
}

// labelling is a row's label or labels, under either key.
type labelling struct {
	Label  labelValue `json:"label"`
	Labels labelValue `json:"labels"`
}

func (l labelling) isValid() bool { return l.Label.isGiven() != l.Labels.isGiven() }

func (l labelling) value() labelValue {
	if l.Labels.isGiven() {
		return l.Labels
	}
	return l.Label
}

// labelValue is a scalar, or a list of them.
type labelValue struct {
	one scalar
	all []string // nil unless it is a list
}

func (v labelValue) isGiven() bool { return v.all != nil || !isBlank(string(v.one)) }

func (v labelValue) isAmong(classes []string) bool {
	if v.all == nil {
		return slices.Contains(classes, string(v.one))
	}
	return !slices.ContainsFunc(v.all, func(label string) bool { return !slices.Contains(classes, label) })
}

// check refuses what would otherwise be skipped, or become a label such as "a|b".
func (v labelValue) check(model *job.Matcher) error {
	switch {
	case !model.SeveralLabels() && v.all != nil && len(v.all) != 1:
		return fmt.Errorf("it has %d labels, and the model gives one", len(v.all))
	case model.LooksJoined(string(v.one)):
		return errors.New(`its label looks like several, or none; give them as a list in "labels"`)
	}
	return nil
}

func (v *labelValue) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	const mostLabels = 1000
	if d.PeekKind() != '[' {
		return v.one.UnmarshalJSONFrom(d)
	}
	labels := list[scalar]{limit: mostLabels}
	err := labels.UnmarshalJSONFrom(d)
	if len(labels.items) == mostLabels && err != nil {
		return badRequest("a row is over the limit of %d labels", mostLabels)
	} else if err != nil {
		return err
	}
	v.all = make([]string, len(labels.items))
	for i, label := range labels.items {
		if isBlank(string(label)) {
			return badRequest("%s has a blank label; for no label, give an empty list", place(d.StackPointer()))
		}
		v.all[i] = string(label)
	}
	return nil
}

type correctionAnswer struct {
	pipeline.Applied
	Numbers []int `json:"added_rows"`
}

func (s *Server) correct(w http.ResponseWriter, r *http.Request) error { return s.submit(w, r, false) }

// correctByName is for the page, which has taken each typed label through the label map already.
func (s *Server) correctByName(w http.ResponseWriter, r *http.Request) error {
	return s.submit(w, r, true)
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request, byName bool) error {
	c := &correction{abandoned: r.Context().Err, done: make(chan struct{})}
	c.byName = byName
	c.Add.limit, c.Relabel.limit, c.Remove.limit = s.Limits.Batch, s.Limits.Batch, s.Limits.Batch
	if err := s.readJSON(w, r, &c.correctionRequest); err != nil {
		return err
	}
	if err := c.check(s.Limits.Batch); err != nil {
		return err
	}
	// A large model may take longer to refit than any limit, and its answer must not be cut off.
	// The deadlines fail only on a closed connection.
	deadlines := http.NewResponseController(w)
	_ = deadlines.SetWriteDeadline(time.Time{})
	defer func() { _ = deadlines.SetWriteDeadline(time.Now().Add(s.Limits.Timeout)) }()
	waiting, stop := context.WithTimeout(r.Context(), s.Limits.Timeout)
	defer stop()
	select {
	case s.live.corrections <- c:
	case <-waiting.Done():
		return s.Limits.timeError(waiting.Err())
	}
	<-c.done
	if c.err != nil {
		return s.Limits.timeError(c.err)
	}
	return writeJSON(w, &correctionAnswer{c.applied, c.applied.AddedRows})
}

// check finds the errors that need no model, so that they cost no update.
func (q *correctionRequest) check(limit int) error {
	switch count := len(q.Add.items) + len(q.Relabel.items) + len(q.Remove.items); {
	case count == 0:
		return badRequest(`give a change under "add", "relabel" or "remove"`)
	case count > limit:
		return errBatch(limit)
	}
	for i, a := range q.Add.items {
		if !a.isValid() || a.Cells == nil && (a.Text == nil || isBlank(*a.Text)) {
			return badRequest(`/add/%d needs a "label" or "labels", and a "text" or "cells"`, i)
		}
	}
	for i, r := range q.Relabel.items {
		if !r.rowReference.isValid() || !r.labelling.isValid() {
			return badRequest(`/relabel/%d needs a "label" or "labels", and either a "row" from 1 or an "id"`, i)
		}
	}
	if i := slices.IndexFunc(q.Remove.items, func(r rowReference) bool { return !r.isValid() }); i >= 0 {
		return badRequest(`/remove/%d needs either a "row" from 1 or an "id"`, i)
	}
	return nil
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func (r rowReference) isValid() bool { return r.Row >= 0 && (r.Row == 0) != isBlank(string(r.ID)) }

func (r rowReference) ref() pipeline.Ref {
	return pipeline.Ref{Row: r.Row, ID: string(r.ID), Text: r.Text}
}

// changes reads the request against the model that the file holds now.
func (q *correctionRequest) changes(matcher *job.Matcher, classes []string) (pipeline.Changes, error) {
	// Labels that are not all classes are spelled as in the training file, and go through its label map.
	changes := pipeline.Changes{ClassNames: true, Corrections: true, NoTune: true}
	for i, a := range q.Add.items {
		var cells []job.NamedCell
		if a.Text != nil {
			cells = append(cells, job.NamedCell{Column: job.TextColumn, Value: *a.Text})
		}
		if a.Cells != nil {
			cells = append(cells, a.Cells.cells...)
		}
		in, err := matcher.Input(cells)
		if err != nil {
			return changes, &pipeline.RowError{Index: i, Err: err}
		}
		label := a.value()
		if err := label.check(matcher); err != nil {
			return changes, &pipeline.RowError{Index: i, Err: err}
		}
		changes.Add = append(changes.Add, pipeline.Example{
			Text: in.Text, Columns: in.Columns, At: in.At, Vector: in.Vector, Label: string(label.one), Labels: label.all, ID: string(a.ID),
		})
		changes.ClassNames = changes.ClassNames && label.isAmong(classes)
	}
	changes.ClassNames = changes.ClassNames || q.byName
	for i, r := range q.Relabel.items {
		label := r.value()
		if err := label.check(matcher); err != nil {
			return changes, fmt.Errorf("/relabel/%d: %w", i, err)
		}
		changes.Relabel = append(changes.Relabel, pipeline.Relabel{Ref: r.ref(), Label: string(label.one), Labels: label.all})
	}
	for _, r := range q.Remove.items {
		changes.Remove = append(changes.Remove, r.ref())
	}
	return changes, nil
}

func refusedChange(err error) error {
	if rowErr, ok := errors.AsType[*pipeline.RowError](err); ok {
		err = fmt.Errorf("/add/%d: %w", rowErr.Index, rowErr.Err)
	}
	return badRequest("nothing was changed: %v", err)
}
