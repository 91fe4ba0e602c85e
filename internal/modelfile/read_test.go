package modelfile

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"
)

type label string

type part struct {
	Weights []float32
	Name    label
}

type embedded struct{ Codes []int8 }

type state struct {
	embedded
	Count   int
	On      bool
	Limit   float64
	Labels  []label
	Starts  []int64
	Text    []byte
	Sizes   []int
	Renames map[string]string
	When    time.Time
	Main    part
	Extra   *part
	Parts   []*part
	Nested  [][]uint16
	scratch int
}

func sample() *state {
	return &state{
		embedded: embedded{[]int8{-1, 2}}, Count: math.MaxInt, On: true, Limit: math.Inf(1),
		Labels: []label{"", "neg", "\xff not UTF-8"}, Starts: []int64{0, -1 << 60}, Text: bytes.Repeat([]byte("abc"), 30),
		Sizes: []int{3, 4}, Renames: map[string]string{"1": "neg", "5": "pos"}, When: time.Unix(1e9, 0).UTC(),
		Main: part{[]float32{}, "main"}, Parts: []*part{{[]float32{0.5}, "a"}, nil, {}}, Nested: [][]uint16{{1}, nil},
	}
}

func encode(t testing.TB, state any) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, 3, state); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func save(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadAndMapGiveBackTheState(t *testing.T) {
	want := sample()
	want.Text = bytes.Repeat([]byte("several blocks "), blockSize/5)
	want.scratch = 7
	data := encode(t, want)
	want.scratch = 0
	if Size(want) != int64(len(data)) || !bytes.Equal(data, encode(t, want)) {
		t.Errorf("Size is %d for %d bytes, or a second write differs", Size(want), len(data))
	}
	path := save(t, data)
	var read, mapped state
	if err := Read(path, 3, &read); err != nil || !reflect.DeepEqual(&read, want) {
		t.Errorf("Read gave another state (%v)", err)
	}
	mapping, err := Map(path, 3, &mapped)
	if err != nil || !reflect.DeepEqual(&mapped, want) {
		t.Fatalf("Map gave another state (%v)", err)
	}
	if uintptr(unsafe.Pointer(&mapped.Text[0]))%64 != 0 || cap(mapped.Starts) != len(mapped.Starts) {
		t.Error("a section is misaligned, or an append would overwrite the next")
	}
	if err := errors.Join(mapping.Close(), mapping.Close()); err != nil || !slices.Equal(mapped.Labels, want.Labels) {
		t.Errorf("after Close: labels %q, %v", mapped.Labels, err)
	}
}

func TestAnyPartsComeBack(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var got, want struct{ Parts []part }
		want.Parts = rapid.Make[[]part]().Draw(r, "parts")
		if err := decode(encode(t, &want), 3, &got); err != nil || !reflect.DeepEqual(got, want) {
			r.Fatalf("got %v (%v)", got, err)
		}
	})
}

// The bytes are spelled out from the description of the format, which old files rely on.
func TestFormatIsAsDescribed(t *testing.T) {
	body, _ := hex.DecodeString("3a00000000000000" + "0d00000000000000" + // file and directory sizes
		"007b00" + "022e414804" + "022e427302" + "000000" + // the directory, then padding
		"01000200" + "00000000" + "6869")
	table := crc32.MakeTable(crc32.Castagnoli)
	sum := crc32.Checksum(binary.LittleEndian.AppendUint32(nil, crc32.Checksum(body, table)), table)
	want := append(binary.LittleEndian.AppendUint32([]byte("\x89KITH\r\n\x00\x03\x00\x00\x00"), sum), body...)
	got := encode(t, &struct {
		A []uint16
		B string
	}{[]uint16{1, 2}, "hi"})
	if !bytes.Equal(got, want) {
		t.Errorf("got\n%x, want\n%x", got, want)
	}
}

func TestFieldsMayComeAndGo(t *testing.T) {
	later := struct {
		Added string
		Main  struct{ Name string }
	}{Added: "default"}
	if err := decode(encode(t, sample()), 3, &later); err != nil || later.Added != "default" || later.Main.Name != "main" {
		t.Errorf("got %+v (%v)", later, err)
	}
	var retyped struct{ Starts []float64 }
	if err := decode(encode(t, sample()), 3, &retyped); !errors.Is(err, ErrCorrupt) {
		t.Errorf("a field of another type gave %v", err)
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	good := encode(t, sample())
	changed := func(at int, value byte) []byte {
		data := slices.Clone(good)
		data[at] = value
		return data
	}
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"empty": {nil, ErrForeign}, "table": {[]byte("label,text\n"), ErrForeign},
		"start only": {good[:12], ErrTruncated}, "half": {good[:len(good)/2], ErrTruncated},
		"vast size": {changed(fileSizeAt+6, 1), ErrTruncated}, "longer": {append(slices.Clone(good), 0), ErrCorrupt},
		"newer": {changed(versionAt, 4), ErrNewer}, "older": {changed(versionAt, 2), ErrOlder},
		"flipped": {changed(len(good)-1, 9), ErrCorrupt},
	} {
		path := save(t, c.data)
		_, mapErr := Map(path, 3, new(state))
		if err := Read(path, 3, new(state)); !errors.Is(err, c.want) || !errors.Is(mapErr, c.want) {
			t.Errorf("%s: got %v and %v, want %v", name, err, mapErr, c.want)
		}
	}
	for at := range good {
		if decode(changed(at, good[at]^1), 3, new(state)) == nil {
			t.Errorf("a flipped bit at %d went unseen", at)
		}
	}
}

func TestMapReadsAPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a pipe has no path here")
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if err := errors.Join(Write(writer, 3, sample()), writer.Close()); err != nil {
		t.Fatal(err)
	}
	got := new(state)
	if _, err := Map(fmt.Sprint("/dev/fd/", reader.Fd()), 3, got); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v (%v)", got, err)
	}
}

// FuzzDecode mends the size and checksum, so that the damage reaches the directory and sections.
func FuzzDecode(f *testing.F) {
	f.Add(encode(f, sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if data = slices.Clone(data); len(data) >= directoryAt {
			binary.LittleEndian.PutUint64(data[fileSizeAt:], uint64(len(data)))
			binary.LittleEndian.PutUint32(data[checksumAt:], checksum([][]byte{data[fileSizeAt:]}))
		}
		var first, second state
		if decode(data, 3, &first) != nil {
			return
		}
		again := encode(t, &first)
		if err := decode(again, 3, &second); err != nil || !bytes.Equal(encode(t, &second), again) {
			t.Errorf("an accepted state did not survive saving (%v)", err)
		}
	})
}

func BenchmarkWrite15MB(b *testing.B) {
	model := &state{Text: bytes.Repeat([]byte{1}, 15<<20)}
	for b.Loop() {
		if err := Write(io.Discard, 3, model); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkMap450MB(b *testing.B) {
	path := save(b, encode(b, &state{Text: make([]byte, 450<<20)}))
	for b.Loop() {
		mapping, err := Map(path, 3, new(state))
		if err != nil {
			b.Fatal(err)
		}
		mapping.Close()
	}
}
