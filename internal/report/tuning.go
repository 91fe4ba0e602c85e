package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/kith/pipeline"
)

func tuningReport(t *pipeline.Tuning) *document {
	d := &document{Title: "Tuning", Notices: t.Notices, Lead: "Tuned on " + counted(t.Rows, "row") + "."}
	d.introduce(t.Best.Settings)
	d.tunedScore(t)
	d.add(curveSection(t), candidatesSection(t))
	return d
}

// finePercent tells apart scores that differ by a row or two.
func finePercent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func (d *document) tunedScore(t *pipeline.Tuning) {
	d.figure(scoreName(t.ScoredBy), percent(t.Best.Score), fmt.Sprintf("95%% interval %s, on %s in %s", interval(t.Interval), counted(t.HeldOut, "held-out row"), counted(t.Folds, "fold")))
	if hasCurve(t) {
		d.figure("k", count(t.Best.K), fmt.Sprintf("%s tried, %s skipped", counted(len(t.Trials), "value"), count(t.SkippedKs)))
	}
	d.noteIf(t.Sampled, "The held-out rows are a sample of the %s.", count(t.Rows))
	d.noteIf(hasCurve(t) || len(t.Candidates) > 1, "This score chose the settings, so it runs a little high; kith evaluate gives a fair one.")
}

func hasCurve(t *pipeline.Tuning) bool {
	return slices.ContainsFunc(t.Trials, func(trial pipeline.Trial) bool { return trial.K != t.Trials[0].K })
}

func byScore(a, b pipeline.Trial) int { return cmp.Compare(a.Score, b.Score) }

func curveSection(t *pipeline.Tuning) section {
	if !hasCurve(t) {
		return section{}
	}
	first, last := t.Trials[0], t.Trials[len(t.Trials)-1]
	note := fmt.Sprintf("The %s search tried all %s of k.", t.Search, counted(len(t.Trials), "value"))
	if t.SkippedKs > 0 {
		note = fmt.Sprintf("The %s search went down from k = %d, stopped at k = %d and skipped %s.", t.Search, first.K, last.K, counted(t.SkippedKs, "smaller value"))
	}
	s := section{Title: "The curve over k", Notes: []string{note}, Plots: []*plot{curvePlot(t)}, Table: curveTable(t)}
	if t.Best.Model == pipeline.Blend {
		s.Notes = append(s.Notes, "These are the scores of the blend's neighbours alone.")
	}
	if scoresHigher(peak(t), chosenPoint(t)) {
		s.Notes = append(s.Notes, cheaperNote)
	}
	return s
}

// peak is the curve's highest point. For a blend it is that of the neighbours alone.
func peak(t *pipeline.Tuning) pipeline.Trial {
	return slices.MaxFunc(t.Trials, func(a, b pipeline.Trial) int { return cmp.Or(byScore(a, b), b.K-a.K) })
}

// chosenPoint is the curve's point at the k that the model uses.
func chosenPoint(t *pipeline.Tuning) pipeline.Trial {
	if at := slices.IndexFunc(t.Trials, func(trial pipeline.Trial) bool { return trial.K == t.Best.K }); at >= 0 {
		return t.Trials[at]
	}
	return peak(t)
}

const cheaperNote = "The higher score is within the noise, and the chosen setting is cheaper to run."

// scoresHigher is true only of a lead that shows.
func scoresHigher(a, b pipeline.Trial) bool {
	return a.Score > b.Score && finePercent(a.Score) != finePercent(b.Score)
}

func curveTable(t *pipeline.Tuning) *table {
	// Scores within a point of each other do not fill the track.
	const track, leastSpan = 30, 0.01
	curve := newTable(column{"k", numbers}, column{scoreName(t.ScoredBy), numbers}, column{Kind: prose})
	curve.TerminalOnly = true
	worst, best := slices.MinFunc(t.Trials, byScore), peak(t)
	chosen := chosenPoint(t)
	for i, trial := range t.Trials {
		drawn := strings.Repeat("·", int(track*(1-(best.Score-trial.Score)/max(best.Score-worst.Score, leastSpan)))) + "•"
		if trial.K == chosen.K {
			drawn += " chosen"
		} else if i == len(t.Trials)-1 && t.SkippedKs > 0 {
			drawn += " stopped"
		}
		curve.row(strong(trial.K == chosen.K, text(strconv.Itoa(trial.K)), text(finePercent(trial.Score)), text(drawn))...)
	}
	return curve
}

func curvePlot(t *pipeline.Tuning) *plot {
	chosen, stop := chosenPoint(t), t.Trials[len(t.Trials)-1].K
	least := slices.Min(append([]int{stop}, t.Ks...))
	p := &plot{
		Size: strip,
		X:    logAxis("k, the neighbours that vote", float64(least), float64(t.Trials[0].K), tickNumber),
		Y:    shareAxis(scoreName(t.ScoredBy), slices.MinFunc(t.Trials, byScore).Score, peak(t).Score),
	}
	if t.SkippedKs > 0 {
		p.box(point{p.X.low, p.Y.low}, point{float64(stop), p.Y.high}, "muted region", "skipped")
		p.Legend = []key{{"tried", plain, disc}, {counted(t.SkippedKs, "value") + " skipped", faint, square}}
	}
	var curve []point
	for _, trial := range t.Trials {
		at, m := point{float64(trial.K), trial.Score}, mark{Style: plain, Tip: fmt.Sprintf("k = %d: %s", trial.K, finePercent(trial.Score))}
		if trial.K == chosen.K {
			m.Style, m.Shape, m.Label = accent, diamond, fmt.Sprintf("chosen: k = %d", trial.K)
		}
		p.mark(at, m)
		curve = append(curve, at)
	}
	p.line(plain, curve...)
	return p
}

func candidatesSection(t *pipeline.Tuning) section {
	if len(t.Candidates)+len(t.Dismissed) < 2 {
		return section{}
	}
	tried := newTable(column{scoreName(t.ScoredBy), numbers}, column{Kind: names}, column{"settings", prose}).folded(rowsShown)
	s := section{Title: "Settings tried", Table: tried}
	isChosen := func(trial pipeline.Trial) bool { return trial.String() == t.Best.String() }
	trials := slices.Clone(t.Candidates)
	if t.Best.Model == pipeline.Blend && !slices.ContainsFunc(trials, isChosen) {
		trials = append(trials, t.Best)
		s.Notes = []string{"The blend was asked for; the others are scores of its members alone."}
	}
	slices.SortStableFunc(trials, func(a, b pipeline.Trial) int { return byScore(b, a) })
	for _, trial := range trials {
		verdict := ""
		if isChosen(trial) {
			verdict = "chosen"
		}
		tried.row(strong(isChosen(trial), text(finePercent(trial.Score)), text(verdict), text(describe(trial.Settings)))...)
		if trial.Model == t.Best.Model && scoresHigher(trial, t.Best) {
			s.Notes = []string{cheaperNote}
		}
	}
	for _, settings := range t.Dismissed {
		tried.row(text("behind"), cell{}, text(describe(settings)+"; dropped after the first folds"))
	}
	return s
}
