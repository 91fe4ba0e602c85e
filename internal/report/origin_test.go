package report

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/kith/pipeline"
)

func TestEveryPageGivesItsOriginWithoutPaths(t *testing.T) {
	private := func(name string) string { return filepath.Join(string(filepath.Separator), "private", name) }
	o := Origin{
		Date: time.Date(2024, 3, 9, 12, 0, 0, 0, time.UTC),
		Data: []string{private("new.csv"), private("mail") + "/", "-"}, Test: []string{private("test.csv")},
		Model: private("m.kith"), OldModel: private("old.kith"), Where: []string{"", "stars>=4", "shop=North"},
		Notices: []string{"reading " + private("new.csv") + " as in training", "skipped " + private("mail/a.png"), "labels were merged"},
	}
	for name, v := range fixtures(asGiven) {
		page := pageFrom(t, v, o)
		wantAll(t, wordsOf(t, page), "date 9 March 2024 data new.csv, mail, standard input only rows where stars>=4 and shop=North",
			"test data test.csv model m.kith old model old.kith", "reading new.csv as in training", "skipped "+filepath.Join("mail", "a.png"))
		if strings.Contains(page, "private") || strings.Count(page, "labels were merged") != 1 {
			t.Errorf("%s: a path is shown, or a notice twice", name)
		}
	}
}

func TestAnOriginStaysText(t *testing.T) {
	names := []string{hostile("a")}
	checkPage(t, pageFrom(t, fixtures(asGiven)["comparison"], Origin{Data: names, Model: names[0], Where: names, Notices: names, Command: names[0]}))
}

func TestSettingsNameAnEncoderWithoutItsPath(t *testing.T) {
	for encoder, want := range map[string]string{
		"none": "knn", "english": "knn, encoder english", "owner/name": "knn, encoder owner/name",
		"/private/mini": "knn, encoder mini", "../private/mini/": "knn, encoder mini",
	} {
		if got := describe(pipeline.Settings{Model: pipeline.KNN, Encoder: encoder}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASentenceComesBeforeTheSettings(t *testing.T) {
	const sentence = "The model labels a row by a vote of the 8 labelled rows most like it. Settings: knn, k=8, uniform"
	results := fixtures(asGiven)
	for _, name := range []string{"training", "tuning", "evaluation", "info", "receipt"} {
		wantAll(t, asText(t, results[name]), sentence)
		wantAll(t, wordsOf(t, asPage(t, results[name])), sentence)
	}
	wantAll(t, asText(t, pipeline.Info{Settings: pipeline.Settings{Model: pipeline.Bayes}}), "by Naive Bayes. Settings: nb")
}
