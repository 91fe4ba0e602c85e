package corpora

import (
	"encoding/base64"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// spelling writes the values of one Parquet type as text.
type spelling struct {
	kind  Type
	spell func(dst []byte, v parquet.Value) []byte
	bytes bool // the values are strings or raw bytes
}

func (s *spelling) isNull(v parquet.Value) bool {
	return v.IsNull() || v.Kind() == parquet.Double && math.IsNaN(v.Double()) || v.Kind() == parquet.Float && math.IsNaN(float64(v.Float()))
}

func (s *spelling) verbatim(v parquet.Value) bool { return s.bytes && utf8.Valid(v.ByteArray()) }

func spellingOf(t parquet.Type) spelling {
	var logical format.LogicalTypeValue
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	switch l := logical.(type) {
	case *format.DateType:
		return momentSpelling(Date, dateLayout, secondsPerDay*time.Second)
	case *format.TimeType:
		return momentSpelling(Text, clockLayout, unitOf(l.Unit))
	case *format.TimestampType:
		if l.IsAdjustedToUTC {
			return momentSpelling(Timestamp, time.RFC3339Nano, unitOf(l.Unit))
		}
		return momentSpelling(Timestamp, timestampLayout, unitOf(l.Unit))
	case *format.DecimalType:
		return spelling{kind: Number, spell: func(dst []byte, v parquet.Value) []byte {
			return append(dst, scaleDecimal(unscaled(v), int(l.Scale))...)
		}}
	case *format.UUIDType:
		return spelling{kind: Text, spell: func(dst []byte, v parquet.Value) []byte {
			id := v.ByteArray()
			return fmt.Appendf(dst, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}}
	case *format.IntType:
		if !l.IsSigned {
			return spelling{kind: Number, spell: appendUnsigned}
		}
	}
	switch t.Kind() {
	case parquet.Boolean:
		return spelling{kind: Bool, spell: appendPhysical}
	case parquet.Int96:
		return spelling{kind: Timestamp, spell: appendPhysical}
	case parquet.ByteArray, parquet.FixedLenByteArray:
		return spelling{kind: Text, spell: appendPhysical, bytes: true}
	}
	return spelling{kind: Number, spell: appendPhysical}
}

func appendPhysical(dst []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(dst, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(dst, integerOf(v), 10)
	case parquet.Float:
		return appendFloat(dst, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(dst, v.Double(), 64)
	case parquet.Int96: // nanoseconds of the day, and the Julian day
		const unixJulianDay = 2440588
		words := v.Int96()
		moment := time.Unix((int64(words[2])-unixJulianDay)*secondsPerDay, int64(words[1])<<32|int64(words[0]))
		return moment.UTC().AppendFormat(dst, timestampLayout)
	}
	if utf8.Valid(v.ByteArray()) {
		return append(dst, v.ByteArray()...)
	}
	return base64.StdEncoding.AppendEncode(dst, v.ByteArray())
}

func integerOf(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func appendUnsigned(dst []byte, v parquet.Value) []byte {
	if v.Kind() == parquet.Int32 {
		return strconv.AppendUint(dst, uint64(v.Uint32()), 10)
	}
	return strconv.AppendUint(dst, v.Uint64(), 10)
}

// unscaled returns a decimal's digits. As bytes it is big-endian two's complement.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return strconv.FormatInt(integerOf(v), 10)
	}
	bytes := v.ByteArray()
	n := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && bytes[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return n.String()
}

func unitOf(unit format.TimeUnit) time.Duration {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.Millisecond
	case *format.MicroSeconds:
		return time.Microsecond
	}
	return time.Nanosecond
}

func momentSpelling(kind Type, layout string, unit time.Duration) spelling {
	return spelling{kind: kind, spell: func(dst []byte, v parquet.Value) []byte {
		n, perSecond := integerOf(v), int64(time.Second/unit)
		if perSecond == 0 {
			return time.Unix(n*int64(unit/time.Second), 0).UTC().AppendFormat(dst, layout)
		}
		return time.Unix(n/perSecond, n%perSecond*int64(unit)).UTC().AppendFormat(dst, layout)
	}}
}

// scaleDecimal puts the point into an unscaled decimal's digits.
func scaleDecimal(digits string, scale int) string {
	if scale <= 0 {
		return digits
	}
	if scale > 1000 {
		return digits + "e-" + strconv.Itoa(scale)
	}
	unsigned := strings.TrimPrefix(digits, "-")
	sign := digits[:len(digits)-len(unsigned)]
	unsigned = strings.Repeat("0", max(scale+1-len(unsigned), 0)) + unsigned
	return sign + unsigned[:len(unsigned)-scale] + "." + unsigned[len(unsigned)-scale:]
}
