//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the owner and group of old, as far as we may. What was
// granted to one group is never passed on to another.
func keepOwner(file *os.File, old fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	was, is := old.Sys().(*syscall.Stat_t), info.Sys().(*syscall.Stat_t)
	if was.Uid == is.Uid && was.Gid == is.Gid ||
		file.Chown(int(was.Uid), int(was.Gid)) == nil || file.Chown(-1, int(was.Gid)) == nil {
		return nil
	}
	perm := info.Mode().Perm()
	if groupOnly := perm & 0o070 &^ (perm << 3); groupOnly != 0 {
		return file.Chmod(perm &^ groupOnly)
	}
	return nil
}
