package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/internal/dataset"
)

// flatMemory is the most that memory may grow and count as the same: the collector's timing alone moves it.
const flatMemory = 1.25

// growth times jobs on inputs of three sizes, the last two a factor of ten apart.
type growth struct {
	*bench
	t     *table
	files []string
	fixed string // rows that are in none of the files
}

func (b *bench) scale() {
	defer func(limit time.Duration) { b.limit = limit }(b.limit)
	b.limit /= 4 // so many jobs that none may hold up the rest

	sizes := pick(b, []int{100, 8000, 80_000}, []int{30, smokeRows / 10, smokeRows})
	data := b.set("sent140")
	g := growth{bench: b, fixed: b.write("fixed.tsv", sample(b.read(data.test), sizes[1]))}
	header, rows := []string{"Job"}, b.read(data.train)
	for _, n := range sizes {
		header = append(header, count(float64(n))+" rows")
		g.files = append(g.files, b.write(fmt.Sprintf("rows-%d.tsv", n), sample(rows, n)))
	}
	usual := header[2]
	for _, part := range []struct {
		about string
		fill  func()
	}{
		{"Commands that learn, on so many rows of sent140. Growth is the last time over the one before: 10× is linear, and " +
			"searching for every row among all the others tends to 100×. Where a job needs other rows, it has " + usual + ".", func() { g.learning() }},
		{"Labelling so many rows with a model of " + usual + ", untuned unless it is a blend.", func() { g.labelling() }},
	} {
		b.say("%s", part.about)
		g.t = b.table(append(header, "Growth", "Memory, "+usual, "Memory, "+header[3])...)
		part.fill()
		g.t.print()
	}
	g.streaming()
	b.oddInputs(sizes[2])
}

// add runs a job on each file. A job inside this process has no peak of its own.
func (g growth) add(name string, job func(file string) run) {
	cells := []string{name}
	var runs []run
	for _, file := range g.files {
		r := job(file)
		runs, cells = append(runs, r), append(cells, seconds(r.seconds))
	}
	cells = append(cells, times(runs[2].seconds/runs[1].seconds))
	if runs[2].peak != 0 {
		cells = append(cells, memory(runs[1].peak), memory(runs[2].peak))
	}
	g.t.row(cells...)
}

var variants = []string{
	"--no-tune", "--recipe sklearn --no-tune", "--recipe plain --no-tune", "--recipe pairs --no-tune", "--recipe chars --no-tune",
	"--tokenizer treebank --no-tune", "--model nb --no-tune", "--model svm --no-tune", "--model blend",
}

func code(words ...string) string { return "`" + strings.TrimSpace(strings.Join(words, " ")) + "`" }

func (g growth) untuned(file string) model { return g.train(briefly, file, "--no-tune") }

func (g growth) learning() {
	for _, flags := range slices.Concat([]string{"", "--model nb", "--model svm"}, variants) {
		g.add(code("train", flags), func(file string) run { return g.train(briefly, file, flags).training })
	}
	for _, job := range [][2]string{
		{"tune", ""}, {"evaluate", "--folds 10 --no-tune"}, {"audit", ""},
		{"reduce", "--method enn,cnn --no-tune"}, {"reduce", "--method centroids --no-tune"},
	} {
		g.add(code(job[:]...), func(file string) run { return g.kith(briefly, job[0], job[1], file) })
	}
	g.add("`compare --test`", func(file string) run { return g.kith(briefly, "compare", "", file, "--test", g.fixed) })
	g.add("`inspect`", func(file string) run { return g.kith(briefly, "inspect", "", g.untuned(file).path) })
	g.add("`update --add`", func(file string) run {
		changed := g.madeFrom(file, ".updated.kith")
		g.ok(replaceFile(changed, g.untuned(file).path))
		return g.kith(once, "update", "", changed, "--add", g.fixed)
	})
	g.add("`classify`, as the model grows", func(file string) run { return g.classify(briefly, g.untuned(file), g.fixed) })
	g.add("`classify --say`", func(file string) run { return g.kith(briefly, "classify", "--say thanks", g.untuned(file).path) })
}

func (g growth) labelling() {
	for _, flags := range variants {
		m := g.train(once, g.fixed, flags)
		name := "`classify`"
		if setting := strings.TrimSuffix(flags, "--no-tune"); setting != "" {
			name += ", " + code(setting)
		}
		g.add(name, func(file string) run { return g.classify(briefly, m, file) })
	}
	m := g.train(once, g.fixed, "--no-tune")
	for _, ext := range writable[1:5] {
		g.add("`classify`, "+ext+" in and out", func(file string) run {
			converted, _ := g.convert(once, file, ext)
			return g.classify(briefly, m, converted)
		})
	}
	g.add("`classify --explain`", func(file string) run {
		return g.kith(briefly, "classify", "--explain", m.path, file, "-o", g.path("out.tsv"))
	})
	g.add("`classify --summary`", func(file string) run { return g.kith(briefly, "classify", "--summary", m.path, file) })
	g.add("`evaluate`", func(file string) run { return g.kith(briefly, "evaluate", "", m.path, file) })
	g.library(m)
	g.http(m)
}

