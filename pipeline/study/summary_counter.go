package study

import (
	"cmp"
	"maps"
	"slices"

	"example.com/kith/pipeline"
)

// Counter makes a Summary from a stream of results, in memory that grows only
// with the groups and labels. It is not safe for concurrent use.
type Counter struct {
	cells   map[cellKey]*cell
	sizes   map[int]int // the rows of each group
	rows    int
	sampled int  // the texts in all the cells
	perCell int  // the most that one may hold
	several bool // labels a row
}

type outcome struct {
	label  string
	status pipeline.Status
}

type cellKey struct {
	group int
	outcome
}

// cell is the rows of one group that had one outcome.
type cell struct {
	count int
	texts sample
}

// NewCounter returns an empty Counter.
func NewCounter() *Counter {
	return &Counter{cells: map[cellKey]*cell{}, sizes: map[int]int{}, perCell: textsPerCell}
}

// Add counts the result for a text in a group. Groups are numbered from 0.
func (c *Counter) Add(group int, text string, result pipeline.Result) {
	c.rows++
	c.sizes[group]++
	c.several = c.several || result.Labels != nil
	s := newSampledText(text, result.Confidence)
	if len(result.Labels) == 0 {
		c.count(cellKey{group, outcome{result.Predicted, result.Status}}, s)
	}
	for _, label := range result.Labels {
		c.count(cellKey{group, outcome{label, result.Status}}, s)
	}
}

func (c *Counter) count(key cellKey, s sampledText) {
	counted := c.cells[key]
	if counted == nil {
		counted = &cell{}
		c.cells[key] = counted
	}
	counted.count++
	if counted.texts.offer(s, c.perCell) {
		c.sampled++
	}
	if c.sampled > textsInAll && c.perCell > typicalTexts {
		c.halveSamples()
	}
}

func (c *Counter) halveSamples() {
	c.perCell = max(c.perCell/2, typicalTexts)
	c.sampled = 0
	for _, each := range c.cells {
		each.texts = slices.Clone(each.texts[:min(len(each.texts), c.perCell)])
		c.sampled += len(each.texts)
	}
}

func (c *Counter) centres() *centres {
	var texts []string
	for _, each := range c.cells {
		for _, s := range each.texts {
			texts = append(texts, s.text)
		}
	}
	return newCentres(texts)
}

// Division is one way to divide the rows. Names has a name for each group, and groups of one
// name are joined; nil gives no groups. With a Period, the names sort by time.
type Division struct {
	By, Period string
	Names      []string
}

// CrossTable adds up the counts, with each group of the first division divided by the second.
func (c *Counter) CrossTable(first, second Division) *Summary {
	keys := slices.SortedFunc(maps.Keys(c.cells), func(a, b cellKey) int { return a.group - b.group })
	whole := c.group(c.centres(), "", keys, first, second)
	return &Summary{
		Breakdown: whole.Breakdown, SeveralLabels: c.several, Groups: whole.Groups,
		By: first.By, Period: first.Period, ThenBy: second.By, ThenPeriod: second.Period,
	}
}

// group takes keys in the order of their groups.
func (c *Counter) group(centres *centres, name string, keys []cellKey, divisions ...Division) Group {
	whole := outcomes{}
	rows := 0
	for i, key := range keys {
		whole.add(key.outcome, c.cells[key])
		if i == 0 || key.group != keys[i-1].group {
			rows += c.sizes[key.group]
		}
	}
	g := Group{Name: name, Breakdown: whole.breakdown(rows, centres)}
	if len(divisions) == 0 || divisions[0].Names == nil {
		return g
	}
	parts := map[string][]cellKey{}
	for _, key := range keys {
		part := divisions[0].Names[key.group]
		parts[part] = append(parts[part], key)
	}
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		g.Groups = append(g.Groups, c.group(centres, part, parts[part], divisions[1:]...))
	}
	if divisions[0].Period == "" {
		slices.SortStableFunc(g.Groups, func(a, b Group) int { return b.Rows - a.Rows })
	}
	return g
}

type outcomes map[outcome]*cell

func (o outcomes) add(key outcome, more *cell) {
	if o[key] == nil {
		o[key] = &cell{}
	}
	o[key].count += more.count
	for _, s := range more.texts {
		o[key].texts.offer(s, textsPerCell)
	}
}

func (o outcomes) breakdown(rows int, centres *centres) Breakdown {
	b := Breakdown{Rows: rows, Labels: []Count{}}
	for key, c := range o {
		count := Count{Label: key.label, Status: key.status, Count: c.count, Share: float64(c.count) / float64(b.Rows)}
		count.Typical = centres.nearest(c.texts)
		b.Labels = append(b.Labels, count)
	}
	statuses := pipeline.Statuses()
	slices.SortFunc(b.Labels, func(x, y Count) int {
		return cmp.Or(slices.Index(statuses, x.Status)-slices.Index(statuses, y.Status), y.Count-x.Count, cmp.Compare(x.Label, y.Label))
	})
	return b
}
