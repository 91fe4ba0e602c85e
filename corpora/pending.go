package corpora

import (
	"bufio"
	"errors"
	"io"
)

type parquetRow []byte

var errPending = errors.New("xlsx and Parquet are not built yet")

func openXLSX(*opened, io.ReaderAt, int64) (source, error)    { return nil, errPending }
func openParquet(*opened, io.ReaderAt, int64) (source, error) { return nil, errPending }

type pendingWriter struct{ source *int }

func newXLSXWriter(*bufio.Writer) *pendingWriter             { return &pendingWriter{} }
func newParquetWriter(*bufio.Writer, *Reader) *pendingWriter { return &pendingWriter{} }
func (*pendingWriter) begin([]Column) error                  { return errPending }
func (*pendingWriter) row(*Record, []Value) error            { return errPending }
func (*pendingWriter) end() error                            { return errPending }
