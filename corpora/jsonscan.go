package corpora

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// jsonScanner reads JSON values as substrings of its text, so a record costs no
// allocation. Beyond RFC 8259 it takes the NaN and Infinity that Python writes.
// Its methods return errShort where the text ends too soon.
type jsonScanner struct {
	text    string
	at      int
	scratch []byte
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *jsonScanner) expected(what string) error {
	if s.at >= len(s.text) {
		return errShort
	}
	found := s.text[s.at:min(s.at+20, len(s.text))]
	return fmt.Errorf("not valid JSON: expected %s at %q", what, strings.ToValidUTF8(found[:strings.IndexAny(found+"\n", "\r\n")], ""))
}

// member moves to the next member of an object or array, and reports whether there is one.
func (s *jsonScanner) member(first bool, closer byte) (bool, error) {
	switch c := s.peek(); {
	case c == closer:
		s.at++
		return false, nil
	case first:
		return true, nil
	case c == ',':
		s.at++
		return true, nil
	}
	return false, s.expected("a comma or " + string(closer))
}

// key reads a member's name, still escaped, and its colon.
func (s *jsonScanner) key() (string, error) {
	if s.peek() != '"' {
		return "", s.expected("a key in double quotes")
	}
	key, _, err := s.quoted()
	if err != nil {
		return "", err
	}
	if s.peek() != ':' {
		return "", s.expected("a colon")
	}
	s.at++
	return key, nil
}

// skipKey passes a member's name and its colon, if the name is the one given, still escaped.
func (s *jsonScanner) skipKey(key string) bool {
	if s.peek() != '"' {
		return false
	}
	rest, found := strings.CutPrefix(s.text[s.at+1:], key)
	if !found || !strings.HasPrefix(rest, `":`) {
		return false
	}
	s.at += len(key) + len(`"":`)
	return true
}

// quoted reads a string and returns what is between its quotes.
func (s *jsonScanner) quoted() (inner string, escaped bool, err error) {
	text, start := s.text, s.at+1
	for at := start; ; {
		at += plainJSONBytes(text[at:])
		s.at = at
		switch {
		case at == len(text):
			return "", false, errShort
		case text[at] == '"':
			s.at++
			return text[start:at], escaped, nil
		case text[at] != '\\':
			return "", false, s.expected("a closing quote or an escape")
		case at+1 == len(text) || text[at+1] == 'u' && at+6 > len(text) && !strings.ContainsAny(text[at:], "\"\n"):
			return "", false, errShort
		case text[at+1] == 'u' && hexRune(text[at:]) >= 0:
			at += 6
		case strings.IndexByte(`"\/bfnrt`, text[at+1]) >= 0:
			at += 2
		default:
			return "", false, s.expected("a valid escape")
		}
		escaped = true
	}
}

// plainJSONBytes counts the bytes before a quote, backslash or control
// character. It tests eight at a time: a byte borrows when it is below its bound.
func plainJSONBytes(s string) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; n+8 <= len(s); n += 8 {
		p := s[n : n+8]
		w := uint64(p[0]) | uint64(p[1])<<8 | uint64(p[2])<<16 | uint64(p[3])<<24 |
			uint64(p[4])<<32 | uint64(p[5])<<40 | uint64(p[6])<<48 | uint64(p[7])<<56
		if ((w-ones*' ')|(w^ones*'"'-ones)|(w^ones*'\\'-ones))&^w&tops != 0 {
			break
		}
	}
	for n < len(s) && s[n] >= ' ' && s[n] != '"' && s[n] != '\\' {
		n++
	}
	return n
}

// hexRune decodes the \uXXXX that s starts with, or returns -1.
func hexRune(s string) rune {
	if len(s) < 6 || s[:2] != `\u` {
		return -1
	}
	code, err := strconv.ParseUint(s[2:6], 16, 16)
	if err != nil {
		return -1
	}
	return rune(code)
}

// unescape decodes a string that quoted accepted. The result is valid until the next call.
func (s *jsonScanner) unescape(inner string) []byte {
	out := s.scratch[:0]
	for {
		at := indexOrLen(inner, '\\')
		out = append(out, inner[:at]...)
		inner = inner[at:]
		if inner == "" {
			s.scratch = out
			return out
		}
		if inner[1] != 'u' {
			out = append(out, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, inner[1])])
			inner = inner[2:]
			continue
		}
		r := hexRune(inner)
		inner = inner[6:]
		if utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(r, hexRune(inner))
			if r != utf8.RuneError {
				inner = inner[6:]
			}
		}
		out = utf8.AppendRune(out, r)
	}
}

// value reads any value and returns it as the file has it, a string without its quotes.
func (s *jsonScanner) value(depth int) (text string, kind Type, escaped bool, err error) {
	c := s.peek()
	start := s.at
	switch c {
	case '"':
		text, escaped, err = s.quoted()
		return text, Text, escaped, err
	case '{', '[':
		err = s.container(depth)
		return s.text[start:s.at], JSON, false, err
	}
	end := start
	for end < len(s.text) && isWordByte(s.text[end]) {
		end++
	}
	text = s.text[start:end]
	switch {
	case end == len(s.text):
		return "", Null, false, errShort
	case isJSONNumber(text), text == "Infinity", text == "-Infinity":
		kind = Number
	case text == "true", text == "false":
		kind = Bool
	case text == "null", text == "NaN":
		text = ""
	default:
		return "", Null, false, s.expected("a value")
	}
	s.at = end
	return text, kind, false, nil
}

func isWordByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '.' || c == '-' || c == '+'
}

func (s *jsonScanner) enter(depth int) error {
	if depth >= MaxJSONDepth {
		return limitError(fmt.Sprintf("JSON is nested deeper than the limit of %d", MaxJSONDepth))
	}
	s.at++
	return nil
}

func (s *jsonScanner) container(depth int) error {
	closer := closerOf(s.text[s.at])
	if err := s.enter(depth); err != nil {
		return err
	}
	for first := true; ; first = false {
		more, err := s.member(first, closer)
		if more && closer == '}' {
			_, err = s.key()
		}
		if more && err == nil {
			_, _, _, err = s.value(depth + 1)
		}
		if !more || err != nil {
			return err
		}
	}
}

// closerOf gives ] for [ and } for {.
func closerOf(opener byte) byte { return opener + 2 }

// eachMember goes through an object or array that is known to be valid. It
// yields positions and keys, and passes the values that the caller does not.
func (s *jsonScanner) eachMember() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		closer := closerOf(s.peek())
		s.at++
		for i := 0; ; i++ {
			if more, _ := s.member(i == 0, closer); !more {
				return
			}
			var key string
			if closer == '}' {
				key, _ = s.key()
			}
			if strings.Contains(key, `\`) {
				key = string(s.unescape(key))
			}
			s.peek()
			start := s.at
			if !yield(i, key) {
				return
			}
			if s.at == start {
				_, _, _, _ = s.value(0)
			}
		}
	}
}

func isJSONNumber(s string) bool {
	digits := func() bool {
		n := 0
		for n < len(s) && '0' <= s[n] && s[n] <= '9' {
			n++
		}
		s = s[n:]
		return n > 0
	}
	s, found := strings.CutPrefix(strings.TrimPrefix(s, "-"), "0")
	if !found && !digits() {
		return false
	}
	s, found = strings.CutPrefix(s, ".")
	if found && !digits() {
		return false
	}
	if s == "" || s[0]|0x20 != 'e' {
		return s == ""
	}
	s = s[1:]
	if s != "" && (s[0] == '+' || s[0] == '-') {
		s = s[1:]
	}
	return digits() && s == ""
}
