package job

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/kith/corpora"
	"example.com/kith/internal/cell"
	"example.com/kith/internal/parallel"
)

// A column is taken unasked only if its name says what it is, or if it is the
// only one that could serve. Otherwise the candidates are listed.

const (
	fewClasses     = 20 // the most values that a column of numbers can have and still look like a scale
	tooFewToRepeat = 10 // cells
)

// candidates returns the free columns that pass the first of the tests that any passes.
func (b *binding) candidates(tests ...func(col int) bool) []int {
	free := b.free()
	for _, test := range tests {
		passed := make([]bool, len(b.columns))
		_ = parallel.Each(context.Background(), len(free), func(i int) error { // no test fails
			passed[free[i]] = test(free[i])
			return nil
		})
		if slices.Contains(passed, true) {
			return slices.DeleteFunc(free, func(col int) bool { return !passed[col] })
		}
	}
	return nil
}

// free lists the columns that have no part yet.
func (b *binding) free() []int {
	isTaken := map[int]bool{}
	for _, col := range b.taken() {
		isTaken[col] = true
	}
	return slices.DeleteFunc(b.all(), func(col int) bool { return isTaken[col] || b.columns[col].Role == corpora.AsideRole })
}

func (s *sheet) withRole(role corpora.Role) int {
	return slices.IndexFunc(s.columns, func(c corpora.Column) bool { return c.Role == role })
}

// guess finds the columns to train on that were not given.
func (b *binding) guess() error {
	if err := b.checkText(); err != nil {
		return err
	}
	needsInput := len(b.text) == 0 && len(b.features) == 0 && (b.vectors == none || !b.wantsNoText)
	b.guessed = needsInput || b.label == none
	if needsInput {
		if err := b.takeText(b.textCandidates()); err != nil {
			return err
		}
	}
	if b.label == none {
		if err := b.guessLabel(); err != nil {
			return err
		}
	}
	if b.id == none && !b.sparse {
		b.guessID()
	}
	if !needsInput || b.vectors != none {
		return nil
	}
	b.lists = b.candidates(b.holdsLists)
	switch {
	case len(b.text) > 0:
		return nil
	case len(b.lists) > 0:
		return b.askForVectors()
	}
	features := b.candidates(b.couldBeFeature)
	// A single column of words is no table.
	if len(features) == 0 || len(features) == 1 && b.mayHoldText(features[0]) && b.profile(features[0]).isWords() {
		return b.guessText()
	}
	b.features = features
	b.unused = b.candidates(func(col int) bool { return !b.columns[col].InList && !b.isEmpty(col) })
	return nil
}

func (b *binding) textCandidates() []int {
	isDeclared := func(col int) bool { return b.columns[col].Role == corpora.TextRole }
	isNamed := func(col int) bool {
		return b.mayHoldText(col) && b.heading(col).is("text") && (b.has(col, cell.IsWords) || b.isEmpty(col)) && !b.holdsLists(col)
	}
	isNamedInPart := func(col int) bool {
		return b.heading(col).has("text") && !b.heading(col).has(labelWords) && b.holdsPhrases(col)
	}
	return b.candidates(isDeclared, isNamed, isNamedInPart, b.couldBeText)
}

// mayHoldText goes by what the format says of a column.
func (s *sheet) mayHoldText(col int) bool {
	c := &s.columns[col]
	return c.Role == corpora.NoRole && c.Nominal == nil && !c.InList &&
		(c.Type == corpora.Text || c.Type == corpora.Untyped || c.Type == corpora.Null)
}

// holdsPhrases is true of words that are more than the names of a few categories.
func (s *sheet) holdsPhrases(col int) bool {
	if !s.mayHoldText(col) || s.heading(col).is(labelWords) || s.isID(col) {
		return false
	}
	p := s.profile(col)
	return p.isWords() && (!p.repeats() || p.Words() >= 3) && !s.holdsLists(col)
}

func (s *sheet) couldBeText(col int) bool {
	h := s.heading(col)
	if h.endsIn(otherWords) || h.endsIn(themeWords) || h.endsIn(classWords) || !s.holdsPhrases(col) {
		return false
	}
	p := s.profile(col)
	isProse := p.Words() >= 6 || p.Words() >= 3 && !p.repeats()
	return 3*p.Filled >= p.Rows && (isProse || h.has(textWords))
}

