package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// classifying starts a run on a pipe that stays open, after its first record.
func classifying(t *testing.T, more ...string) (cmd *exec.Cmd, in io.WriteCloser, out *bufio.Reader) {
	dir := t.TempDir()
	run(t, kith(t, dir, "demo", "-o", "."))
	run(t, kith(t, dir, "train", "train.csv", "-o", "m.kith", "--no-tune"))
	cmd = kith(t, dir, append([]string{"classify", "m.kith", "-"}, more...)...)
	in, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd, in, bufio.NewReader(stdout)
}

func TestEachRecordOfASlowPipeIsAnswered(t *testing.T) {
	cmd, in, out := classifying(t)
	for _, c := range [][2]string{{"terrible, it broke", "negative"}, {"excellent, I love it", "positive"}} {
		fmt.Fprintf(in, "{\"review\": %q}\n", c[0])
		if line, err := out.ReadString('\n'); !strings.Contains(line, `"predicted":"`+c[1]+`"`) {
			t.Fatalf("the answer to %q is %q, %v", c[0], line, err)
		}
	}
	in.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestInterruptLeavesTheOldOutput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	cmd, in, out := classifying(t, "-o", "test.csv")
	path := filepath.Join(cmd.Dir, "test.csv")
	before := readPage(t, path)
	fmt.Fprintln(in, `{"comment": "it broke within a week"}`)
	if notice, err := out.ReadString('\n'); !strings.Contains(notice, "columns:") {
		t.Fatalf("the run has not begun: %q, %v", notice, err)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("the run ended with %v", err)
	}
	if readPage(t, path) != before {
		t.Error("the old output has changed")
	}
}
