package testkit

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
)

// AskPython runs the Python in KITH_PEER_PYTHON, which has scikit-learn and
// imbalanced-learn, with the arguments. The question goes in as JSON, and the answer comes out so.
func AskPython(t testing.TB, question, answer any, arguments ...string) {
	t.Helper()
	python := os.Getenv("KITH_PEER_PYTHON")
	if python == "" {
		Missing(t, "KITH_PEER_PYTHON, a Python with scikit-learn and imbalanced-learn")
	}
	input, err := json.Marshal(question)
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), python, arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output, answer); err != nil {
		t.Fatal(err)
	}
}
