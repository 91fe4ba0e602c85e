package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"example.com/kith/encoder"
	"example.com/kith/pipeline"
	"example.com/kith/pipeline/internal/parts"
)

const smallestModel = "sentence-transformers/all-MiniLM-L6-v2"

var englishModel = parts.EncoderName("english")

var encoderModels = []string{
	smallestModel,
	"sentence-transformers/all-MiniLM-L12-v2",
	"intfloat/e5-small-v2",
	"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}

var encoderPeers = []string{"python=3.12", "pytorch-cpu", "sentence-transformers", "onnxruntime", "onnx"}

// An embedder encodes each text once. Its vectors take the path that a model's own encoder's take.
type embedder struct {
	*encoder.Encoder
	vectors map[string][]float32 // by text
}

// embedders are kept by name, so that sections share their vectors.
var embedders = map[string]*embedder{}

// embedder is nil if the model cannot be had.
func (b *bench) embedder(name string) *embedder {
	if embedders[name] == nil {
		e, err := encoder.Load(context.Background(), name, encoder.LoadOptions{})
		if !b.ok(err) {
			return nil
		}
		embedders[name] = &embedder{e, map[string][]float32{}}
	}
	return embedders[name]
}

// embed gives copies of the rows, with their vectors.
func (e *embedder) embed(rows []pipeline.Example) []pipeline.Example {
	var texts []string
	for _, row := range rows {
		if e.vectors[row.Text] == nil {
			texts = append(texts, row.Text)
		}
	}
	made, _, err := e.EncodeAll(context.Background(), texts, nil)
	for i, vector := range slices.Collect(slices.Chunk(must(made, err), e.Dimensions())) {
		e.vectors[texts[i]] = vector
	}
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Vector = e.vectors[rows[i].Text]
	}
	return rows
}

// seconds is the time that it takes to encode the texts afresh.
func (e *embedder) seconds(b *bench, rows []example) float64 {
	texts := textsOf(rows)
	return b.inProcess(asPeers, func() error {
		_, _, err := e.EncodeAll(context.Background(), texts, nil)
		return err
	})
}

// encoders obeys GOMAXPROCS, and gives the peers as many threads.
func (b *bench) encoders() {
	rows := sample(b.read(b.set("mr").train), pick(b, 500, 40))
	file, threads := b.write("encode.tsv", rows), fmt.Sprint(runtime.GOMAXPROCS(0))
	texts := textsOf(rows)
	speed := b.table("Texts a second", "kith", "sentence-transformers", "Times as fast", "Target", "ONNX Runtime int8", "Times as fast", "Target")
	nearness := b.table("Cosine to sentence-transformers", "kith, mean", "Target", "kith, least", "Target", "ONNX Runtime int8, mean", "Least")
	versions := "missing"
	rate := func(seconds float64) string { return count(float64(len(texts)) / seconds) }
	cosine := scaled(1, "", decimals(4))
	for _, name := range pick(b, encoderModels, encoderModels[:1]) {
		e, err := encoder.Load(context.Background(), name, encoder.LoadOptions{})
		if !b.ok(err) {
			continue
		}
		var vectors []float32
		ours := b.inProcess(asPeers, func() (err error) {
			vectors, _, err = e.EncodeAll(context.Background(), texts, nil)
			return err
		})
		data, err := binary.Append(nil, binary.LittleEndian, vectors)
		b.ok(cmp.Or(err, os.WriteFile(b.path("vectors"), data, 0o600)))
		log.Printf("peers on %s", name)
		peers := b.script(encoderPython, "encoder.py", name, e.Prefix, threads, file, b.path("vectors"))
		torch, onnx := b.field(peers, "torch"), b.field(peers, "onnx")
		speed.row(path.Base(name), rate(ours),
			rate(torch), times(torch/ours), atLeast(torch/ours, 2.5, times),
			rate(onnx), times(onnx/ours), atLeast(onnx/ours, 1, times))
		mean, least := b.field(peers, "mean_cosine"), b.field(peers, "least_cosine")
		nearness.row(path.Base(name), cosine(mean), atLeast(mean, 0.995, cosine), cosine(least), atLeast(least, 0.99, cosine),
			cosine(b.field(peers, "onnx_mean_cosine")), cosine(b.field(peers, "onnx_least_cosine")))
		if found, ok := lookUp[string](b, peers, "versions"); ok {
			versions = found
		}
	}
	b.say("%d texts of mr, with GOMAXPROCS=%s and as many threads for the peers. Times include tokenizing, and leave out loading. "+
		"The peers are %s. Each has its texts sorted by length, and its best batch size. "+
		"The ONNX model has its attention, GELU and layer norms fused.", len(texts), threads, versions)
	speed.print()
	nearness.print()
}

// encoderChoice reads no test rows, since it decides what `english` means.
func (b *bench) encoderChoice() {
	var columns []column
	speed := b.table("Encoder", "Texts of mr a second")
	rows := sample(b.read(b.set("mr").train), pick(b, 2000, 40))
	for _, name := range pick(b, encoderModels, encoderModels[:1]) {
		e := b.embedder(name)
		if e == nil {
			continue
		}
		speed.row(path.Base(name), count(float64(len(rows))/e.seconds(b, rows)))
		columns = append(columns, column{path.Base(name), points, func(set string) float64 {
			log.Printf("%s on %s", name, set)
			data := must(pipeline.Prepare(context.Background(), e.embed(b.examples(b.set(set).train)), pipeline.Options{}))
			return must(data.Tune(context.Background())).Best.Score
		}, nil})
	}
	b.say("Cross-validated macro-F1 of kNN on the training rows, at the best settings that tuning finds.")
	b.suiteTable(columns...)
	speed.print()
}

// script runs a peer's script, with the Python that find gives.
func (b *bench) script(find func() (string, error), args ...string) (r run) {
	python, err := find()
	r.err = err
	if err == nil {
		r.stdout, r.err = output(exec.Command(python, args...))
	}
	b.ok(r.err)
	return r
}

// encoderPython is that of the environment ENCODER_PEERS_ENV, which it makes if need be.
func encoderPython() (string, error) {
	cache, _ := os.UserCacheDir()
	return condaPython(cmp.Or(os.Getenv("ENCODER_PEERS_ENV"), filepath.Join(cache, "kith-encoder-peers")), encoderPeers)
}

// condaPython gives the Python of an environment, which it makes on first use.
func condaPython(env string, packages []string) (string, error) {
	python := filepath.Join(env, "bin", "python")
	if _, err := os.Stat(python); err == nil {
		return python, nil
	}
	return python, condaCreate(env, packages...)
}

func condaCreate(env string, packages ...string) error {
	create := []string{"create", "-y", "-p", env, "--override-channels", "-c", "conda-forge"}
	_, err := output(exec.Command("micromamba", append(create, packages...)...))
	return err
}
