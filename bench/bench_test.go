package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestFigures(t *testing.T) {
	for _, c := range [][2]string{
		{count(1234567), "1,234,567"}, {count(-123), "-123"}, {seconds(0.01234), "12.3 ms"}, {seconds(147.3), "147 s"},
		{memory(1.5 * (1 << 30)), "1,536 MiB"}, {times(geometricMean([]float64{2, 4, 8})), "4.00×"},
		{atLeast(5, 5, times), "≥ 5.00×: met"},
		{atLeast(4.999, 5, times), "≥ 5.00×: **missed**"},
		{atMost(0.151, 0.15, seconds), "≤ 150 ms: **missed**"},
		{atLeast(geometricMean([]float64{100, failed}), 5, times), "≥ 5.00×: not measured"},
		{atMost(slices.Max([]float64{0, failed}), 1, times), "≤ 1.00×: not measured"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestFailedRowLeavesTheOthers(t *testing.T) {
	var out strings.Builder
	b := newBench(t.TempDir(), &out)
	report := run{stdout: []byte(`{"macro": {"f1": 0.5}}`)}
	table := b.table("Figure", "Value", "Note")
	table.row("absent", points(b.field(report, "macro.recall")))
	table.row("present", points(b.field(report, "macro.f1")))
	table.print()
	want := "| Figure | Value | Note |\n| --- | --- | --- |\n| absent | failed |  |\n| present | 50.00 |  |\n\n" +
		"**Failed:** kith's report has no float64 at macro.recall\n\n"
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

func TestBestRepeatsOnlyShortJobs(t *testing.T) {
	for _, c := range []struct {
		limit budget
		times []float64
		runs  int
		want  float64
	}{
		{asPeers, []float64{3, 1, 2, 0.5}, 3, 1},
		{asPeers, []float64{6, 5, 1}, 2, 5},
		{asPeers, []float64{60, 1}, 1, 60},
		{once, []float64{0.2, 0.1}, 1, 0.2},
	} {
		runs := 0
		got := best(c.limit, func() run { runs++; return run{seconds: c.times[runs-1], peak: float64(runs)} })
		if got.seconds != c.want || runs != c.runs || got.peak != float64(runs) {
			t.Errorf("%+v: got %+v after %d runs", c, got, runs)
		}
	}
	outcomes := []run{{seconds: 1}, failedRun(errors.New("crashed"))}
	got := best(asPeers, func() (r run) { r, outcomes = outcomes[0], outcomes[1:]; return r })
	if got.err == nil || !math.IsNaN(got.seconds) {
		t.Errorf("a failed repeat gave %+v", got)
	}
}

func TestPeerThatStopsHalfWay(t *testing.T) {
	got := parsePeer("mr\tfit\t1.044\n", []string{"fit", "classify"})
	if got["fit"] != 1.044 || !math.IsNaN(got["classify"]) {
		t.Errorf("got %v", got)
	}
}

func TestFlipLabels(t *testing.T) {
	var rows []example
	for i := range 300 {
		rows = append(rows, example{label: fmt.Sprint(i % 3)})
	}
	noisy, flipped := flipLabels(rows, 100)
	if len(flipped) != 100 {
		t.Errorf("flipped %d rows", len(flipped))
	}
	for i := range rows {
		if changed := noisy[i] != rows[i]; changed != flipped[i+1] {
			t.Errorf("row %d: changed is %v", i+1, changed)
		}
	}
}

func TestPrecisionAtTop(t *testing.T) {
	b := newBench(t.TempDir(), io.Discard)
	flipped := map[int]bool{4: true, 7: true}
	for suspects, want := range map[string]float64{
		"{\"row\":7}\n{\"row\":4}\n{\"row\":1}\n": 1,
		"{\"row\":7}\n{\"row\":1}\n{\"row\":4}\n": 0.5,
		"{\"row\":7}\n": 0.5,
	} {
		if got := b.precisionAtTop(suspects, flipped); got != want {
			t.Errorf("%q: got %v, want %v", suspects, got, want)
		}
	}
}

func TestLoadCountsOnlyGoodAnswers(t *testing.T) {
	var received atomic.Int64
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		received.Add(1)
		if r.URL.Path == "/busy" {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	}))
	defer web.Close()
	s := &server{addr: web.Listener.Addr().String()}
	hundred := func(sent int) bool { return sent < 100 }
	answered, err := s.load(s.classifyRequests([]example{{text: "a"}, {text: "é"}}, 1), hundred)
	if answered != 100 || received.Load() != 100 || err != nil {
		t.Errorf("answered %d of %d: %v", answered, received.Load(), err)
	}
	if answered, err := s.load([]request{s.get("/busy")}, hundred); answered != 0 || err == nil {
		t.Errorf("refusals gave %d answers and %v", answered, err)
	}
}

func TestChoose(t *testing.T) {
	chosen, err := choose([]string{"serve", "speed"})
	if err != nil || len(chosen) != 2 || chosen[0].name != "speed" || chosen[1].name != "serve" {
		t.Errorf("got %v, %v", chosen, err)
	}
	if _, err := choose([]string{"speed", "-smoke"}); err == nil {
		t.Error("a flag after the sections would start the full benchmark")
	}
}

func TestFailedTrainingIsNoScore(t *testing.T) {
	if got := points(newBench(t.TempDir(), io.Discard).macroF1(nil, nil)); got != "failed" {
		t.Errorf("got %s, want failed", got)
	}
}
