package corpora

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A source parses one input. Each call of next adds at least one record to the
// batch or returns an error, which is io.EOF at the end.
type source interface {
	next(b *batch) error
}

// opened is the input that is being read, with what its source needs.
type opened struct {
	input
	options        *ReadOptions
	schema         *schema
	notes          *notes
	format         Format
	header         bool
	sep            byte
	bom            bool // the text starts with a byte-order mark
	sparse         bool
	growing        bool // columns may appear late
	parquet        *parquet.File
	partitionCells []entry // set with the first record
	closers        []io.Closer
	advance        func(fraction float64) // reports progress through a binary format
}

func (in *opened) close() {
	for _, closer := range slices.Backward(in.closers) {
		closer.Close()
	}
	in.closers = nil
}

// openSource finds an input's format and returns its parser.
func (r *Reader) openSource(in *opened) (source, error) {
	raw, regular, err := in.openRaw()
	if err != nil {
		return nil, err
	}
	unpacked, err := in.unpack(counted{raw, &r.done}, regular != nil)
	if err != nil {
		return nil, err
	}
	start, err := peekMagic(unpacked)
	if err != nil {
		return nil, readFailure(in.name, 0, err)
	}
	in.bom = hasByteOrderMark(start)
	switch binary := describeBinary(start); {
	case strings.HasPrefix(start, zipMagic):
		in.format = XLSX
	case strings.HasPrefix(start, parquetMagic):
		in.format = Parquet
	case binary != "":
		return nil, unsupportedFormat.errorf(in.name, 0, "is %s", binary)
	case start == "" || in.format != XLSX && in.format != Parquet:
		return in.openText(r.newReadBuffer(in, unpacked, regular != nil))
	}
	if in.labelled {
		return nil, unusedOption.with("label-from").errorf(in.name, 0, "is %s, but labels from file or folder names need plain text files", in.format)
	}
	file, size, err := in.seekable(regular, unpacked)
	if err != nil {
		return nil, err
	}
	if in.format == XLSX {
		return openXLSX(in, file, size)
	}
	return openParquet(in, file, size)
}

// openRaw returns the input's bytes, and its file if that is a regular one.
func (in *opened) openRaw() (raw io.Reader, regular *os.File, err error) {
	raw = in.options.Stdin
	if in.path != "-" {
		file, err := os.Open(in.path)
		if err != nil {
			return nil, nil, err
		}
		raw = file
		in.closers = append(in.closers, file)
	}
	if file, ok := raw.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			regular = file
		}
	}
	return raw, regular, nil
}

// unpack undoes gzip or zstd, known by their first bytes.
func (in *opened) unpack(raw io.Reader, regular bool) (*bufio.Reader, error) {
	open := func() (io.ReadCloser, error) {
		buffered := bufio.NewReaderSize(raw, in.bufferBytes())
		switch start, err := peekMagic(buffered); {
		case err != nil:
			return nil, err
		case strings.HasPrefix(start, gzipMagic):
			return gzip.NewReader(buffered)
		case strings.HasPrefix(start, zstdMagic):
			decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		}
		return io.NopCloser(buffered), nil
	}
	var src io.ReadCloser
	var err error
	if regular {
		src, err = open()
	} else {
		src = newAsyncReader(open, in.options.Cancel)
	}
	if err != nil {
		return nil, readFailure(in.name, 0, err)
	}
	in.closers = append(in.closers, src)
	return bufio.NewReaderSize(src, signatureBytes), nil
}

// bufferBytes is small for small files, of which a folder may hold very many.
func (in *opened) bufferBytes() int {
	if in.size <= 0 {
		return chunkBytes
	}
	return int(min(in.size+signatureBytes, chunkBytes))
}

// peekMagic returns the first bytes, but waits for no more than a first line.
func peekMagic(r *bufio.Reader) (string, error) {
	const longestMagic = 8 // of those with a line end in them
	for {
		_, err := r.Peek(r.Buffered() + 1)
		if err != nil && !errors.Is(err, io.EOF) && r.Buffered() == 0 {
			return "", err
		}
		start, _ := r.Peek(min(r.Buffered(), signatureBytes))
		hasLine := bytes.ContainsAny(start, "\r\n") && (len(start) >= longestMagic || utf8.Valid(start))
		if err != nil || hasLine || len(start) == signatureBytes {
			return string(start), nil
		}
	}
}