// guessText settles for names or single words, if there is no prose.
func (b *binding) guessText() error {
	cols := b.textCandidates()
	if len(cols) == 0 {
		cols = b.candidates(b.holdsPhrases)
	}
	if len(cols) == 0 {
		return missingColumn.with("text").in(b.file).sayf(
			"%s has no column that looks like a text; name it with --text, or give --features. Its columns:\n%s", b.name, b.listAll())
	}
	return b.takeText(cols)
}

func (b *binding) takeText(cols []int) error {
	if len(cols) <= 1 {
		b.text = cols
		return nil
	}
	longest := slices.Clone(cols)
	slices.SortStableFunc(longest, func(x, y int) int { return cmp.Compare(b.profile(y).Words(), b.profile(x).Words()) })
	return ambiguousColumn.with("text").in(b.file).sayf("%s has %d columns that could be the text:\n%s\nChoose with %s, or join them with --text %s",
		b.name, len(cols), b.listLikeliest(longest), b.flagFor("text", longest[0]), Quote(strings.Join(b.names(cols[:2]...), ",")))
}

func (b *binding) guessLabel() error {
	cols := b.labelCandidates()
	switch {
	case len(cols) == 1 && !b.columns[cols[0]].InList:
		b.label = cols[0]
		return nil
	case len(cols) > 0:
		return b.askForLabel(cols)
	case b.withRole(corpora.TextRole) == none:
		return missingColumn.with("label").in(b.file).sayf(
			"%s has no column that looks like a label; name it with --label. Its columns:\n%s", b.name, b.listAll())
	case b.file == "":
		return missingColumn.with("label-from").sayf("%s holds texts without labels; if each file is a class, add --label-from file", b.name)
	}
	return missingColumn.in(b.file).sayf("%s holds texts without labels, or labels in a format that kith does not read; "+
		"save it as CSV or TSV with a column of labels, or start each line with __label__NAME", b.name)
}

func (b *binding) labelCandidates() []int {
	isDeclared := func(col int) bool {
		return b.columns[col].Role == corpora.LabelRole || b.columns[col].LabelNames != nil || b.columns[col].Name == "kith_label" // of an export
	}
	isNamed := func(col int) bool { return b.heading(col).is(labelWords) && !b.isEmpty(col) }
	hasX := b.named("x") != none
	isNamedByKind := func(col int) bool {
		h := b.heading(col)
		isKind := h.endsIn(classWords) || h.is(themeWords) || h.is(gradeWords) || h.is("y") && !hasX
		if !isKind || h.has("predicted pred") {
			return false
		}
		p := b.profile(col)
		return b.mayHoldLabels(col) && (p.isWords() && !h.is(textWords) || p.Distinct() <= fewClasses)
	}
	// Without a header, a few values set the label apart from a query or a user's name.
	hasFewClasses := func(col int) bool {
		return !b.header && b.couldBeLabel(col) && b.profile(col).Distinct() <= fewClasses
	}
	isTooShortToTell := func(col int) bool {
		p := b.profile(col)
		return p.Rows <= tooFewToRepeat && b.mayHoldLabels(col) && p.Fractions == 0 && p.Distinct() > 1
	}
	return b.candidates(isDeclared, isNamed, isNamedByKind, hasFewClasses, b.couldBeLabel, isTooShortToTell)
}

func (s *sheet) mayHoldLabels(col int) bool {
	const longest = 8 // words
	h := s.heading(col)
	namesClasses := h.has(labelWords) || h.has(classWords) || h.has(themeWords) // as "category_id" does
	if !namesClasses && s.isID(col) {
		return false
	}
	if s.columns[col].Type == corpora.JSON && s.has(col, func(value string) bool { return strings.Contains(value, "{") }) {
		return false // objects, into which a path must reach
	}
	p := s.profile(col)
	return p.Filled > 0 && !p.mostly(p.Dates+p.Links) && p.Words() < longest && (!p.isWords() || !s.holdsVectors(col))
}

