package server

import (
	"sync"
	"testing"

	"example.com/kith/pipeline"
)

func TestGatheredTextsEachGetTheirOwnResult(t *testing.T) {
	examples := make([]pipeline.Example, 10*largestGroup)
	for i := range examples {
		examples[i] = pipeline.Example{Text: word(i), Label: word(i)}
	}
	model := must(pipeline.Train(t.Context(), examples, pipeline.Options{NoTune: true}))
	var singles gatherer
	var clients sync.WaitGroup
	for _, e := range examples {
		clients.Go(func() {
			for range 10 {
				if got, err := singles.classify(model, pipeline.Input{Text: e.Text}); err != nil || len(got) != 1 || got[0].Predicted != e.Label {
					t.Errorf("%s got %v, %v", e.Text, got, err)
				}
			}
		})
	}
	clients.Wait()
}
