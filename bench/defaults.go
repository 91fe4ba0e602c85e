package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A job is some work for a kith program, which makes any model that it needs.
type job func(program string) run

// defaults times what users type, beside an earlier kith if one was given.
func (b *bench) defaults() {
	programs := []string{b.path("kith"), cmp.Or(b.earlier, b.path("kith"))}
	t := b.table("Job", "Time", "Memory", "The first release", "Times as fast", "Target")
	add := func(name string, target float64, work job) float64 {
		ours, theirs := b.inTurns(work, programs[0], programs[1])
		cells := []string{name, seconds(ours.seconds), memory(ours.peak)}
		if b.earlier != "" {
			cells = append(cells, seconds(theirs.seconds), times(theirs.seconds/ours.seconds))
			if target > 0 {
				cells = append(cells, atLeast(theirs.seconds/ours.seconds, target, times))
			}
		}
		t.row(cells...)
		return theirs.seconds / ours.seconds
	}
	modelOf := func(program, name string, flags ...string) (string, run) {
		path := b.path(fmt.Sprintf("%d-%s%d.kith", slices.Index(programs, program), name, len(flags)))
		return path, b.command(once, append([]string{program, "train", b.set(name).train, "-o", path}, flags...)...)
	}
	classify := func(name string, rows int, output string, trainFlags []string, flags ...string) job {
		test := b.read(b.set(name).test)
		rows = pick(b, rows, smokeRows)
		queries := b.write(fmt.Sprint(name, rows, ".tsv"), slices.Repeat(test, rows/len(test)+1)[:rows])
		return func(program string) run {
			path, _ := modelOf(program, name, trainFlags...)
			return b.command(once, append([]string{program, "classify", path, queries, "-o", b.path(output)}, flags...)...)
		}
	}
	var leads []float64
	for _, name := range []string{"mr", "airline", "offensive", "sent140"} {
		leads = append(leads, add("`classify` 100,000 rows, "+name, 0, classify(name, 100_000, "out.tsv", nil)))
	}
	if b.earlier != "" {
		t.row("**geometric mean**", "", "", "", times(geometricMean(leads)), atLeast(geometricMean(leads), 2.5, times))
	}
	add("`train`, the whole suite", 2, func(program string) (all run) {
		for _, name := range pick(b, suite, suite[:2]) {
			_, r := modelOf(program, name)
			all.seconds, all.peak = all.seconds+r.seconds, max(all.peak, r.peak)
		}
		return all
	})
	blend, same := []string{"--model", "blend"}, strings.Fields(sameWork)
	add("`train --model blend`, banking77", 2.5, func(program string) run { _, r := modelOf(program, "banking77", blend...); return r })
	add("`classify` 30,000 rows with it", 2, classify("banking77", 30_000, "out.tsv", blend))
	few := b.write("few.tsv", sample(b.read(b.set("mr").train), 4000))
	add("`compare`, 4,000 rows of mr", 4, func(program string) run { return b.command(once, program, "compare", few) })
	add("`audit`, mr", 2, func(program string) run { return b.command(once, program, "audit", b.set("mr").train) })
	add("`classify --explain` 5,000 rows, mr", 2, classify("mr", 5000, "out.tsv", nil, "--explain"))
	add("the same as JSON Lines, with all 256 neighbours", 2, classify("mr", 5000, "out.jsonl", nil, "--explain"))
	for _, name := range largeSets {
		add("`train "+sameWork+"`, "+name, 1, func(program string) run { _, r := modelOf(program, name, same...); return r })
	}
	add("`classify` 100,000 rows with those settings, sent140", 1.4, classify("sent140", 100_000, "out.tsv", same))
	t.print()
}

// inTurns gives each program's best of five runs. They take turns, so that a slow spell of the machine falls on both.
func (b *bench) inTurns(work job, one, other string) (run, run) {
	var ones, others []run
	for range pick(b, 5, 1) {
		clear(b.runs)
		ones, others = append(ones, work(one)), append(others, work(other))
	}
	quicker := func(x, y run) int { return cmp.Compare(x.seconds, y.seconds) } // a failed run's time is NaN, which comes first
	return slices.MinFunc(ones, quicker), slices.MinFunc(others, quicker)
}
