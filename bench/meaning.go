package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"example.com/kith/pipeline"
)

func (b *bench) meaning() {
	english := b.embedder(englishModel)
	if english == nil {
		return
	}
	words, fused := b.newTrial(pipeline.KNN, nil), b.newTrial(pipeline.KNN, english)
	b.meaningScores(fused, b.newTrial(pipeline.SVM, english), b.newTrial(pipeline.Blend, english))
	b.fewLabels(words, fused, b.newTrial(pipeline.Blend, english))
	b.besideSetFit()
	b.offTopic(words, fused)
	b.otherLanguages()
}

func (b *bench) meaningScores(knn, svm, blend trial) {
	evaluations := map[string]*pipeline.Evaluation{}
	tested := func(t trial, name string) *pipeline.Evaluation {
		key := string(t.kind) + " on " + name
		if evaluations[key] == nil {
			log.Print(key)
			m, test := t.model(name)
			evaluations[key] = must(m.Evaluate(context.Background(), test))
		}
		return evaluations[key]
	}
	f1 := func(t trial) func(string) float64 {
		return func(name string) float64 { return tested(t, name).Macro.F1 }
	}
	lead := func(name string) float64 { return f1(knn)(name) - knn.logistic(name) }
	b.say("Test macro-F1 with `--encoder english`. The peer is scikit-learn's logistic regression on the same vectors, " +
		"with its cost and class weights chosen by cross-validation.")
	b.suiteTable(
		column{"kNN", points, f1(knn), meanAtLeast(0.835, points)},
		column{"`svm`", points, f1(svm), nil},
		column{"`blend`", points, f1(blend), meanAtLeast(0.85, points)},
		column{"Logistic regression", points, knn.logistic, nil},
		column{"kNN above it", points, lead, meanAtLeast(0.015, points)},
	)
	calibration := func(title string, t trial) column {
		figure := func(name string) float64 { return tested(t, name).CalibrationError }
		return column{title, scaled(1, "", decimals(4)), figure, meanAtMost(0.03, fraction)}
	}
	b.say("Calibration error on the test rows, in 10 bins.")
	b.suiteTable(calibration("kNN", knn), calibration("`svm`", svm), calibration("`blend`", blend))
}

func (t trial) logistic(name string) float64 {
	s := t.set(name)
	train, test := t.split(name)
	return t.field(t.meaningPeer("logistic", s.train, s.test, t.writeVectors(s.train, train), t.writeVectors(s.test, test)), "f1")
}

func (b *bench) writeVectors(source string, rows []pipeline.Example) string {
	var data []byte
	for _, row := range rows {
		data = must(binary.Append(data, binary.LittleEndian, row.Vector))
	}
	file := b.madeFrom(source, ".vectors")
	b.ok(os.WriteFile(file, data, 0o600))
	return file
}

// meaningPeer runs meaning.py, once for the same arguments.
func (b *bench) meaningPeer(args ...string) run {
	key := fmt.Sprint(args)
	if _, done := b.runs[key]; !done {
		b.runs[key] = b.script(setFitPython, append([]string{"meaning.py"}, args...)...)
	}
	return b.runs[key]
}

// setFitPython adds SetFit in an environment over that of the encoder's peers, whose versions so stay as they are.
func setFitPython() (string, error) {
	base, err := encoderPython()
	if err != nil {
		return "", err
	}
	env := filepath.Dir(filepath.Dir(base)) + "-setfit"
	python := filepath.Join(env, "bin", "python")
	if installed, _ := filepath.Glob(filepath.Join(env, "lib", "*", "site-packages", "setfit")); installed != nil {
		return python, nil
	}
	if _, err := output(exec.Command(base, "-m", "venv", "--system-site-packages", env)); err != nil {
		return "", err
	}
	_, err = output(exec.Command(python, "-m", "pip", "install", "setfit", "transformers<5"))
	return python, err
}

// fewLabelScore is the mean test macro-F1 over draws of so many training rows a class.
func (t trial) fewLabelScore(name string, size int) float64 {
	train, test := t.split(name)
	var scores []float64
	for seed := range pick(t.bench, uint64(3), 1) {
		m, _ := t.fit(drawFew(train, size, seed))
		scores = append(scores, must(m.Evaluate(context.Background(), test)).Macro.F1)
	}
	return mean(scores)
}

func drawFew(rows []pipeline.Example, size int, seed uint64) []pipeline.Example {
	return firstOfEachClass(shuffled(rows, rand.New(rand.NewPCG(seed, uint64(size)))), size)
}

func (b *bench) fewLabels(words, knn, blend trial) {
	b.say("The few-label test: macro-F1 on the whole test files, the mean of three draws of training rows.")
	sets := pick(b, fewLabelSets, fewLabelSets[5:])
	t := b.table(slices.Concat([]string{"Rows a class", "Model"}, sets, []string{"**mean**", "Target"})...)
	titles := []string{"kNN, words alone", "kNN, `english`", "`blend`, `english`"}
	for _, size := range []int{8, 32} {
		for i, model := range []trial{words, knn, blend} {
			cells := []string{fmt.Sprint(size), titles[i]}
			var scores []float64
			for at, name := range sets {
				scores = append(scores, model.fewLabelScore(name, size))
				cells = append(cells, points(scores[at]))
			}
			cells = append(cells, points(mean(scores)))
			if size == 8 && i == 1 {
				banking := scores[slices.Index(sets, "banking77")]
				cells = append(cells, "mean "+atLeast(mean(scores), 0.63, points)+"; banking77 "+atLeast(banking, 0.8, points))
			}
			t.row(cells...)
		}
	}
	t.print()
}

