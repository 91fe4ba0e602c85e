package corpora

import (
	"fmt"
	"slices"
)

// notes collects what the user should be told.
type notes struct {
	said    []string
	tallies []*tally
}

// tally counts one kind of event over all inputs.
type tally struct {
	count      int
	noun, what string
	file       string // of the first event
	line       int
}

func (n *notes) say(format string, args ...any) {
	n.said = append(n.said, fmt.Sprintf(format, args...))
}

// tally returns the counter for a notice that reads "3 nouns what".
func (n *notes) tally(file, noun, what string) *tally {
	i := slices.IndexFunc(n.tallies, func(t *tally) bool { return t.noun == noun && t.what == what })
	if i < 0 {
		i, n.tallies = len(n.tallies), append(n.tallies, &tally{noun: noun, what: what})
	}
	if n.tallies[i].count == 0 {
		n.tallies[i].file = file
	}
	return n.tallies[i]
}

func (t *tally) add(line, count int) {
	if t.count == 0 {
		t.line = line
	}
	t.count += count
}

func (n *notes) list() []string {
	list := slices.Clone(n.said)
	for _, t := range n.tallies {
		if t.count == 0 {
			continue
		}
		notice := plural(t.count, t.noun) + " " + t.what
		if t.line > 0 {
			notice += fmt.Sprintf(" (first in %s, line %d)", t.file, t.line)
		}
		list = append(list, notice)
	}
	return list
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