func (g growth) library(m model) {
	loaded, err := pipeline.Load(m.path)
	if !g.ok(err) {
		return
	}
	add := func(name string, job func([]pipeline.Input) error) {
		g.add("library, "+name, func(file string) run {
			inputs := dataset.Inputs(g.examples(file))
			return run{seconds: g.inProcess(briefly, func() error { return job(inputs) })}
		})
	}
	add("`ClassifyAll`", func(inputs []pipeline.Input) error {
		_, err := loaded.ClassifyAll(context.Background(), inputs)
		return err
	})
	add("`Classify` in a loop", func(inputs []pipeline.Input) error {
		for _, input := range inputs {
			if _, err := loaded.Classify(input); err != nil {
				return err
			}
		}
		return nil
	})
}

func (g growth) http(m model) {
	for _, batch := range []int{batchSize, 1} {
		g.add(fmt.Sprintf("HTTP, %d a request", batch), func(file string) run {
			s, err := g.startServer(m.path)
			if !g.ok(err) {
				return failedRun(err)
			}
			defer s.stop()
			requests := s.classifyRequests(g.read(file), batch)
			elapsed := g.inProcess(briefly, func() error {
				_, err := s.load(requests, func(sent int) bool { return sent < len(requests) })
				return err
			})
			return run{seconds: elapsed, peak: s.memory("VmHWM")}
		})
	}
}

func (g growth) streaming() {
	m, rows := g.train(once, g.fixed, "--no-tune"), g.read(g.files[2])
	usual := g.classify(briefly, m, g.files[2])
	tenfold := g.classify(briefly, m, g.write("tenfold.tsv", slices.Repeat(rows, 10)))
	t := g.table("Memory", count(float64(len(rows)))+" rows", count(float64(10*len(rows)))+" rows", "Growth", "Target")
	ratio := tenfold.peak / usual.peak
	t.row("`classify`", memory(usual.peak), memory(tenfold.peak), times(ratio), "the same, "+atMost(ratio, flatMemory, times))
	t.print()
}

func (b *bench) oddInputs(most int) {
	b.say("Unusual inputs: `train` on a tenth of the rows and on all, then `classify` of up to %s other rows with each model.", count(float64(most/10)))
	split := func(name string) [2][]example {
		return [2][]example{b.read(b.set(name).train), b.read(b.set(name).test)}
	}
	tweets, thai := split("sent140"), b.thai()
	distinct := sample(tweets[0], most/100)
	t := b.table("Input", "Rows", "`train`, a tenth", "`train`", "Growth", "Memory", "Rows classified a second, a tenth", "Rows classified a second", "Memory")
	for i, input := range []struct {
		name, flags string
		rows        [2][]example
	}{
		{"usual (sent140)", "", tweets},
		{"long reviews (epinions-ford)", "", split("epinions-ford")},
		{"thousands of classes (reddit)", "", split("reddit")},
		{"100 copies of each text", "", [2][]example{copies(distinct, 100), tweets[1]}},
		{"`--k 256`", "--k 256", tweets},
		{"Thai", "", [2][]example{thai[:len(thai)*4/5], thai[len(thai)*4/5:]}},
	} {
		rows, queries := sample(input.rows[0], most), sample(input.rows[1], most/10)
		test := b.write(fmt.Sprintf("odd-%d-test.tsv", i), queries)
		var training, classifying [2]run
		for j, n := range []int{len(rows) / 10, len(rows)} {
			m := b.train(briefly, b.write(fmt.Sprintf("odd-%d-%d.tsv", i, n), sample(rows, n)), "--text text --label label "+input.flags)
			training[j], classifying[j] = m.training, b.classify(briefly, m, test)
		}
		rate := func(r run) string { return count(float64(len(queries)) / r.seconds) }
		t.row(input.name, count(float64(len(rows))), seconds(training[0].seconds), seconds(training[1].seconds), times(training[1].seconds/training[0].seconds),
			memory(training[1].peak), rate(classifying[0]), rate(classifying[1]), memory(classifying[1].peak))
	}
	t.print()
}

// copies keeps each row's copies together, so that a sample has fewer of every row.
func copies(rows []example, n int) (all []example) {
	for _, row := range rows {
		all = append(all, slices.Repeat([]example{row}, n)...)
	}
	return all
}
