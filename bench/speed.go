package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

const (
	sameWork = "--recipe sklearn --k 32 --no-tune" // as the peers do
	plainSVM = "--model svm --recipe pairs --no-tune"
)

var largeSets = []string{"sent140", "congress", "reddit"}

// mainJob trains on a set and classifies its test rows, doing the same work as the peers.
func (b *bench) mainJob(name string) (model, run) {
	m := b.train(asPeers, b.set(name).train, sameWork)
	return m, b.classify(asPeers, m, b.set(name).test)
}

func (b *bench) speed() {
	b.againstPeers()
	b.capacity()
	b.predictRates()
}

func (b *bench) againstPeers() {
	b.say("With `%s`, so that both sides do the same work.", sameWork)
	t := b.raceTable()
	var trainLeads, classifyLeads []float64
	for _, name := range largeSets {
		m, classifying := b.mainJob(name)
		jobs := []string{"fit", "classify"}
		if name == "sent140" {
			jobs = append(jobs, "classify-sklearn")
		}
		peer := b.peer(name, jobs...)
		trainLeads = append(trainLeads, t.race("train, "+name, m.training, "`fit`", peer["fit"], 0))
		classifyLeads = append(classifyLeads, t.race("classify, "+name, classifying, "`classify`", peer["classify"], 3))
		if name == "sent140" {
			t.race("classify, "+name, classifying, "`classify-sklearn`", peer["classify-sklearn"], 40)
			indexing, searching := b.bleve(b.set(name))
			t.race("train, "+name, m.training, "bleve's index, on disk", indexing, 0)
			t.race("classify, "+name, classifying, fmt.Sprintf("bleve's search, scaled up from %d queries", bleveQueries), searching, 0)
		}
	}
	train, classify := geometricMean(trainLeads), geometricMean(classifyLeads)
	t.row("**train, geometric mean**", "", "", "`fit`", "", times(train), atLeast(train, 4, times))
	t.row("**classify, geometric mean**", "", "", "`classify`", "", times(classify),
		atLeast(classify, 5, times)+"; "+atLeast(classify, 8, times))
	t.print()
}

func (b *bench) capacity() {
	t := b.table("Set", "Training rows", "Model bytes a row", "Training memory, bytes a row", "Rows classified a second a core")
	for _, name := range largeSets {
		m, classifying := b.mainJob(name)
		rows, size := b.field(m.training, "rows"), b.sizeOf(m.path)
		rate := float64(len(b.read(b.set(name).test))) / classifying.seconds
		t.row(name, count(rows), count(size/rows), count(m.training.peak/rows), count(rate/float64(cores)))
	}
	t.print()

	reddit, _ := b.mainJob("reddit")
	say := b.kith(asPeers, "classify", "", reddit.path, "--say", "What is the best way to learn the guitar?")
	t = b.table("Figure", "kith", "Target")
	t.row("`--say` on the reddit model, from process start", seconds(say.seconds), atMost(say.seconds, 0.150, seconds))
	t.row("Memory to train on reddit", memory(reddit.training.peak), atMost(reddit.training.peak, 1.5*(1<<30), memory))
	t.print()
}

func (b *bench) predictRates() {
	s := b.set("sent140")
	test := slices.Repeat(b.read(s.test), pick(b, 10, 1))
	b.say("Predicting %s rows (sent140's test rows, repeated), whole process. fastText, trained with word pairs, "+
		"predicts on one core and is given its text already split into words.", count(float64(len(test))))
	t := b.table("Model", "Rows a second", "Rows a CPU second", "Time for one row", "Memory")
	add := func(name string, predict func(file string, rows []example) run) {
		all, one := predict("repeated", test), predict("one", sample(test, 1))
		rows := float64(len(test))
		t.row(name, count(rows/all.seconds), count(rows/all.cpuSeconds), seconds(one.seconds), memory(all.peak))
	}
	for _, flags := range []string{"", sameWork, plainSVM} {
		m := b.train(asPeers, s.train, flags)
		add(strings.Replace("kith `"+flags+"`", "``", "by default", 1), func(file string, rows []example) run { return b.classify(asPeers, m, b.write(file+".tsv", rows)) })
	}
	prefix := b.path("fasttext")
	b.command(once, "fasttext", "supervised", "-input", b.writeLines("train.ft", "", b.read(s.train), fastTextLine), "-output", prefix,
		"-wordNgrams", "2", "-bucket", pick(b, "2000000", "1000"), "-thread", fmt.Sprint(cores), "-verbose", "0")
	add("`fasttext predict`", func(file string, rows []example) run {
		return b.command(asPeers, "fasttext", "predict", prefix+".bin", b.writeLines(file+".ft", "", rows, fastTextLine))
	})
	os.Remove(prefix + ".bin") // 800 MB, which the kernel would write out during later timings
	t.print()
}

var punctuation = regexp.MustCompile(`[^\pL\pN_\s]`)

// fastTextLine prepares a text as the peers' own fastText job does.
func fastTextLine(e example) string {
	return "__label__" + e.label + " " + punctuation.ReplaceAllString(strings.ToLower(e.text), " $0 ")
}

func (b *bench) tuning() {
	const allKs = "--recipe sklearn --vote uniform --max-k 20 --search exhaustive"
	mr := b.set("mr").train
	grid := b.peer("mr", "tune")["tune"]
	search := b.kith(asPeers, "tune", allKs+" --json", mr)
	t := b.raceTable()
	t.race(fmt.Sprintf("`tune %s`, mr (%s values of k)", allKs, count(b.length(search, "trials"))), search, "`tune`", grid, 100)
	t.race("default `train`, mr", b.train(asPeers, mr, "").training, "`tune`", grid, 15)
	t.race("`train "+plainSVM+"`, sent140", b.train(asPeers, b.set("sent140").train, plainSVM).training,
		"`svm`", b.peer("sent140", "svm")["svm"], 4)
	t.print()

	reddit := b.set("reddit")
	untuned := b.train(briefly, reddit.train, "--no-tune")
	classifying := b.classify(briefly, untuned, reddit.test)
	tuned := b.train(briefly, reddit.train, "").training
	t = b.table("Job on reddit", "Time", "Target", "Memory", "Target")
	t.row("`train --no-tune`", seconds(untuned.training.seconds), "", memory(untuned.training.peak))
	t.row("`classify` with that model", seconds(classifying.seconds), "", memory(classifying.peak))
	t.row("default `train`, against 4 × the first + the second", seconds(tuned.seconds),
		atMost(tuned.seconds, 4*untuned.training.seconds+classifying.seconds, seconds),
		memory(tuned.peak), atMost(tuned.peak, 3<<30, memory))
	t.print()
}
