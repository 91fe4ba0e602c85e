// Package testkit finds what tests need from outside the repository. Where a
// thing is missing the test skips with the reason, except in CI, where it fails.
package testkit

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Missing skips the test, or fails it when KITH_TEST_ALL is set, as .ci/run does.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("KITH_TEST_ALL") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Data is a path in shared/data, the folder of public data sets beside the repository.
func Data(t testing.TB, parts ...string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data", filepath.Join(parts...))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the public data sets in ../shared/data")
	}
	return path
}

// Split reads the "train" or "test" part of a public set.
func Split(t testing.TB, set, part string) (texts, labels []string) {
	t.Helper()
	file, err := os.Open(Data(t, set, part+".tsv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(unzipped)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(string(data), "\n")[1:] {
		if label, text, ok := strings.Cut(line, "\t"); ok {
			texts, labels = append(texts, text), append(labels, label)
		}
	}
	return texts, labels
}
