package server

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/kith/internal/job"
	"example.com/kith/internal/report"
	"example.com/kith/pipeline"
)

// jobRequest is what the page asks for. Each kind of job reads the fields that it needs.
type jobRequest struct {
	Kind     string      `json:"kind"`
	Upload   string      `json:"upload"`
	From     string      `json:"from"`
	Encoding string      `json:"encoding"`
	Sheet    string      `json:"sheet"`
	Records  string      `json:"records"`
	Quoting  string      `json:"quoting"`
	Header   string      `json:"header"` // yes, no, or empty to detect it
	Columns  job.Columns `json:"columns"`
	NoID     bool        `json:"no_id"`

	Where          string `json:"where"`
	DateOrder      string `json:"date_order"`
	Labels         string `json:"labels"`
	LabelSeparator string `json:"label_separator"`
	Blank          string `json:"blank"`
	LabelMap       string `json:"label_map"`
	ExactLabels    bool   `json:"exact_labels"`
	Dedupe         bool   `json:"dedupe"`

	Encoder   string             `json:"encoder"`
	Several   bool               `json:"several"` // of a pile
	Model     pipeline.Kind      `json:"model"`
	Method    string             `json:"method"`
	Keep      string             `json:"keep"`
	To        string             `json:"to"` // the format of the rows that it writes
	Explain   bool               `json:"explain"`
	Decisions list[job.Decision] `json:"decisions"`
}

// task does one job, and leaves its results as files in a folder.
type task struct {
	jobRequest
	job.Runner
	model  *pipeline.Model // the one served when the job began
	piles  *pileKeeper
	source job.Source

	folder, stem string // stem starts the names that its files are saved as
	room         int64  // the bytes that it may still write
	files        []jobFile
	caveats      job.Caveats
}

const resultFile, reportFile, modelFile = "result.json", "report.html", "model.kith"

func (t *task) work(isReadOnly bool) (func(context.Context) error, error) {
	work := map[string]func(context.Context) error{
		"describe": t.describe, "classify": t.classify, "tune": t.tune, "compare": t.compare, "reduce": t.reduce,
		"audit": t.audit, "decisions": t.decisions, "keep-pile": t.keepPile, "label-rest": t.labelRest,
	}[t.Kind]
	is := func(kinds ...string) bool { return slices.Contains(kinds, t.Kind) }
	t.To = cmp.Or(t.To, "csv")
	if t.Encoder == "none" {
		t.Encoder = ""
	}
	switch {
	case work == nil:
		return nil, badRequest("there is no such kind of job")
	case isReadOnly && is("keep-pile", "label-rest"):
		return nil, errReadOnly
	case t.Upload == "" && !is("audit", "decisions", "label-rest"):
		return nil, badRequest("the job needs an upload")
	case t.model == nil && (is("classify") || is("audit") && t.Upload == ""):
		return nil, errNoModel
	case !slices.Contains([]string{"csv", "tsv", "jsonl", "xlsx", "parquet"}, t.To):
		return nil, badRequest("rows cannot be written in that format")
	case t.Encoder != "" && !slices.Contains(pipeline.Encoders(), t.Encoder):
		// Any other name would have the server read a folder of the client's choice, or download what it names.
		return nil, refuseBy("encoder", http.StatusBadRequest, "the encoder must be one of %s", strings.Join(pipeline.Encoders(), ", "))
	}
	return work, nil
}

func (t *task) readFrom(folder, name string) {
	t.stem = stemOf(name)
	t.source = job.Source{
		Paths: []string{filepath.Join(folder, name)}, Columns: t.Columns, NoID: t.NoID, DateOrder: t.DateOrder,
		Labels: t.Labels, LabelSeparator: t.LabelSeparator, Blank: t.Blank,
	}
	if t.Where != "" {
		t.source.Where = []string{t.Where}
	}
	read := &t.source.Read
	read.Format = t.From
	read.Encoding = t.Encoding
	read.Sheet = t.Sheet
	read.Records = t.Records
	read.Quoting = t.Quoting
	if t.Header != "" {
		read.Header = new(t.Header == "yes")
	}
}

func stemOf(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func (t *task) options() pipeline.Options {
	settings := pipeline.Settings{Model: t.Model, Encoder: t.Encoder}
	return pipeline.Options{Settings: settings, LabelMap: t.LabelMap, ExactLabels: t.ExactLabels, Dedupe: t.Dedupe}
}

func (t *task) describe(ctx context.Context) error {
	description, err := t.Describe(ctx, t.source)
	if err != nil {
		return err
	}
	return t.writeResult(description)
}

func (t *task) writeResult(v any) error {
	return t.write(resultFile, func(w io.Writer) error { return json.MarshalWrite(w, v, encoding) })
}

func (t *task) writeReport(v any) error {
	origin := report.Origin{Date: time.Now(), Data: t.source.Paths, Where: t.source.Where, Notices: t.caveats.Messages()}
	reword(origin.Notices)
	return t.write(reportFile, func(w io.Writer) error { return report.HTML(w, v, origin) })
}

func (t *task) writeRows(stem string, fill func(job.Output) error) error {
	return t.write(stem+"."+t.To, func(w io.Writer) error {
		out := job.Output{Stream: w}
		out.Format = t.To
		return fill(out)
	})
}

func (t *task) write(name string, fill func(io.Writer) error) error {
	t.files = append(t.files, jobFile{Name: name, SaveAs: t.stem + "-" + name})
	return writeFile(filepath.Join(t.folder, name), func(file io.Writer) error { return fill(boundedWriter{file, &t.room}) })
}

type boundedWriter struct {
	io.Writer
	room *int64
}

func (w boundedWriter) Write(p []byte) (int, error) {
	*w.room -= int64(len(p))
	if *w.room < 0 {
		return 0, job.Diagnostic{
			Level: job.ErrorLevel, Code: "limit", Setting: "max-upload",
			Message: "the results are over the workbench's limit on size",
		}
	}
	return w.Writer.Write(p)
}
