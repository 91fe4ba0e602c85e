package reduce

import (
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	got, err := Parse("ENN:k=5, multiedit:subsets=4,passes=3, rsp3:split=overlap,centroids:terms=9", " 12.5 %")
	want := []Step{
		{Method: ENN, K: 5},
		{Method: Multiedit, Subsets: 4, Passes: 3},
		{Method: RSP3},
		{Method: Centroids, Terms: 9, Keep: Size{Share: 0.125}},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
	if rows := (Size{Share: 0.29}).Of(100); rows != 29 {
		t.Errorf("29%% of 100 is %d", rows)
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "unknown reduction method"},
		{"enm:k=3", "", `method "enm": choose from enn`},
		{"enn:k=0", "", "k must be a whole number from 1"},
		{"enn:k=-1", "", "k must be a whole number from 1"},
		{"enn:depth=2", "", "its parameters: k"},
		{"multiedit:subsets=2", "", "from 3"},
		{"rsp3:split=middle", "", "split=overlap"},
		{"cnn,enn", "", "put enn before cnn"},
		{"enn,cnn", "10%", "finds its own size"},
		{"cja:subsets=5", "10%", "not both"},
		{"cja", "0.1", "such as 10%"},
		{"cja", "101%", "such as 10%"},
		{"cja", "NaN%", "such as 10%"},
		{"cja", "0", "such as 10%"},
	} {
		if _, err := Parse(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("Parse(%q, %q) = %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("allknn:k=5,rsp3:split=overlap,cja", "10%")
	f.Add("multiedit:subsets=4,passes=3", "")
	f.Fuzz(func(t *testing.T, chain, keep string) {
		steps, err := Parse(chain, keep)
		if err != nil {
			return
		}
		if again, err := Parse(Name(steps), keep); err != nil || !slices.Equal(again, steps) {
			t.Errorf("%q was written as %q: %v", chain, Name(steps), err)
		}
	})
}