func (b *bench) besideSetFit() {
	t := b.table("Set", "Model", "Test macro-F1", "Training")
	version := "missing"
	for _, name := range pick(b, []string{"cr", "emotion"}, []string{"cr"}) {
		s := b.set(name)
		var rows []example
		for _, e := range drawFew(b.examples(s.train), 8, 0) {
			rows = append(rows, example{e.Label, e.Text})
		}
		few := b.write(name+"-few.tsv", rows)
		for _, encoder := range []string{englishModel, smallestModel} {
			m := b.train(asPeers, few, "--encoder "+encoder)
			score := b.field(b.kith(once, "evaluate", "--json", m.path, s.test), "macro.f1")
			t.row(name, "kNN, "+path.Base(encoder), points(score), seconds(m.training.seconds))
		}
		peer := b.meaningPeer("setfit", few, s.test, smallestModel)
		t.row(name, "SetFit, "+path.Base(smallestModel), points(b.field(peer, "f1")), seconds(b.field(peer, "seconds")))
		found, _ := lookUp[string](b, peer, "version")
		version = cmp.Or(found, version)
	}
	b.say("One draw of 8 rows a class. SetFit %s fine-tunes the encoder by its default recipe, of one epoch over the pairs of rows. "+
		"Its time leaves out loading the model.", version)
	t.print()
}

func (b *bench) offTopic(words, fused trial) {
	b.say("Off-topic rows caught by kNN: those whose confidence is below that of 95%% of the right answers.")
	t := b.table("Off-topic rows", "Words alone", "`english`", "Target")
	add := func(title string, measure func(trial) float64) {
		without, with := measure(words), measure(fused)
		t.row(title, percent(without), percent(with), againstTarget(with, with > without, "above words alone"))
	}
	add("Half of the classes left out", trial.classesLeftOut)
	add("Other sets' texts", trial.otherSets)
	t.print()
}

func (b *bench) otherLanguages() {
	b.say("Macro-F1 of `evaluate --folds 5`, which tunes inside each fold.")
	t := b.table("File", "Default", "`multilingual`", "Gain", "Target")
	add := func(title string, rows []example, target float64) {
		file := b.write(title+".tsv", rows)
		without, with := b.crossValidate(5, "macro.f1", "", file), b.crossValidate(5, "macro.f1", "--encoder multilingual", file)
		cells := []string{title, points(without), points(with), points(with - without)}
		if target > 0 {
			cells = append(cells, atLeast(with-without, target, points))
		}
		t.row(cells...)
	}
	add("Thai", b.thai(), 0.05)
	add("Arabic", b.arabic(), 0)
	t.print()
}

func (b *bench) meaningSpeed() {
	english := b.embedder(englishModel)
	if english == nil {
		return
	}
	const flags = "--encoder english"
	mr, tweets := b.set("mr"), b.set("sent140")
	small, large := b.train(asPeers, mr.train, flags), b.train(once, tweets.train, flags)
	b.say("With `%s`. Encoding alone is that of the same texts, by an encoder that is already loaded.", flags)
	t := b.table("Job", "kith", "Memory", "Encoding alone", "Times as long", "Target")
	add := func(job string, r run, file string) {
		alone := english.seconds(b, b.read(file))
		t.row(job, seconds(r.seconds), memory(r.peak), seconds(alone), times(r.seconds/alone), atMost(r.seconds/alone, 1.3, times))
	}
	add("`train` on mr", small.training, mr.train)
	add(fmt.Sprintf("`classify` %s rows against sent140's", count(float64(len(b.read(tweets.test))))), b.classify(asPeers, large, tweets.test), tweets.test)
	t.print()

	t = b.table("Model", "File", "`--say`, from process start", "Memory", "Target")
	say := func(title string, m model) {
		r := b.command(briefly, b.path("kith"), "classify", m.path, "--say", "the new iphone is not good at all")
		t.row(title, memory(b.sizeOf(m.path)), seconds(r.seconds), memory(r.peak), atMost(r.seconds, 0.2, seconds))
	}
	say("mr, `english`", small)
	say("sent140, `english`", large)
	say("Thai, `multilingual`", b.train(once, b.write("Thai.tsv", b.thai()), "--encoder multilingual"))
	t.print()

	t = b.table("Rows labelled by the model of mr", "Time", "Memory")
	for _, copies := range []int{1, 10} {
		rows := slices.Repeat(b.read(mr.train), copies)
		r := b.classify(once, small, b.write(fmt.Sprintf("mr-%d-times.tsv", copies), rows))
		t.row(count(float64(len(rows))), seconds(r.seconds), memory(r.peak))
	}
	t.print()
}

func (b *bench) sizeOf(file string) float64 {
	info, err := os.Stat(file)
	if !b.ok(err) {
		return failed
	}
	return float64(info.Size())
}
