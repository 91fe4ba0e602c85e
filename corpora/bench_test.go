package corpora

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

const benchRows = 100_000

// benchRecords repeats the sample reviews.
func benchRecords() (*Reader, []Record) {
	r := must(Demo())
	records := make([]Record, benchRows)
	for i := range records {
		records[i] = r.Sample()[i%len(r.Sample())]
	}
	return r, records
}

func reportRows(b *testing.B) {
	b.ReportMetric(benchRows*float64(b.N)/b.Elapsed().Seconds(), "rows/s")
}

func BenchmarkRead(b *testing.B) {
	r, records := benchRecords()
	byLine := map[string]func(label, text string) string{
		"arff":     func(label, text string) string { return fmt.Sprintf("%q,%s\n", text, label) },
		"fasttext": func(label, text string) string { return labelPrefix + label + " " + text + "\n" },
		"txt":      func(_, text string) string { return text + "\n" },
		"libsvm":   func(_, text string) string { return fmt.Sprintf("1 3:0.25 17:1 %d:0.5 400:2 512:1\n", 20+len(text)) },
	}
	for _, ext := range []string{"csv", "tsv", "tsv.gz", "tsv.zst", "jsonl", "xlsx", "parquet", "arff", "libsvm", "fasttext", "txt"} {
		b.Run(ext, func(b *testing.B) {
			var content strings.Builder
			if ext == "arff" {
				content.WriteString("@relation r\n@attribute text string\n@attribute class {positive,negative}\n@data\n")
			}
			if line := byLine[ext]; line == nil {
				content.WriteString(writeAll(b, r, records, nil, WriteOptions{Path: "a." + ext}))
			} else {
				for _, record := range records {
					content.WriteString(line(record.Cell(2), record.Cell(3)))
				}
			}
			paths := save(b, "a."+ext, content.String())
			b.SetBytes(int64(content.Len()))
			b.ReportAllocs()
			for b.Loop() {
				in, rows := must(Open(paths, ReadOptions{})), 0
				for rows < benchRows {
					rows += len(must(in.Next()))
				}
				in.Close()
			}
			reportRows(b)
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	r, records := benchRecords()
	for _, format := range OutputFormats() {
		b.Run(string(format), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w := must(NewWriter(io.Discard, r, results, WriteOptions{Format: string(format)}))
				for _, record := range records {
					must(0, w.Write(record, []Value{StringValue("positive"), NumberValue(0.9137)}))
				}
				must(0, w.Close())
			}
			reportRows(b)
		})
	}
}
