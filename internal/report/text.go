package report

import (
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Text writes a report as aligned text, without its notices. If w is a terminal
// the tables are fitted to its width. compose lists the types of v.
func Text(w io.Writer, v any) error {
	d, err := compose(v)
	if err != nil {
		return err
	}
	s := screenFor(w)
	s.document(d)
	_, err = io.WriteString(w, s.out.String())
	return err
}

const (
	fileWidth = 140 // where there is no terminal to fit
	gutter    = "  "
)

// screen collects the lines of a report.
type screen struct {
	out     strings.Builder
	width   int
	canBold bool
}

func screenFor(w io.Writer) *screen {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			kind := os.Getenv("TERM")
			return &screen{width: width, canBold: kind != "" && kind != "dumb" && os.Getenv("NO_COLOR") == ""}
		}
	}
	return &screen{width: fileWidth}
}

func (s *screen) line(text string) { s.out.WriteString(strings.TrimRight(text, " ") + "\n") }

func (s *screen) bold(text string) string {
	if !s.canBold || text == "" {
		return text
	}
	return "\x1b[1m" + text + "\x1b[22m"
}

func (s *screen) document(d *document) {
	s.paragraphs(d.Lead, d.Settings)
	if len(d.Figures) > 0 {
		s.line("")
		figures := newTable(column{Kind: names}, column{Kind: names}, column{Kind: prose})
		for _, f := range d.Figures {
			figures.row(text(f.Name), cell{Text: f.Value, Strong: true}, text(f.Detail))
		}
		s.table(figures)
	}
	if len(d.Notes) > 0 {
		s.line("")
		s.paragraphs(d.Notes...)
	}
	for _, section := range d.Sections {
		if !section.pageOnly && (section.Table != nil || section.Command != "") {
			s.section(section)
		}
	}
}

func (s *screen) section(section section) {
	s.line("")
	s.line(s.bold(cut(clean(section.Title), s.width)))
	s.paragraphs(section.Notes...)
	if section.Command != "" {
		s.line(gutter + clean(section.Command))
	}
	if section.Table != nil {
		s.table(section.Table)
	}
}

func (s *screen) paragraphs(texts ...string) {
	for _, text := range texts {
		for _, line := range wrap(clean(text), s.width) {
			s.line(line)
		}
	}
}

// wrap breaks lines between words.
func wrap(text string, width int) (lines []string) {
	if text == "" {
		return nil
	}
	used := 0
	for word := range strings.SplitSeq(text, " ") {
		cells := uniseg.StringWidth(word)
		if used += 1 + cells; len(lines) == 0 || used > width {
			lines, used = append(lines, word), cells
		} else {
			lines[len(lines)-1] += " " + word
		}
	}
	return lines
}