// noteUnusedOptions tells of options that do not apply to the input's format.
func (in *opened) noteUnusedOptions() {
	check := func(setting string, isSet bool, formats ...Format) {
		if isSet && !slices.Contains(formats, in.format) {
			in.notes.add(unusedOption.with(setting), in.name, "--%s has no effect on %s, which is read as %s", setting, in.name, in.format)
		}
	}
	o := in.options
	check("records", o.Records != "", JSONLines)
	check("quoting", o.Quoting != "", CSV, TSV)
	check("sheet", o.Sheet != "", XLSX)
	check("header", o.Header != nil && *o.Header, CSV, TSV, XLSX, Lines)
	check("no-header", o.Header != nil && !*o.Header, CSV, TSV, XLSX, Lines)
	check("encoding", o.Encoding != "" && (in.format == XLSX || in.format == Parquet))
}

func (r *Reader) newReadBuffer(in *opened, unpacked io.Reader, regular bool) *readBuffer {
	w := &readBuffer{name: in.name, line: 1, chunk: in.bufferBytes(), patience: &r.patience}
	w.src = transform.NewReader(unpacked, unicode.BOMOverride(r.encoding.NewDecoder()))
	if r.encoding != encoding.Nop {
		w.lossy = in.notes.tally(badEncoding, in.name, "character", "had no meaning in "+in.options.Encoding+" and became U+FFFD")
	}
	if !regular {
		w.pipe = newAsyncReader(func() (io.ReadCloser, error) { return io.NopCloser(w.src), nil }, in.options.Cancel)
		in.closers = append(in.closers, w.pipe)
	}
	return w
}

// findEncoding gives encoding.Nop for UTF-8, which the readBuffer validates: x/text's
// decoder would replace bad bytes silently.
func findEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", ""), strings.TrimSuffix(name, "-sig")} {
		if found, err := htmlindex.Get(spelling); found == unicode.UTF8 {
			return encoding.Nop, nil
		} else if err == nil {
			return found, nil
		}
	}
	return nil, fmt.Errorf("encoding %q is not known; some that are: utf-8, utf-16le, windows-1252, shift_jis, gbk", name)
}

func (in *opened) openText(w *readBuffer) (source, error) {
	head, err := w.head()
	if err != nil {
		return nil, err
	}
	if nuls := strings.Count(head, "\x00"); nuls > 3 && nuls > len(head)/3 {
		return nil, badEncoding.errorf(in.name, 1, "is full of NUL bytes; for UTF-16 without a byte-order mark, add --encoding utf-16le")
	}
	given := in.format
	if given != Folder && given != Lines && w.eof && isBlank(w.text) {
		in.format = formatOfPath(in.name)
		return nil, io.EOF
	}
	if given == "" {
		in.format = sniff(head, formatOfPath(in.name))
	}
	if what := describeUnread(head, in.name); what != "" && given == "" && in.format == CSV {
		return nil, unsupportedFormat.with("from").errorf(in.name, 0,
			"is %s, which is not read; save it as CSV or JSON, with a record for each text", what)
	}
	switch in.format {
	case JSONLines:
		return openJSON(in, w, head)
	case ARFF:
		return openARFF(in, w)
	case SVMLight:
		return openSVMLight(in, w)
	case FastText:
		return openFastText(in, w)
	case Lines, Folder:
		return openLines(in, w)
	}
	return openDelimited(in, w, head, given)
}

// seekable returns a binary input as a file, copying a packed or piped one.
func (in *opened) seekable(regular *os.File, unpacked io.Reader) (io.ReaderAt, int64, error) {
	if regular != nil {
		var start [4]byte
		_, _ = regular.ReadAt(start[:], 0) // a short file is reported by its format's reader
		if s := string(start[:]); s != zstdMagic && !strings.HasPrefix(s, gzipMagic) {
			size, err := regular.Seek(0, io.SeekEnd)
			return regular, size, err
		}
	}
	temp, err := newTempFile()
	if err != nil {
		return nil, 0, err
	}
	in.closers = append(in.closers, temp)
	if in.format == XLSX {
		unpacked = io.LimitReader(unpacked, MaxWorkbookBytes+1)
	}
	size, err := io.Copy(temp, unpacked)
	if err != nil {
		return nil, 0, readFailure(in.name, 0, err)
	}
	return temp, size, nil
}

// tempFile is private to the user, and gone after Close. Where the system
// allows, it has no name from the start, so a killed run leaves nothing.
type tempFile struct {
	*os.File
	named bool
}

func newTempFile() (*tempFile, error) {
	file, err := os.CreateTemp("", "kith-*")
	if err != nil {
		return nil, err
	}
	return &tempFile{file, os.Remove(file.Name()) != nil}, nil
}

func (t *tempFile) Close() error {
	err := t.File.Close()
	if t.named {
		return os.Remove(t.Name())
	}
	return err
}

type counted struct {
	src  io.Reader
	done *atomic.Int64
}

func (c counted) Read(into []byte) (int, error) {
	n, err := c.src.Read(into)
	c.done.Add(int64(n))
	return n, err
}
