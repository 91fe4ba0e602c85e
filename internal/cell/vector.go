package cell

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReadVector reads a list of numbers as JSON, NumPy, PyTorch, Python or PostgreSQL writes it. It is nil for a missing value.
func ReadVector(text string) ([]float32, error) {
	text = unwrapList(text)
	if IsMissingNumber(text) {
		return nil, nil
	}
	var items []string
	switch {
	case strings.Contains(text, "..."):
		return nil, errors.New(`it was cut short by "..." when it was printed; save each as a list, by its tolist()`)
	case strings.Contains(text, ";"): // commas are then decimal
		items = strings.Split(strings.ReplaceAll(text, ",", "."), ";")
	case strings.Contains(text, ","):
		items = strings.Split(text, ",")
	default:
		items = strings.Fields(text)
	}
	vector := make([]float32, len(items))
	for i, item := range items {
		item = strings.Trim(strings.TrimSpace(item), `"'`)
		if _, inner, isCall := strings.Cut(item, "("); isCall { // np.float32(0.5)
			item = strings.TrimSuffix(inner, ")")
		}
		number, err := strconv.ParseFloat(item, 32)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, fmt.Errorf("its item %d, %.30q, is not a number", i+1, item)
		}
		vector[i] = float32(number)
	}
	return vector, nil
}

// unwrapList takes off the brackets, and a call around them such as array([...], dtype=float32).
func unwrapList(text string) string {
	if name, list, isCall := strings.Cut(text, "(["); isCall && !strings.ContainsAny(strings.TrimSpace(name), "[,; ") {
		text = list
		if end := strings.LastIndex(list, "]"); end >= 0 {
			text = list[:end]
		}
	}
	return strings.Trim(text, "[](){} \t\r\n")
}

// IsNumberList reports whether a cell holds several numbers. It reads only the start of a long one.
// A few whole numbers without brackets do not count: they are more often a phone number or a code.
func IsNumberList(text string) bool {
	const enough, few, separators = 256, 8, ",; \n"
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) && !strings.Contains(text, "(") { // most texts, quickly
		return false
	}
	if len(text) > enough {
		text = text[:max(strings.LastIndexAny(text[:enough], separators), 0)]
	}
	list := strings.TrimRight(unwrapList(text), separators)
	const spelling = separators + "0123456789+-.eE\t\r\"'" + "npfloat()" // of np.float32(0.5) too
	if !strings.ContainsAny(list, separators) || strings.Trim(list, spelling) != "" {
		return false
	}
	list, _, _ = strings.Cut(list, "...")
	vector, _ := ReadVector(strings.TrimRight(list, separators))
	return len(vector) > 1 && (len(vector) >= few || strings.ContainsAny(text, "[{(.")) && IsWords(text)
}

// WriteVector gives JSON that ReadVector reads back to the same numbers.
func WriteVector(vector []float32) string {
	text := []byte{'['}
	for i, x := range vector {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendFloat(text, float64(x), 'g', -1, 32)
	}
	return string(append(text, ']'))
}
