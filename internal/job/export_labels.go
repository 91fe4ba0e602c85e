package job

import (
	"slices"
	"strings"

	"example.com/kith/pipeline"
	"example.com/kith/pipeline/study"
)

// An export's labels are names of classes. Under a label map such as 1=2,2=3, they would be misread as those of a training file.

// movedClasses gives each class whose name the model's label map changes, with a label that the map turns into it, if there is one.
func movedClasses(m *pipeline.Model) map[string]string {
	keys := mappedLabels(m.Info().LabelMap)
	if keys == nil {
		return nil
	}
	mapped := func(label string) string {
		spelling, _ := study.Spell(label, nil, m) // a dropped label has none
		return spelling.Label
	}
	sources := map[string]string{}
	for _, key := range keys {
		sources[mapped(key)] = key
	}
	moved := map[string]string{}
	for _, class := range m.Classes() {
		if mapped(class) != strings.TrimSpace(class) {
			moved[class] = sources[class]
		}
	}
	return moved
}

// exportLead takes the model's own rows among the examples that name a moved class. It is the number that
// have the model's labels, as in an export, less the number that have others, as in the training file.
func (l *labelled) exportLead(m *pipeline.Model, moved map[string]string) (lead int) {
	if l.numbers == nil || len(moved) == 0 {
		return 0
	}
	isMoved := func(label string) bool {
		_, found := moved[label]
		return found
	}
	own, _ := exportedRows(m) // a model of prototypes has none
	for i := range l.examples {
		e := &l.examples[i]
		switch row := l.ownRow(own, e); {
		case row == nil || !isMoved(e.Label) && !slices.ContainsFunc(e.Labels, isMoved):
		case hasLabels(row, e.Label, e.Labels):
			lead++
		default:
			lead--
		}
	}
	return lead
}

// namesClasses reports whether the labels are not to be mapped. An export's columns
// alone do not settle that for new rows, if some label is only the map's.
func (l *labelled) namesClasses(m *pipeline.Model) bool {
	if !l.isExport {
		return l.exportLead(m, movedClasses(m)) > 0
	}
	keys, classes := mappedLabels(m.Info().LabelMap), m.Classes()
	isOnlyKey := func(label string) bool { return slices.Contains(keys, label) && !slices.Contains(classes, label) }
	if !slices.ContainsFunc(l.examples, func(e pipeline.Example) bool { return isOnlyKey(e.Label) || slices.ContainsFunc(e.Labels, isOnlyKey) }) {
		return true
	}
	own, _ := exportedRows(m)
	return slices.ContainsFunc(l.examples, func(e pipeline.Example) bool { return l.ownRow(own, &e) != nil })
}

// undoLabelMap respells the labels of a model's export, so that scoring maps them back to their classes.
func (r Runner) undoLabelMap(m *pipeline.Model, rows *labelled) error {
	moved := movedClasses(m)
	lead := rows.exportLead(m, moved)
	if lead == 0 && rows.isExport && len(moved) > 0 {
		r.tellMappedAgain(rows, m.Info().LabelMap)
	}
	if lead <= 0 {
		return nil
	}
	var err error
	undo := func(label *string) {
		source, isMoved := moved[*label]
		if isMoved && source == "" {
			err = badRow.with("label-map").sayf("the model's export cannot be scored: its label map would change the class %q, and turns no label into it", *label)
		} else if isMoved {
			*label = source
		}
	}
	for i := range rows.examples {
		e := &rows.examples[i]
		undo(&e.Label)
		for j := range e.Labels {
			undo(&e.Labels[j])
		}
	}
	return err
}

// tellMappedAgain is for a file of which only the columns suggest an export.
func (r Runner) tellMappedAgain(rows *labelled, labelMap string) {
	if labelMap != "" {
		file := rows.files[0].name
		r.tell(unspecifiedNotice.with("label-map").in(file).sayf(
			"%s has the columns of an export; if its labels have been through a label map already, %q maps them a second time", file, labelMap))
	}
}
