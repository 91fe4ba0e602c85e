package corpora

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestJSON(t *testing.T) {
	const want = "id¦text / 1¦a / 2¦b"
	checkReadings(t, ReadOptions{}, map[string]reading{
		"lines":         {"a.json", "{\"id\":1,\"text\":\"a\"}\r\n\r\n{\"text\":\"b\",\"id\":2}", want, ""},
		"array":         {"a", "[\n  {\n    \"id\": 1,\n    \"text\": \"a\"\n  },\n  {\"id\": 2, \"text\": \"b\"},\n]\n", want, ""},
		"comment":       {"a.jsonl", "// export\n{\"id\":1,\"text\":\"a\"}\n{\"id\":2,\"text\":\"b\"}\n", want, ""},
		"wrapped":       {"a.json", `{"n":2,"data":[{"id":1,"text":"a"},{"id":2,"text":"b"}],"next":null}`, want, `under "data"`},
		"one record":    {"a.json", `{"text":"a","tags":[{"name":"a rather long one"}]}`, `text¦tags / a¦[{"name":"a rather long one"}]`, ""},
		"strings":       {"a", `["a","b"]`, "text / a / b", ""},
		"nested":        {"a.jsonl", `{"u":{"name":"\u00e9\ud83d\ude00\n","tags":[1, "x"]},"n":NaN,"id":12345678901234567890}`, "u.name¦u.tags¦n¦id / é😀\n¦[1, \"x\"]¦¦12345678901234567890", ""},
		"dotted":        {"a.jsonl", `{"a.b":1,"a":{"b":2}}`, "a.b¦a.b_2 / 1¦2", ""},
		"cut":           {"a.jsonl", "{\"a\":1}\n{\"a\":\"x", "!line 2: the file ends in the middle", ""},
		"open":          {"a.json", `[{"a":1}`, "!ends in the middle", ""},
		"bad":           {"a.jsonl", "{\"a\":1}\r\n{'a':2}\n", "!line 2: not valid JSON: expected a key in double quotes", ""},
		"too deep":      {"a.jsonl", `{"a":` + strings.Repeat("[", 1000), "!deeper than the limit of 64", ""},
		"pandas":        {"a.json", `{"text":{"0":"a","1":"b"},"id":{"0":1,"1":2}}`, `!orient="records"`, ""},
		"only brackets": {"a.txt", "[solved] it works\n", "file¦line¦text / a.txt¦1¦[solved] it works", ""},
	})
}

// FuzzJSONScanner holds the scanner against encoding/json.
func FuzzJSONScanner(f *testing.F) {
	for _, seed := range []string{`{"a":[1.5e+3,-0,true,null,{}]}`, `"\ud83d\ude00\ud83d\"\/ long enough for words"`, `[01]`, `[1,]`, "\"\t\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "NaN") || strings.Contains(text, "Infinity") || len(text) > 2*MaxJSONDepth {
			t.Skip()
		}
		s := jsonScanner{text: text + " "}
		inner, kind, _, err := s.value(0)
		s.peek()
		valid := err == nil && s.at == len(s.text)
		if valid != json.Valid([]byte(text)) {
			t.Fatalf("valid is %v (%v)", valid, err)
		}
		var want string
		if valid && kind == Text && (json.Unmarshal([]byte(text), &want) != nil || string(s.unescape(inner)) != want) {
			t.Fatalf("got %q, want %q", s.unescape(inner), want)
		}
	})
}

func checkJSONLines(t *testing.T, input, output string, records int) {
	t.Helper()
	if lines := strings.Count(output, "\n"); lines != records {
		t.Fatalf("%d lines for %d records", lines, records)
	}
	for line := range strings.Lines(output) {
		if !json.Valid([]byte(line)) && !strings.Contains(input, "NaN") && !strings.Contains(input, "Infinity") {
			t.Fatalf("not JSON: %s", line)
		}
	}
}
