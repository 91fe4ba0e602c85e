package corpora

import "fmt"

// Error says what is wrong with an input file.
type Error struct {
	File    string
	Line    int // 0 if the problem is not in one line
	Problem string
	Code    string // stable, such as "bad-encoding"; docs/formats.md lists them
	Setting string // the flag that could mend it, without dashes; empty if none can
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Problem
	}
	return fmt.Sprintf("%s, line %d: %s", e.File, e.Line, e.Problem)
}

// cause is the code and the setting of an Error or a Note.
type cause struct{ code, setting string }

var (
	malformed         = cause{"malformed", ""}
	unreadable        = cause{"unreadable", ""}
	unsupportedFormat = cause{"unsupported-format", ""}
	overLimit         = cause{"limit", ""}
	unusedOption      = cause{"unused-option", ""}
	badEncoding       = cause{"bad-encoding", "encoding"}
	emptyInput        = cause{"empty-input", ""}
	mismatchedColumns = cause{"mismatched-columns", ""}
	strayQuote        = cause{"stray-quote", "quoting"}
	longRow           = cause{"long-row", ""}
	shortRow          = cause{"short-row", ""}
	emptyRow          = cause{"empty-row", ""}
	spilledText       = cause{"spilled-text", ""}
	repeatedHeader    = cause{"repeated-header", ""}
	ambiguousHeader   = cause{"ambiguous-header", "no-header"}
	chosenHeader      = cause{"chosen-header", "no-header"}
	strayBackslash    = cause{"stray-backslash", "quoting"}
	possibleTitle     = cause{"possible-title", ""}
	skippedTitle      = cause{"skipped-title", "no-header"}
	skippedFile       = cause{"skipped-file", "from"}
	chosenFormat      = cause{"chosen-format", "from"}
	chosenSheet       = cause{"chosen-sheet", "sheet"}
	chosenRecords     = cause{"chosen-records", "records"}
	ambiguousRecords  = cause{"ambiguous-records", "records"}
	noRecords         = cause{"no-records", "records"}
	linesNotArray     = cause{"json-lines", ""}
	renamedColumn     = cause{"renamed-column", ""}
	guardedFormula    = cause{"guarded-formula", "raw"}
)

// with names another setting as the remedy.
func (c cause) with(setting string) cause { return cause{c.code, setting} }

func (c cause) errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Problem: fmt.Sprintf(format, args...), Code: c.code, Setting: c.setting}
}

// limitError marks a problem that is found where its place is not known as one of a limit.
type limitError string

func (e limitError) Error() string { return string(e) }
