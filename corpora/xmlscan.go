package corpora

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// tagScanner walks the tags of a sheet or of the shared strings. These are
// nearly all of a workbook, and encoding/xml allocates several times a tag.
type tagScanner struct {
	w *window

	name       string // of the last tag, without its namespace
	attributes string
	before     string // the text ahead of it, still escaped
	cdata      string // what it holds, if it is a CDATA section
	opens      bool
	closes     bool

	formula string // of the last content, still escaped
	scratch []byte
	store   batch
}

func newTagScanner(name string, src io.Reader) tagScanner {
	return tagScanner{w: &window{name: name, src: src, chunk: chunkBytes}}
}

// nextTag moves to the next tag, or returns io.EOF.
func (s *tagScanner) nextTag() error {
	for !s.scanTag() {
		if s.w.eof && isBlank(s.w.text) {
			return io.EOF
		} else if s.w.eof {
			return io.ErrUnexpectedEOF
		}
		if err := s.w.more(); err != nil {
			if fault := new(Error); errors.As(err, &fault) {
				return errors.New(fault.Problem)
			}
			return err
		}
	}
	return nil
}

func (s *tagScanner) scanTag() bool {
	start := indexOrLen(s.w.text, '<')
	tag := s.w.text[start:]
	s.before, s.name, s.cdata, s.opens, s.closes = s.w.text[:start], "", "", false, false
	if strings.HasPrefix(tag, "<!") {
		return s.scanSection(tag)
	}
	nameStart, nameEnd, end := 1, 0, 1
	for ; end < len(tag) && tag[end] != '>'; end++ {
		switch c := tag[end]; {
		case c > '>':
		case c == '"' || c == '\'':
			end += 1 + indexOrLen(tag[end+1:], c)
		case nameEnd > 0:
		case c == ':' || c == '/' && end == 1:
			nameStart = end + 1
		case c <= ' ' || c == '/':
			nameEnd = end
		}
	}
	if end >= len(tag) {
		return false
	}
	if nameEnd == 0 {
		nameEnd = end
	}
	s.name, s.attributes = tag[nameStart:nameEnd], tag[nameEnd:end]
	s.opens, s.closes, s.w.text = tag[1] != '/', tag[1] == '/' || tag[end-1] == '/', tag[end+1:]
	return true
}

// scanSection reads a CDATA section or a comment.
func (s *tagScanner) scanSection(tag string) (whole bool) {
	var rest string
	if inner, ok := strings.CutPrefix(tag, "<![CDATA["); ok {
		s.cdata, rest, whole = strings.Cut(inner, "]]>")
	} else {
		_, rest, whole = strings.Cut(tag, "-->")
	}
	if whole {
		s.w.text = rest
	}
	return whole
}

// rst returns the last tag's attributes r, s and t: its reference, style and type.
func (s *tagScanner) rst() (values [3]string) {
	for rest := s.attributes; ; {
		name, after, _ := strings.Cut(rest, "=")
		if after = trimIndent(after); after == "" {
			return values
		}
		end := 1 + indexOrLen(after[1:], after[0])
		if name = strings.TrimSpace(name); len(name) == 1 && 'r' <= name[0] && name[0] <= 't' {
			values[name[0]-'r'] = after[1:end]
		}
		rest = after[min(end+1, len(after)):]
	}
}

// content joins the <t> and <v> elements inside the last tag, without phonetic guides.
func (s *tagScanner) content() (string, error) {
	s.scratch, s.formula = s.scratch[:0], ""
	for element, inText, inGuide := s.name, false, false; !s.closes || s.name != element; {
		if err := s.nextTag(); errors.Is(err, io.EOF) {
			return "", io.ErrUnexpectedEOF
		} else if err != nil {
			return "", err
		}
		if inText && !inGuide {
			s.scratch = append(appendUnescapedXML(s.scratch, s.before), s.cdata...)
		}
		if len(s.scratch) > MaxRecordBytes {
			return "", errors.New("a cell is over the limit of " + strconv.Itoa(MaxRecordBytes>>20) + " MiB")
		}
		if s.name == "f" && !s.opens {
			s.formula = s.before
		}
		if s.name == "rPh" {
			inGuide = !s.closes
		} else if s.name != "" {
			inText = (s.name == "t" || s.name == "v") && !s.closes
		}
	}
	return unescapeXLSX(s.store.keep(s.scratch)), nil
}

// appendUnescapedXML also turns line ends into LF, as XML requires.
func appendUnescapedXML(dst []byte, text string) []byte {
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	for {
		plain, rest, found := strings.Cut(text, "&")
		if dst = append(dst, plain...); !found {
			return dst
		}
		name, _, ended := strings.Cut(rest[:min(len(rest), len("#x0010FFFF;"))], ";")
		if r, ok := xmlEntity(name); ok && ended {
			dst, text = utf8.AppendRune(dst, r), rest[len(name)+1:]
		} else {
			dst, text = append(dst, '&'), rest
		}
	}
}

func xmlEntity(name string) (rune, bool) {
	for i, known := range [...]string{"amp", "lt", "gt", "quot", "apos"} {
		if name == known {
			return rune(`&<>"'`[i]), true
		}
	}
	digits, numbered := strings.CutPrefix(name, "#")
	base := 10
	if strings.HasPrefix(digits, "x") {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	return rune(code), numbered && err == nil
}
