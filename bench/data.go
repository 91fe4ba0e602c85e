package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kith/corpora"
)

const smokeRows = 400

type example struct{ label, text string }

// A set is a public set's two files, unzipped.
type set struct{ train, test string }

func (b *bench) set(name string) set {
	s := set{b.path(name + "/train.tsv"), b.path(name + "/test.tsv")}
	if os.Mkdir(b.path(name), 0o700) != nil {
		return s
	}
	for _, path := range []string{s.train, s.test} {
		b.ok(unzip(filepath.Join(shared, "data", name, filepath.Base(path)+".gz"), path))
		if b.smoke {
			b.write(name+"/"+filepath.Base(path), sample(b.read(path), smokeRows))
		}
	}
	return s
}

func unzip(from, to string) error {
	packed, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}

// read parses a file of a set: a header, then label<TAB>text without quoting.
func (b *bench) read(path string) []example {
	data, err := os.ReadFile(path)
	b.ok(err)
	var rows []example
	for _, line := range strings.Split(string(data), "\n")[1:] {
		if label, text, found := strings.Cut(line, "\t"); found {
			rows = append(rows, example{label, text})
		}
	}
	return rows
}

// write saves rows as the sets have them, and returns the path.
func (b *bench) write(name string, rows []example) string {
	return b.writeLines(name, "label\ttext\n", rows, func(e example) string { return e.label + "\t" + e.text })
}

func (b *bench) writeLines(name, header string, rows []example, line func(example) string) string {
	content := bytes.NewBufferString(header)
	for _, row := range rows {
		content.WriteString(line(row) + "\n")
	}
	b.ok(os.WriteFile(b.path(name), content.Bytes(), 0o600))
	return b.path(name)
}

func realFile(name string) string { return filepath.Join(shared, "data", "formats", name) }

func (b *bench) thai() []example {
	return b.readColumns(realFile("wisesight-validation.parquet"), "category", "texts")
}

func (b *bench) arabic() []example {
	return b.readColumns(realFile("hotel-reviews-arabic.xlsx"), "label", "text")
}

// readColumns takes labelled texts from a file of any format, each text on one line.
func (b *bench) readColumns(path, label, text string) (rows []example) {
	b.ok(eachBatch(path, corpora.ReadOptions{}, func(in *corpora.Reader, records []corpora.Record) error {
		column := func(name string) int {
			return slices.IndexFunc(in.Columns(), func(c corpora.Column) bool { return c.Name == name })
		}
		labelAt, textAt := column(label), column(text)
		if labelAt < 0 || textAt < 0 {
			return errors.New(path + " lacks the column " + label + " or " + text)
		}
		for _, r := range records {
			rows = append(rows, example{r.Cell(labelAt), strings.Join(strings.Fields(r.Cell(textAt)), " ")})
		}
		return nil
	}))
	return sample(rows, pick(b, len(rows), smokeRows))
}

func eachBatch(path string, options corpora.ReadOptions, each func(*corpora.Reader, []corpora.Record) error) error {
	in, err := corpora.Open([]string{path}, options)
	if err != nil {
		return err
	}
	defer in.Close()
	for {
		records, err := in.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = each(in, records)
		}
		if err != nil {
			return err
		}
	}
}

func textsOf(rows []example) (texts []string) {
	for _, row := range rows {
		texts = append(texts, row.text)
	}
	return texts
}

// sample takes up to n rows at even steps, since some sets are sorted by label.
func sample(rows []example, n int) []example {
	picked := make([]example, min(n, len(rows)))
	for i := range picked {
		picked[i] = rows[i*len(rows)/len(picked)]
	}
	return picked
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func shuffleLabels(rows []example) []example {
	shuffled := slices.Clone(rows)
	for to, from := range newRandom().Perm(len(rows)) {
		shuffled[to].label = rows[from].label
	}
	return shuffled
}

// flipLabels gives n rows another class at random, and says which, counting from 1.
func flipLabels(rows []example, n int) (noisy []example, flipped map[int]bool) {
	var classes []string
	for _, row := range rows {
		classes = append(classes, row.label)
	}
	slices.Sort(classes)
	classes = slices.Compact(classes)
	random := newRandom()
	noisy, flipped = slices.Clone(rows), map[int]bool{}
	for _, i := range random.Perm(len(rows))[:n] {
		own := slices.Index(classes, rows[i].label)
		noisy[i].label = classes[(own+1+random.IntN(len(classes)-1))%len(classes)]
		flipped[i+1] = true
	}
	return noisy, flipped
}
