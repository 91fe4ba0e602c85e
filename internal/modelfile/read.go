// Package modelfile saves a struct as a file of named sections, and opens it
// again without copying its large slices.
package modelfile

// The file format. Numbers are little-endian.
//
//	magic           8 bytes  "\x89KITH\r\n\x00"
//	version         uint32   the caller's; it changes only when an old reader would go wrong
//	checksum        uint32
//	file size       uint64
//	directory size  uint64
//	directory       per section: uvarint length and name, one byte of kind, uvarint size in bytes
//	sections        in directory order, with zeros before each to start it at a
//	                multiple of 64, or of 8 if it is shorter than 64 bytes
//
// All that follows the checksum is cut into blocks of 1 MiB, so that many cores
// can verify it. The checksum is the CRC-32C of the blocks' CRC-32Cs.
//
// A section holds one value and is named by its path through exported fields and
// slice indexes: ".Index.Rows.Cols", ".Members.2.Weight". A reader ignores names
// that it does not know and leaves alone the fields that the file lacks, so
// fields may be added within a version. The kinds are:
//
//	'{'        a struct, or a slice that no other kind covers; empty, its parts follow
//	'0'        a nil pointer or slice; empty
//	'b' 'B'    a slice of int8, of uint8
//	'h' 'H'    a slice of int16, of uint16
//	'i' 'I'    a slice of int32, of uint32
//	'q' 'Q'    a slice of int64, of uint64
//	'f' 'd'    a slice of float32, of float64
//	'n'        a floating-point number, as a float64
//	's'        a string's bytes
//	'S'        a slice of strings, each a uvarint length and its bytes
//	'j'        any other value, as JSON

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"

	"github.com/edsrzf/mmap-go"

	"example.com/kith/internal/parallel"
)

const (
	magic           = "\x89KITH\r\n\x00"
	versionAt       = 8
	checksumAt      = 12
	fileSizeAt      = 16
	directorySizeAt = 24
	directoryAt     = 32
)

// The reasons for which a file is refused.
var (
	ErrForeign   = errors.New("not a kith model")
	ErrTruncated = errors.New("the model is cut short; copy it or train it again")
	ErrCorrupt   = errors.New("the model is damaged; copy it or train it again")
	ErrNewer     = errors.New("the model is from a newer kith; upgrade kith")
	ErrOlder     = errors.New("the model is from an older kith; train it again")
)

// Read fills the struct that state points to from a copy of the file in memory.
func Read(path string, version uint32, state any) error {
	_, err := open(path, version, state, false)
	return err
}

// Map is Read without the copy: slices of numbers are read-only views of the
// file, valid until Close. The process crashes if the file is overwritten in place.
func Map(path string, version uint32, state any) (io.Closer, error) {
	return open(path, version, state, true)
}

// content is a file's bytes, read or mapped.
type content struct {
	data    []byte
	mapping mmap.MMap
}

func (c *content) Close() error {
	if c.mapping == nil {
		return nil
	}
	return c.mapping.Unmap()
}

func open(path string, version uint32, state any, mapped bool) (io.Closer, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	c := new(content)
	if err = c.load(file, version, mapped); err == nil {
		err = decode(c.data, version, state)
	}
	if err != nil {
		c.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *content) load(file *os.File, version uint32, mapped bool) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("a folder, %w", ErrForeign)
	}
	// The start alone refuses a large data file that was given by mistake.
	start, err := io.ReadAll(io.LimitReader(file, directoryAt))
	if err != nil {
		return err
	}
	size, err := declaredSize(start, version)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		c.data, err = io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(start), file), size+1))
		return err
	}
	if err := checkSize(info.Size(), size); err != nil {
		return err
	}
	if mapped {
		// Some file systems cannot map, and are read instead.
		if c.mapping, err = mmap.Map(file, mmap.RDONLY, 0); err == nil {
			c.data = c.mapping
			return nil
		}
	}
	c.data = make([]byte, size)
	return parallel.Each(context.Background(), (len(c.data)+blockSize-1)/blockSize, func(i int) error {
		at := i * blockSize
		_, err := file.ReadAt(c.data[at:min(at+blockSize, len(c.data))], int64(at))
		return err
	})
}

func declaredSize(data []byte, version uint32) (int64, error) {
	if n := min(len(data), len(magic)); n == 0 || string(data[:n]) != magic[:n] {
		return 0, ErrForeign
	}
	if len(data) < directoryAt {
		return 0, ErrTruncated
	}
	if found := binary.LittleEndian.Uint32(data[versionAt:]); found != version {
		cause := ErrNewer
		if found < version {
			cause = ErrOlder
		}
		return 0, fmt.Errorf("%w (format %d, not %d)", cause, found, version)
	}
	size := binary.LittleEndian.Uint64(data[fileSizeAt:])
	if size < directoryAt || size >= math.MaxInt {
		return 0, ErrCorrupt
	}
	return int64(size), nil
}

func checkSize(actual, declared int64) error {
	switch {
	case actual < declared:
		return fmt.Errorf("%w (%d of %d bytes)", ErrTruncated, actual, declared)
	case actual > declared:
		return fmt.Errorf("%w (bytes follow its end)", ErrCorrupt)
	}
	return nil
}

func decode(data []byte, version uint32, state any) error {
	if err := checkByteOrder(); err != nil {
		return err
	}
	size, err := declaredSize(data, version)
	if err != nil {
		return err
	}
	if err := checkSize(int64(len(data)), size); err != nil {
		return err
	}
	if checksum([][]byte{data[fileSizeAt:]}) != binary.LittleEndian.Uint32(data[checksumAt:]) {
		return fmt.Errorf("%w (wrong checksum)", ErrCorrupt)
	}
	sections, ok := readDirectory(data)
	if !ok {
		return fmt.Errorf("%w (bad directory)", ErrCorrupt)
	}
	return restore(sections, "", reflect.ValueOf(state).Elem())
}

func readDirectory(data []byte) (map[string]section, bool) {
	size := binary.LittleEndian.Uint64(data[directorySizeAt:])
	if size > uint64(len(data)-directoryAt) {
		return nil, false
	}
	end := directoryAt + int(size)
	sections := map[string]section{}
	for directory := data[directoryAt:end]; len(directory) > 0; {
		name, rest, ok := cutString(directory)
		if !ok || len(rest) == 0 {
			return nil, false
		}
		size, n := binary.Uvarint(rest[1:])
		if n <= 0 || size > uint64(len(data)) {
			return nil, false
		}
		start := end + padding(end, int(size))
		if end = start + int(size); end > len(data) {
			return nil, false
		}
		sections[name] = section{name, kind(rest[0]), data[start:end]}
		directory = rest[1+n:]
	}
	return sections, end == len(data)
}

// padding counts the zeros before a section of size bytes, when the last ended at end.
func padding(end, size int) int {
	if size < 64 {
		return -end & 7
	}
	return -end & 63
}
