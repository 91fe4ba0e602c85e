package main

import (
	"context"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/internal/dataset"
	"example.com/kith/pipeline/study"
)

// picking plays a user who labels what kith pick chooses. The sets' own labels are the answers.
func (b *bench) picking() {
	few, many, batch := pick(b, 750, 75), pick(b, 1000, 100), pick(b, 50, 25)
	seeds := pick(b, uint64(3), 1)
	b.say("The default model's macro-F1 on the test rows, as the mean of %d seeds. The first %d rows are random, and the rest are picked %[2]d at a time.", seeds, batch)
	t := b.table("Set", grouped(float64(few))+" random", grouped(float64(many))+" random", grouped(float64(few))+" picked", "Its lead")
	points := scaled(100, "", decimals(1))
	var gains []float64
	for _, name := range []string{"airline", "banking77"} {
		pile, test := b.examples(b.set(name).train), b.examples(b.set(name).test)
		var ofFew, ofMany, ofPicked []float64
		for seed := range seeds {
			random := b.pickRows(pile, nil, many, seed)
			picked := b.pickRows(pile, nil, batch, seed)
			for range few/batch - 1 {
				picked = append(picked, b.pickRows(pile, picked, batch, seed)...)
			}
			ofFew = append(ofFew, b.macroF1(b.pickRows(pile, nil, few, seed), test))
			ofMany = append(ofMany, b.macroF1(random, test))
			ofPicked = append(ofPicked, b.macroF1(picked, test))
		}
		gains = append(gains, mean(ofPicked)-mean(ofMany))
		t.row(name, points(mean(ofFew)), points(mean(ofMany)), points(mean(ofPicked)), points(gains[len(gains)-1]))
	}
	t.row("mean", "", "", "", atLeast(mean(gains), 0, points))
	t.print()
}

// pickRows chooses at random until some rows are labelled.
func (b *bench) pickRows(pile, labelled []pipeline.Example, n int, seed uint64) []pipeline.Example {
	var linear *pipeline.Model
	var err error
	if labelled != nil {
		linear, err = pipeline.Train(context.Background(), labelled, study.PickingOptions())
		b.ok(err)
	}
	picker, err := study.NewPicker[pipeline.Example](linear, n, seed)
	if !b.ok(err) {
		return nil
	}
	b.ok(picker.Offer(context.Background(), dataset.Inputs(pile), func(i int) pipeline.Example { return pile[i] }))
	return picker.Picked()
}

func (b *bench) macroF1(rows, test []pipeline.Example) float64 {
	trained, err := pipeline.Train(context.Background(), rows, pipeline.Options{})
	if !b.ok(err) {
		return failed
	}
	evaluation, err := trained.Evaluate(context.Background(), test)
	if !b.ok(err) {
		return failed
	}
	return evaluation.Macro.F1
}
