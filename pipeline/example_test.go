package pipeline_test

import (
	"context"
	"fmt"
	"log"

	"example.com/kith/pipeline"
)

// These reviews are model-written.
var reviews = []pipeline.Example{
	{Text: "the battery died in two days", Label: "neg"},
	{Text: "screen cracked and support never answered", Label: "neg"},
	{Text: "stopped charging after a week", Label: "neg"},
	{Text: "great sound, lovely screen", Label: "pos"},
	{Text: "arrived early and works perfectly", Label: "pos"},
	{Text: "great value, would buy again", Label: "pos"},
}

func ExampleTrain() {
	model, err := pipeline.Train(context.Background(), reviews, pipeline.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Classify(pipeline.Input{Text: "battery died after a week"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Predicted, result.Status)
	// Output: neg ok
}

func ExampleModel_Explain() {
	options := pipeline.Options{Settings: pipeline.Settings{K: 1}, NoTune: true}
	model, err := pipeline.Train(context.Background(), reviews, options)
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Explain(pipeline.Input{Text: "weak batteries"})
	if err != nil {
		log.Fatal(err)
	}
	nearest := result.Neighbours[0]
	fmt.Println(nearest.Row, nearest.Text, nearest.Terms)
	// Output: 1 the battery died in two days [batteri]
}

func ExampleModel_Update() {
	ctx := context.Background()
	model, err := pipeline.Train(ctx, reviews, pipeline.Options{NoTune: true})
	if err != nil {
		log.Fatal(err)
	}
	model, applied, err := model.Update(ctx, pipeline.Changes{
		Add:    []pipeline.Example{{Text: "where is my parcel?", Label: "question"}},
		Remove: []pipeline.Ref{{Row: 2}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(applied.Added, applied.Removed, model.Classes())
	// Output: 1 1 [neg pos question]
}

func Example_table() {
	points := []pipeline.Example{
		{Columns: []string{"1.2", "red"}, Label: "small"},
		{Columns: []string{"1.5", "blue"}, Label: "small"},
		{Columns: []string{"9.0", "red"}, Label: "large"},
	}
	options := pipeline.Options{Features: []string{"size", "colour"}, NoTune: true}
	model, err := pipeline.Train(context.Background(), points, options)
	if err != nil {
		log.Fatal(err)
	}
	result, err := model.Classify(pipeline.Input{Columns: []string{"8.5", "red"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Predicted)
	// Output: large
}
