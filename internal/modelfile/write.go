package modelfile

import (
	"bufio"
	"encoding/binary"
	"io"
	"reflect"
)

// Write saves the exported fields of the struct that state points to. The same
// state gives the same bytes.
func Write(w io.Writer, version uint32, state any) error {
	if err := checkByteOrder(); err != nil {
		return err
	}
	sections, err := flatten(nil, "", reflect.ValueOf(state))
	if err != nil {
		return err
	}
	pieces, _ := layOut(sections)
	start := binary.LittleEndian.AppendUint32([]byte(magic), version)
	start = binary.LittleEndian.AppendUint32(start, checksum(pieces))
	out := bufio.NewWriter(w)
	for _, piece := range append([][]byte{start}, pieces...) {
		if _, err := out.Write(piece); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Size counts the bytes that Write would write: none for a state that it refuses.
func Size(state any) int64 {
	sections, err := flatten(nil, "", reflect.ValueOf(state))
	if err != nil {
		return 0
	}
	_, size := layOut(sections)
	return int64(size)
}

// layOut gives all that follows the checksum, without copying the sections.
func layOut(sections []section) (pieces [][]byte, fileSize int) {
	var directory []byte
	for _, s := range sections {
		directory = append(appendString(directory, s.name), byte(s.kind))
		directory = binary.AppendUvarint(directory, uint64(len(s.data)))
	}
	sizes, zeros := make([]byte, 16), make([]byte, 64)
	pieces, fileSize = [][]byte{sizes, directory}, directoryAt+len(directory)
	for _, s := range sections {
		gap := padding(fileSize, len(s.data))
		pieces = append(pieces, zeros[:gap], s.data)
		fileSize += gap + len(s.data)
	}
	binary.LittleEndian.PutUint64(sizes, uint64(fileSize))
	binary.LittleEndian.PutUint64(sizes[8:], uint64(len(directory)))
	return pieces, fileSize
}
