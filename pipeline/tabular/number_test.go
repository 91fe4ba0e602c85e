package tabular

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestReadNumber(t *testing.T) {
	for f, cells := range map[form]map[string]float64{
		plain:        {"12": 12, "-0": 0, "+7": 7, " 3 ": 3, "007": 7, "1e3": 1000, "−4": -4, "1 234": 1234, "1'234": 1234, "50%": 0.5, "$5": 5, "-$5": -5},
		dotDecimal:   {"1.5": 1.5, ".5": 0.5, "5.": 5, "0.123": 0.123, "1234.567": 1234.567, "1.234e2": 123.4, "1'234.567": 1234.567, "0.12345678901234567": 0.12345678901234567},
		commaDecimal: {"1,5": 1.5, "-0,125": -0.125, "1\u00a0234,5": 1234.5, "1,5E-3": 0.0015, "9,99 €": 9.99},
		commaGrouped: {"1,234.5": 1234.5, "1,234,567": 1234567, "12,34,567": 1234567, "$1,234.567": 1234.567},
		dotGrouped:   {"1.234,5": 1234.5, "1.234.567": 1234567},
		dotEither:    {"1.234": 1.234, "-999.000": -999},
		commaEither:  {"1,234": 1.234, "$12,500": 12.5},
	} {
		for cell, want := range cells {
			if got, gotForm := readNumber(cell); got != want || gotForm != f {
				t.Errorf("%q is %v of form %d, want %v of form %d", cell, got, gotForm, want, f)
			}
		}
	}
	for f, cells := range map[form][]string{
		missing:  {"", " ", "?", "NA", "n/a", "NULL", "NaN", "None", "-", "#N/A"},
		tooLarge: {"inf", "-Infinity", "1e39", "1e999", "400000000000000000000000000000000000000"},
		word:     {"five", "1o", "0x10", "1_000", "1e", "e5", "1,2,3", "1.2.3", "192.168.1.1", "2024-01-05", "1 2", "1,23.4", "1.5 2", "$", "%", ",", "--5", "1e1_0", "3+"},
	} {
		for _, cell := range cells {
			if _, got := readNumber(cell); got != f {
				t.Errorf("%q has form %d, want %d", cell, got, f)
			}
		}
	}
}

func TestFormattedNumbersHaveOneReading(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		thousandths := rapid.Map(rapid.IntRange(-2e6, 2e6), func(n int) float64 { return float64(n) / 1000 })
		want := rapid.OneOf(thousandths, rapid.Float64Range(-math.MaxFloat32, math.MaxFloat32)).Draw(t, "value")
		cell := formatNumber(want, rapid.Bool().Draw(t, "comma"))
		if got, f := readNumber(cell); got != want || f > commaDecimal {
			t.Fatalf("%q is %v of form %d", cell, got, f)
		}
	})
}

func FuzzReadNumber(f *testing.F) {
	for _, cell := range []string{"-12.5", "1,234.5", "1 234,5 €", "1e-5", "123456789.012345", "NA"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		got, form := readNumber(cell)
		if form < missing && !(math.Abs(got) <= math.MaxFloat32) {
			t.Fatalf("%q is %v", cell, got)
		}
		if want, err := strconv.ParseFloat(cell, 64); err == nil && form < missing && got != want {
			t.Fatalf("%q is %v, want %v", cell, got, want)
		}
		if _, _, bare := readBare(cell); bare {
			if slow, slowForm := readDressed(cell); slow != got || slowForm != form {
				t.Fatalf("%q is %v of form %d, but %v of form %d on the slow path", cell, got, form, slow, slowForm)
			}
		}
	})
}
