package corpora

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

const typedParquet = "testdata/typed.parquet"

func TestParquet(t *testing.T) {
	file := string(must(os.ReadFile(typedParquet)))
	checkReadings(t, ReadOptions{}, map[string]reading{
		"types": {"a", file, "text¦id¦score¦ok¦day¦at¦price¦user.name¦user.age¦tags¦grid / " +
			`good¦18446744073709551615¦0.1¦true¦2025-03-01¦2025-03-01T12:30:00.5Z¦-0.05¦x¦3¦["a",null]¦[[1,2],[],[3]] / ¦0¦¦false¦¦¦12.30¦¦¦[]¦`, ""},
		"cut": {"a.parquet", file[:200], "!not a whole Parquet file", ""},
	})
}

func TestDamagedParquetNeverPanics(t *testing.T) {
	file, refused := must(os.ReadFile(typedParquet)), 0
	for at := 5; at < len(file); at += 23 {
		damaged := slices.Clone(file)
		damaged[at] ^= 0x13
		if _, _, err := readAll(save(t, "a", string(damaged)), ReadOptions{}); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func schemaOf(written string) *parquet.Schema {
	return must(parquet.OpenFile(strings.NewReader(written), int64(len(written)))).Schema()
}

func TestParquetKeepsItsSchema(t *testing.T) {
	paths := []string{typedParquet, typedParquet}
	written, _ := convert(t, paths, WriteOptions{})
	got := schemaOf(written).Fields()
	for i, want := range schemaOf(string(must(os.ReadFile(typedParquet)))).Fields() {
		if got[i].Name() != want.Name() || !parquet.EqualNodes(got[i], want) {
			t.Errorf("got %v, want %v", got[i], want)
		}
	}
	want, _ := convert(t, paths, WriteOptions{Format: "jsonl"})
	r, records, err := readText("a", written, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := writeAll(t, r, records, nil, WriteOptions{Format: "jsonl"}); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestParquetTypesHoldEveryValue(t *testing.T) {
	content := strings.Repeat(`{"z":1,"late":1,"mixed":1,"long":1,"b":true}`+"\n", 2*batchRecords) + `{"late":1.5,"mixed":"x","long":123456789012345678901}`
	written, _ := convert(t, save(t, "a.jsonl", content), WriteOptions{Format: "parquet"})
	var got []string
	for _, field := range schemaOf(written).Fields() {
		got = append(got, field.Name()+" "+field.Type().Kind().String())
	}
	if want := "z INT64,late DOUBLE,mixed BYTE_ARRAY,long BYTE_ARRAY,b BOOLEAN,predicted BYTE_ARRAY,confidence DOUBLE"; strings.Join(got, ",") != want {
		t.Errorf("got %q", got)
	}
}
