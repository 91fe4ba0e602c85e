package job

import "example.com/kith/corpora"

// Decision is a reviewer's new label for a row.
type Decision struct {
	Row      int    `json:"row"`
	Label    string `json:"label"`
	NewLabel string `json:"new_label"`
	Text     string `json:"text"`
}

// WriteDecisions writes a table that Update takes for relabelling.
func (r Runner) WriteDecisions(out Output, decisions []Decision) error {
	columns := []corpora.Column{numberColumn(rowColumn), textColumn("label"), textColumn(newLabelColumn), textColumn("text")}
	return r.write(out, noInput(), columns, func(w *corpora.Writer) error {
		text := corpora.StringValue
		for _, d := range decisions {
			values := []corpora.Value{corpora.NumberValue(float64(d.Row)), text(d.Label), text(d.NewLabel), text(d.Text)}
			if err := w.Write(corpora.Record{}, values); err != nil {
				return err
			}
		}
		return nil
	})
}
