package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/kith/corpora"
)

var writable = []string{"tsv", "csv", "jsonl", "xlsx", "parquet", "tsv.gz", "tsv.zst"}

// lineFormats are those that kith only reads.
var lineFormats = []struct {
	name, ext, header string
	line              func(example) string
}{
	{"ARFF", "arff", "@relation r\n@attribute text string\n@attribute class string\n@data\n", func(e example) string {
		return "'" + arffEscapes.Replace(e.text) + "'," + e.label
	}},
	{"fastText", "fasttext", "", func(e example) string { return "__label__" + e.label + " " + e.text }},
	{"plain lines", "txt", "", func(e example) string { return e.text }},
	{"svmlight, a feature a word", "libsvm", "", func(e example) string {
		line := fmt.Append(nil, len(e.text)%2)
		for i, word := range strings.Fields(e.text) {
			line = fmt.Appendf(line, " %d:0.%d", 256*i+int(word[0]), len(word))
		}
		return string(line)
	}},
}

var arffEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func (b *bench) formats() {
	s := b.set("sent140")
	rows := b.read(s.train)
	b.say("Rows a second through `corpora`, in one process, on the %s training rows of sent140.", count(float64(len(rows))))
	t := b.table("Format", "Read", "Written")
	rate := func(seconds float64) string { return count(float64(len(rows)) / seconds) }
	for _, ext := range writable {
		path, writing := b.convert(asPeers, s.train, ext)
		t.row(ext, rate(b.reading(path, corpora.ReadOptions{}, len(rows))), rate(writing))
	}
	t.row("JSON array", rate(b.reading(b.writeArray(rows), corpora.ReadOptions{}, len(rows))))
	for _, f := range lineFormats {
		t.row(f.name, rate(b.reading(b.writeLines("rows."+f.ext, f.header, rows, f.line), corpora.ReadOptions{}, len(rows))))
	}
	files := sample(rows, 5000)
	reading := b.reading(b.writeFolders(files), corpora.ReadOptions{LabelFrom: "folder"}, len(files))
	t.row("a folder a class, "+count(float64(len(files)))+" files", count(float64(len(files))/reading))
	t.print()

	b.say("Reading sent140's test rows, beside the whole `classify` of the same file (`%s`).", sameWork)
	t = b.table("Format", "Reading", "`classify`", "Share", "Target")
	m, _ := b.mainJob("sent140")
	for _, ext := range writable[:3] {
		path, _ := b.convert(once, s.test, ext)
		reading, whole := b.reading(path, corpora.ReadOptions{}, len(b.read(s.test))), b.classify(asPeers, m, path).seconds
		t.row(ext, seconds(reading), seconds(whole), percent(reading/whole), atMost(reading/whole, 0.2, percent))
	}
	t.print()
}

// reading gives the seconds to open and read a file, which must hold so many rows.
func (b *bench) reading(path string, options corpora.ReadOptions, want int) float64 {
	return b.inProcess(asPeers, func() error {
		got := 0
		err := eachBatch(path, options, func(_ *corpora.Reader, records []corpora.Record) error {
			got += len(records)
			return nil
		})
		if err == nil && got != want {
			err = fmt.Errorf("%s gave %d rows, not %d", path, got, want)
		}
		return err
	})
}

// convert copies a file into the format of an extension, and gives the seconds that writing took.
func (b *bench) convert(limit budget, from, ext string) (path string, writing float64) {
	path = b.madeFrom(from, "."+ext)
	var source *corpora.Reader
	var records []corpora.Record
	if !b.ok(eachBatch(from, corpora.ReadOptions{}, func(in *corpora.Reader, batch []corpora.Record) error {
		source, records = in, append(records, batch...)
		return nil
	})) {
		return path, failed
	}
	return path, b.inProcess(limit, func() error { return writeRecords(path, source, records) })
}

func writeRecords(path string, source *corpora.Reader, records []corpora.Record) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	w, err := corpora.NewWriter(file, source, nil, corpora.WriteOptions{Path: path})
	if err != nil {
		return err
	}
	for _, record := range records {
		if err := w.Write(record, nil); err != nil {
			return err
		}
	}
	return w.Close()
}

func (b *bench) writeArray(rows []example) string {
	objects := make([]map[string]string, len(rows))
	for i, row := range rows {
		objects[i] = map[string]string{"label": row.label, "text": row.text}
	}
	path := b.path("rows.json")
	b.ok(os.WriteFile(path, must(json.Marshal(objects)), 0o600))
	return path
}

func (b *bench) writeFolders(rows []example) string {
	root := b.path("folders")
	for i, row := range rows {
		dir := filepath.Join(root, row.label)
		if !b.ok(os.MkdirAll(dir, 0o700)) || !b.ok(os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".txt")), []byte(row.text), 0o600)) {
			break
		}
	}
	return root
}
