package job

import (
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"example.com/kith/pipeline"
)

// The neighbours are drawn by reflection, so a new field fails this until it is written too.
func TestNeighboursAreWrittenAsEncodingJSONWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := append(rapid.SliceOfN(rapid.Make[pipeline.Neighbour](), 0, 3).Draw(t, "neighbours"), pipeline.Neighbour{Text: "a\xffb", Labels: []string{}})
		var texts jsonTexts
		reference, err := json.Marshal(all)
		if err != nil {
			t.Fatal(err)
		}
		var got, want any
		texts.neighbours(all)
		written := texts.kept.String()
		if json.Unmarshal([]byte(written), &got) != nil || json.Unmarshal(reference, &want) != nil || !reflect.DeepEqual(got, want) || !utf8.ValidString(written) {
			t.Fatalf("got %s\nwant %s", written, reference)
		}
	})
}
