//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// keepOwner leaves a new file with the access rights of its folder.
func keepOwner(*os.File, fs.FileInfo) error { return nil }