// couldBeLabel takes no account of how many rows are filled, since people label part of a sheet.
func (s *sheet) couldBeLabel(col int) bool {
	c, h := &s.columns[col], s.heading(col)
	if s.isEmpty(col) { // the labels may be yet to come, and then no other column should stand in
		return h.is(labelWords) || h.endsIn(classWords)
	}
	p := s.profile(col)
	if !s.mayHoldLabels(col) || p.Fractions > 0 || p.Distinct() == 1 {
		return false
	}
	if c.Unnamed && s.header { // more often a text that has spilled over
		return p.repeats()
	}
	return p.repeats() || p.Distinct() == 2 || p.isWords() && (!p.isUnique() || p.Filled <= tooFewToRepeat)
}

func (b *binding) askForLabel(cols []int) error {
	const offered = 2
	slices.SortStableFunc(cols, func(x, y int) int { return b.unlikeLabel(x) - b.unlikeLabel(y) })
	if col := b.named("label"); col != none && col != cols[0] && b.isEmpty(col) { // as pick writes it
		return ambiguousColumn.with("label").in(b.file).sayf("the column %q of %s is empty; fill it in, or choose another, such as %s",
			b.columns[col].Name, b.name, b.flagFor("label", cols[0]))
	}
	var flags []string
	for _, col := range cols[:min(len(cols), offered)] {
		flags = append(flags, b.flagFor("label", col))
	}
	if flag := b.indicatorsFlag(cols); flag != "" {
		flags = append(flags, "with "+flag+" if each column is a label")
	}
	return ambiguousColumn.with("label").in(b.file).sayf("%s has %s that could be the label:\n%s\nChoose with %s",
		b.name, plural(len(cols), "column"), b.listLikeliest(cols), strings.Join(flags, " or "))
}

// unlikeLabel counts the signs against a column. Numbers come after all words, being more often counts or codes.
func (s *sheet) unlikeLabel(col int) (signs int) {
	c, p := &s.columns[col], s.profile(col)
	lesser := []bool{c.InList, strings.Contains(c.Name, "."), p.Distinct() > fewClasses}
	if !p.isWords() {
		signs = len(lesser) + 1
	}
	for _, isSign := range lesser {
		if isSign {
			signs++
		}
	}
	return signs
}

// isID reports whether a column identifies or numbers something, and so is never a feature.
func (s *sheet) isID(col int) bool {
	c, h := &s.columns[col], s.heading(col)
	isKey := func() bool {
		p := s.profile(col)
		return p.isUnique() && p.Fractions == 0 && p.Words() < 1.5
	}
	switch {
	case c.Nominal != nil || s.sparse:
		return false
	case h.endsIn(idWords), len(h) > 1 && h[0] == "id":
		return true
	case c.Unnamed:
		return s.isSerial(col) || s.header && col == 0 && isKey()
	}
	isRunTogether := len(h) == 1 && strings.HasSuffix(h[0], "id") && len(h[0]) > 5 // "userid", but not "humid"
	return (h.is(indexNames) || len(h) > 1 && h.endsIn("no nr key") || isRunTogether) && isKey()
}

// guessID finds the column that names each row. The ids of people and products are not kept.
func (b *binding) guessID() {
	isNamed := func(col int) bool { return b.heading(col).is(idWords) }
	isOfTheRow := func(col int) bool {
		h := b.heading(col)
		return len(h) == 2 && h.endsIn(idWords) && h[:1].is(recordWords) && b.profile(col).isUnique()
	}
	if cols := b.candidates(isNamed, isOfTheRow); len(cols) == 1 {
		b.id = cols[0]
		b.guessed = true
	}
}

// couldBeFeature reports whether a column holds numbers or categories.
func (s *sheet) couldBeFeature(col int) bool {
	const fewRows = 20
	c := &s.columns[col]
	if c.Nominal != nil || s.sparse {
		return true
	}
	if c.Type == corpora.JSON || c.InList || c.Unnamed && s.header || s.isID(col) {
		return false
	}
	p := s.profile(col)
	isCategories := p.Filled > 0 && (p.repeats() || p.Distinct() < p.Filled && p.Filled < fewRows)
	return p.mostly(p.Numbers) || isCategories && !p.mostly(p.Dates+p.Links)
}
