package main

import (
	"strconv"

	"github.com/blevesearch/bleve/v2"
	"golang.org/x/sync/errgroup"
)

const bleveQueries = 400

// bleve gives the seconds that bleve takes to index a set's training texts, and
// to find the top 32 for its test texts, judged by a sample of them.
func (b *bench) bleve(s set) (indexing, searching float64) {
	field := bleve.NewTextFieldMapping()
	field.Store, field.IncludeTermVectors, field.IncludeInAll, field.DocValues = false, false, false, false
	mapping := bleve.NewIndexMapping()
	mapping.DefaultMapping.AddFieldMappingsAt("text", field)
	mapping.DefaultField = "text"
	index, err := bleve.New(b.path("bleve"), mapping)
	if !b.ok(err) {
		return failed, failed
	}
	defer index.Close()

	train, test := b.read(s.train), b.read(s.test)
	indexing = b.inProcess(once, func() error {
		batch := index.NewBatch() // one, so that searches meet a single segment
		for i, row := range train {
			if err := batch.Index(strconv.Itoa(i), map[string]string{"text": row.text}); err != nil {
				return err
			}
		}
		return index.Batch(batch)
	})
	queries := sample(test, bleveQueries)
	searching = b.inProcess(asPeers, func() error {
		var group errgroup.Group
		group.SetLimit(cores)
		for _, row := range queries {
			group.Go(func() error {
				_, err := index.Search(bleve.NewSearchRequestOptions(bleve.NewMatchQuery(row.text), 32, 0, false))
				return err
			})
		}
		return group.Wait()
	})
	return indexing, searching * float64(len(test)) / float64(len(queries))
}
