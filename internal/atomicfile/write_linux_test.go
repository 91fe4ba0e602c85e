package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestModeIsNeverLooser(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	for _, c := range []struct{ old, perm, want fs.FileMode }{
		{0, 0o666, 0o644}, {0, 0o600, 0o600}, {0o600, 0o666, 0o600}, {0o644, 0o600, 0o600},
	} {
		path := filepath.Join(t.TempDir(), "out")
		if c.old != 0 {
			must(t, os.WriteFile(path, nil, c.old))
		}
		must(t, Write(path, c.perm, text("x")))
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != c.want {
			t.Errorf("%v over %v gave %v, want %v", c.perm, c.old, info.Mode(), c.want)
		}
	}
}

func TestLinksAreFollowedAndKept(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("models/current", 0o777))
	must(t, os.Symlink("models/current", "here"))
	must(t, os.Symlink("../v1", "here/model"))
	for _, content := range []string{"through a dangling link", "over its target"} {
		must(t, Write("here/model", 0o666, text(content)))
		wantContent(t, "models/v1", content)
	}
	must(t, os.Symlink("loop", "loop"))
	if err := Write("loop", 0o666, text("x")); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("a loop of links gave %v", err)
	}
}

func TestPipesAndDescriptorsAreWrittenInPlace(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	must(t, Write(fmt.Sprint("/dev/fd/", writer.Fd()), 0o666, text("piped")))
	writer.Close()
	if got, _ := io.ReadAll(reader); string(got) != "piped" {
		t.Errorf("the pipe gave %q", got)
	}

	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	defer log.Close()
	must(t, text("before, ")(log))
	must(t, Write(fmt.Sprint("/dev/fd/", log.Fd()), 0o666, text("after")))
	wantContent(t, log.Name(), "before, after")
}

func TestRefusedWriteKeepsTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	must(t, Write(path, 0o666, text("old")))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := Write(path, 0o666, text(strings.Repeat("x", 2<<20)))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want the cause and the path", err)
	}
	wantContent(t, path, "old")
	wantFiles(t, folder, "out")
}

func TestDraftHasNoNameForAKillToLeave(t *testing.T) {
	folder := t.TempDir()
	file, err := createUnnamed(folder, 0o600)
	if err != nil {
		t.Skipf("this file system has no unnamed files: %v", err)
	}
	file.Close()
	must(t, Write(filepath.Join(folder, "out"), 0o666, func(w io.Writer) error {
		defer wantFiles(t, folder)
		return text("half")(w)
	}))
}
