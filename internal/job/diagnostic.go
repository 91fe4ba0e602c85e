package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/internal/modelfile"
	"example.com/kith/pipeline"
)

// Diagnostic is an error or a notice, with the fields that a program needs to word its own advice.
type Diagnostic struct {
	Level   string `json:"level"` // ErrorLevel or NoticeLevel
	Code    string `json:"code"`  // stable; docs/commands.md lists them
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Setting string `json:"setting,omitempty"` // the flag that could mend it, without dashes
	IsUsage bool   `json:"-"`                 // the settings are wrong, not the data
}

// The levels.
const (
	ErrorLevel  = "error"
	NoticeLevel = "notice"
)

// The kinds of error. Each is a Diagnostic that lacks only its message and its place.
var (
	badUsage         = usageError("usage", "")
	noSuchColumn     = usageError("no-such-column", "")
	ambiguousColumn  = usageError("ambiguous-column", "")
	ambiguousDate    = usageError("ambiguous-date", "date-order")
	rejectedRows     = usageError("rejected-rows", "where")
	missingColumn    = dataError("missing-column", "")
	noRows           = dataError("no-rows", "")
	severalLabels    = dataError("several-labels", "labels")
	blankLabel       = dataError("blank-label", "blank")
	cannotCompare    = dataError("cannot-compare", "where")
	badRow           = dataError("bad-row", "")
	overLimit        = dataError("limit", "")
	badOutput        = dataError("bad-output", "")
	lowScore         = dataError("low-score", "min-f1")
	unspecifiedError = dataError("failed", "")
)

// The kinds of notice.
var (
	chosenColumns     = notice("chosen-columns", "")
	rememberedOptions = notice("remembered-options", "")
	filteredRows      = notice("filtered-rows", "where")
	skippedRows       = notice("skipped-rows", "")
	droppedRows       = notice("dropped-rows", "")
	copiedRows        = notice("copied-rows", "dedupe")
	skippedTotals     = notice("skipped-totals", "")
	possibleTotals    = notice("possible-totals", "")
	rareLabel         = notice("rare-label", "label-map")
	similarLabels     = notice("similar-labels", "label-map")
	numberedLabels    = notice("numbered-labels", "")
	newClasses        = notice("new-classes", "")
	unlabelledRows    = notice("unlabelled-rows", "")
	unfamiliarRows    = notice("unfamiliar-rows", "")
	shiftedShares     = notice("shifted-shares", "")
	alwaysUnsure      = notice("always-unsure", "precision")
	unusedOption      = notice("unused-option", "")
	unusedColumn      = notice("unused-column", "vectors")
	unspecifiedNotice = notice("note", "")
)

func usageError(code, setting string) Diagnostic {
	return Diagnostic{Level: ErrorLevel, Code: code, Setting: setting, IsUsage: true}
}

func dataError(code, setting string) Diagnostic {
	return Diagnostic{Level: ErrorLevel, Code: code, Setting: setting}
}

func notice(code, setting string) Diagnostic {
	return Diagnostic{Level: NoticeLevel, Code: code, Setting: setting}
}

func (d Diagnostic) Error() string { return d.Message }

func (d Diagnostic) with(setting string) Diagnostic {
	d.Setting = setting
	return d
}

func (d Diagnostic) in(file string) Diagnostic {
	d.File = file
	return d
}

func (d Diagnostic) at(r *corpora.Record) Diagnostic {
	d.File, d.Line = r.File, r.Line
	return d
}

// sayf sets the message, which starts with the place if that is a line.
func (d Diagnostic) sayf(format string, values ...any) Diagnostic {
	d.Message = fmt.Sprintf(format, values...)
	if d.Line > 0 {
		d.Message = fmt.Sprintf("%s, line %d: %s", d.File, d.Line, d.Message)
	}
	return d
}

// Usagef reports settings that are wrong, or that do not go together.
func Usagef(setting, format string, values ...any) error {
	return badUsage.with(setting).sayf(format, values...)
}

// Note is a notice that has no code of its own.
func Note(message string) Diagnostic { return unspecifiedNotice.sayf("%s", message) }

// Diagnose gives any error a code and, as far as they are known, a place and a setting.
func Diagnose(err error) Diagnostic {
	d := kindOf(err)
	d.Message = err.Error()
	return d
}

func kindOf(err error) Diagnostic {
	if d, ok := errors.AsType[Diagnostic](err); ok {
		return d
	}
	if e, ok := errors.AsType[*corpora.Error](err); ok {
		return Diagnostic{Level: ErrorLevel, Code: cmp.Or(e.Code, unspecifiedError.Code), File: e.File, Line: e.Line, Setting: e.Setting}
	}
	if e, ok := errors.AsType[*pipeline.OptionError](err); ok {
		return badUsage.with(e.Option)
	}
	if _, ok := errors.AsType[*pipeline.EncoderError](err); ok {
		return dataError("bad-encoder", "encoder")
	}
	if _, ok := errors.AsType[*pipeline.RowError](err); ok {
		return badRow
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return dataError("file-error", "").in(e.Path)
	}
	switch {
	case errors.Is(err, modelfile.ErrForeign):
		return dataError("model-foreign", "")
	case errors.Is(err, modelfile.ErrTruncated), errors.Is(err, modelfile.ErrCorrupt):
		return dataError("model-damaged", "")
	case errors.Is(err, modelfile.ErrNewer):
		return dataError("model-newer", "")
	case errors.Is(err, pipeline.ErrNoUsableRow):
		return noRows
	}
	return unspecifiedError
}

func (r Runner) tell(notices ...Diagnostic) {
	if r.Notice == nil {
		return
	}
	for _, notice := range notices {
		r.Notice(notice)
	}
}

// tellAll passes on the notices of the pipeline. One about an unused option starts with its flag.
func (r Runner) tellAll(messages []string) {
	for _, message := range messages {
		first, _, _ := strings.Cut(message, " ")
		if option, isFlag := strings.CutPrefix(first, "--"); isFlag {
			r.tell(unusedOption.with(option).sayf("%s", message))
		} else {
			r.tell(Note(message))
		}
	}
}

// tellNotes passes on those of a reader or a writer.
func (r Runner) tellNotes(notes []corpora.Note) {
	for _, n := range notes {
		r.tell(Diagnostic{Level: NoticeLevel, Code: n.Code, Message: n.Message, File: n.File, Line: n.Line, Setting: n.Setting})
	}
}
