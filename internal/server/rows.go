package server

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/kith/internal/job"
)

// row is a JSON object of cells by column name. As in a JSON Lines file, nested
// fields have dotted names, and an array is one cell.
type row struct{ cells []job.NamedCell }

// A name is copied into those of all the fields below it, so its length has a limit.
const maxColumnName = 256

func (r *row) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		if err := d.SkipValue(); err != nil {
			return err
		}
		return badRequest("%s must be an object of cells by column name", place(d.StackPointer()))
	}
	return r.readFields(d, "")
}

func (r *row) readFields(d *jsontext.Decoder, prefix string) error {
	if err := advance(d); err != nil {
		return err
	}
	for {
		key, err := d.ReadToken()
		if err != nil || key.Kind() == '}' {
			return err
		}
		column := prefix + key.String()
		if len(column) > maxColumnName {
			return badRequest("a column's name is over the limit of %d bytes", maxColumnName)
		}
		if err := r.readField(d, column); err != nil {
			return err
		}
	}
}

func (r *row) readField(d *jsontext.Decoder, column string) error {
	switch d.PeekKind() {
	case '{':
		return r.readFields(d, column+".")
	case '[':
		array, err := readArray(d)
		r.cells = append(r.cells, job.NamedCell{Column: column, Value: array})
		return err
	}
	var value scalar
	err := json.UnmarshalDecode(d, &value)
	r.cells = append(r.cells, job.NamedCell{Column: column, Value: string(value)})
	return err
}

// readArray gives the array that comes next as it is spelled.
func readArray(d *jsontext.Decoder) (string, error) {
	// The whole body is in the buffer, which starts here with a colon.
	unread, start, depth := d.UnreadBuffer(), d.InputOffset(), d.StackDepth()
	for {
		if err := advance(d); err != nil {
			return "", err
		}
		if d.StackDepth() == depth {
			return string(unread[bytes.IndexByte(unread, '[') : d.InputOffset()-start]), nil
		}
	}
}

func advance(d *jsontext.Decoder) error {
	const deepest = 64
	if d.StackDepth() > deepest {
		return badRequest("the JSON is nested deeper than the limit of %d", deepest)
	}
	_, err := d.ReadToken()
	return err
}
