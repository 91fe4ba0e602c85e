package corpora

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// labelAttributes finds the attributes of a multi-label ARFF file that are its
// labels: those that Mulan's XML file beside it lists, or that MEKA's "-C n" in
// the relation's name counts. It returns nil for a file with a single class.
func labelAttributes(path, relation string, attributes []Column) []int {
	var labels []int
	listed := mulanLabels(strings.TrimSuffix(path, filepath.Ext(path)) + ".xml")
	from, to := mekaRange(relation, attributes)
	for i, c := range attributes {
		if listed[c.Name] || len(listed) == 0 && from <= i && i < to {
			if !slices.Equal(c.Nominal, []string{"0", "1"}) {
				return nil
			}
			labels = append(labels, i)
		}
	}
	if len(labels) < 2 {
		return nil
	}
	return labels
}

func mulanLabels(path string) map[string]bool {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	names := map[string]bool{}
	for decoder := xml.NewDecoder(file); ; {
		token, err := decoder.Token()
		if err != nil {
			return names
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "label" && len(start.Attr) > 0 {
			names[start.Attr[0].Value] = true
		}
	}
}

// mekaRange reads "-C n": the first n attributes, or the last if n is negative.
// Mulan's copies keep a positive n but move the labels to the end, which shows
// in names that share a prefix.
func mekaRange(relation string, attributes []Column) (from, to int) {
	_, option, _ := strings.Cut(relation, ": -C ")
	n, _ := strconv.Atoi(strings.Trim(firstWord(option), `'"`))
	all := len(attributes)
	switch {
	case n == 0 || n >= all || n <= -all:
		return 0, 0
	case n < 0:
		return all + n, all
	case sharePrefix(attributes[all-n:]) && !sharePrefix(attributes[:n]) && !sharePrefix(attributes[all-n-1:]):
		return all - n, all
	}
	return 0, n
}

func sharePrefix(columns []Column) bool {
	prefix := columns[0].Name[:min(len(columns[0].Name), 3)]
	return !slices.ContainsFunc(columns, func(c Column) bool { return !strings.HasPrefix(c.Name, prefix) })
}
