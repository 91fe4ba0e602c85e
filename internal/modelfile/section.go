package modelfile

import (
	"encoding"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unsafe"
)

type kind byte

const (
	group  kind = '{'
	null   kind = '0'
	number kind = 'n'
	text   kind = 's'
	texts  kind = 'S'
	other  kind = 'j'
)

type section struct {
	name string
	kind kind
	data []byte
}

func kindOf(t reflect.Type) kind {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		return number
	case reflect.String:
		return text
	case reflect.Struct:
		// A type such as time.Time keeps its value in unexported fields.
		if !t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
			return group
		}
	case reflect.Slice:
		return sliceKind(t.Elem().Kind())
	}
	return other
}

func sliceKind(element reflect.Kind) kind {
	kinds := [reflect.UnsafePointer + 1]kind{
		reflect.Int8: 'b', reflect.Uint8: 'B', reflect.Int16: 'h', reflect.Uint16: 'H',
		reflect.Int32: 'i', reflect.Uint32: 'I', reflect.Int64: 'q', reflect.Uint64: 'Q',
		reflect.Float32: 'f', reflect.Float64: 'd', reflect.String: texts,
		reflect.Struct: group, reflect.Pointer: group, reflect.Slice: group,
	}
	if k := kinds[element]; k != 0 {
		return k
	}
	return other
}

// flatten appends the sections of v.
func flatten(sections []section, name string, v reflect.Value) ([]section, error) {
	if (v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice) && v.IsNil() {
		return append(sections, section{name, null, nil}), nil
	}
	if v.Kind() == reflect.Pointer {
		return flatten(sections, name, v.Elem())
	}
	k := kindOf(v.Type())
	data, err := encodeValue(k, v)
	if err != nil {
		return nil, fmt.Errorf("saving %s: %w", name, err)
	}
	sections = append(sections, section{name, k, data})
	if k == group {
		err = eachPart(name, v, func(name string, part reflect.Value) (err error) {
			sections, err = flatten(sections, name, part)
			return err
		})
	}
	return sections, err
}

// restore sets v from its sections.
func restore(sections map[string]section, name string, v reflect.Value) error {
	s, found := sections[name]
	switch {
	case !found:
		return nil
	case s.kind == null:
		v.SetZero()
		return nil
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return restore(sections, name, v.Elem())
	case s.kind != kindOf(v.Type()) || !decodeValue(s, v):
		return fmt.Errorf("%w (bad section %s)", ErrCorrupt, name)
	case s.kind != group:
		return nil
	}
	if v.Kind() == reflect.Slice {
		// Counting the elements, rather than reading a length, bounds memory by the file's size.
		n := 0
		for sections[elementName(name, n)].kind != 0 {
			n++
		}
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	}
	return eachPart(name, v, func(name string, part reflect.Value) error { return restore(sections, name, part) })
}

func elementName(slice string, i int) string { return slice + "." + strconv.Itoa(i) }

// eachPart visits the elements of a slice or the exported fields of a struct.
func eachPart(name string, v reflect.Value, visit func(name string, part reflect.Value) error) error {
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			if err := visit(elementName(name, i), v.Index(i)); err != nil {
				return err
			}
		}
		return nil
	}
	for field, part := range v.Fields() {
		if field.IsExported() || field.Anonymous && part.Kind() == reflect.Struct {
			if err := visit(name+"."+field.Name, part); err != nil {
				return err
			}
		}
	}
	return nil
}

func encodeValue(k kind, v reflect.Value) (data []byte, err error) {
	switch k {
	case group:
	case number:
		data = binary.LittleEndian.AppendUint64(nil, math.Float64bits(v.Float()))
	case text:
		data = []byte(v.String())
	case texts:
		for i := range v.Len() {
			data = appendString(data, v.Index(i).String())
		}
	case other:
		data, err = json.Marshal(v.Interface())
	default:
		data = unsafe.Slice((*byte)(v.UnsafePointer()), v.Len()*int(v.Type().Elem().Size()))
	}
	return data, err
}

// decodeValue copies strings, since labels and names outlive a mapping.
func decodeValue(s section, v reflect.Value) (ok bool) {
	switch s.kind {
	case group:
	case number:
		if len(s.data) != 8 {
			return false
		}
		v.SetFloat(math.Float64frombits(binary.LittleEndian.Uint64(s.data)))
	case text:
		v.SetString(string(s.data))
	case texts:
		return decodeStrings(s.data, v)
	case other:
		return json.Unmarshal(s.data, v.Addr().Interface()) == nil
	default:
		element := v.Type().Elem()
		n := len(s.data) / int(element.Size())
		if n == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		} else {
			v.Set(reflect.SliceAt(element, unsafe.Pointer(&s.data[0]), n))
		}
		return len(s.data) == n*int(element.Size())
	}
	return true
}

func decodeStrings(data []byte, v reflect.Value) bool {
	var all []string
	for len(data) > 0 {
		s, rest, ok := cutString(data)
		if !ok {
			return false
		}
		all, data = append(all, s), rest
	}
	v.Set(reflect.MakeSlice(v.Type(), len(all), len(all)))
	for i, s := range all {
		v.Index(i).SetString(s)
	}
	return true
}

func appendString(data []byte, s string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(s))), s...)
}

func cutString(data []byte) (s string, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return "", nil, false
	}
	return string(data[n:][:size]), data[n:][size:], true
}

// checkByteOrder guards the slices of numbers, which are never converted.
func checkByteOrder() error {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return errors.New("model files need a little-endian machine")
	}
	return nil
}
