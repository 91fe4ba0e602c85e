package atomicfile

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const descriptors = "/proc/self/fd/"

// createUnnamed fails where the file system lacks O_TMPFILE, or link could not work.
func createUnnamed(folder string, perm fs.FileMode) (*os.File, error) {
	if _, err := os.Stat(descriptors); err != nil {
		return nil, err
	}
	return os.OpenFile(folder, os.O_WRONLY|unix.O_TMPFILE, perm)
}

func link(file *os.File, name string) error {
	source := descriptors + strconv.Itoa(int(file.Fd()))
	return unix.Linkat(unix.AT_FDCWD, source, unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}
