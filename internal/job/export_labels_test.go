package job

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"example.com/kith/pipeline"
)

// shifted trains on 14, 13 and 13 rows of the labels 0, 1 and 2, which become 1, 2 and 3.
func shifted(t *testing.T, header, row string) (m *pipeline.Model, data Source) {
	data = file(t, "data.csv", table(header, row))
	m, _, err := Runner{}.Train(t.Context(), data, pipeline.Options{NoTune: true, LabelMap: "0=1,1=2,2=3"})
	if err != nil {
		t.Fatal(err)
	}
	return m, data
}

func exportOf(t *testing.T, m *pipeline.Model) Source {
	var rows strings.Builder
	if err := (Runner{}).Export(m, Output{Stream: &rows}); err != nil {
		t.Fatal(err)
	}
	return file(t, "export.csv", rows.String())
}

func TestAnExportIsNotMappedAgain(t *testing.T) {
	want := map[string]int{"1": 14, "2": 13, "3": 13}
	for header, row := range map[string]string{"review,label": "^,~", "row,text,label": "#,^,~"} {
		m, data := shifted(t, header, row)
		export := exportOf(t, m)
		path := filepath.Join(t.TempDir(), "m.kith")
		if err := m.Save(path); err != nil {
			t.Fatal(err)
		}
		for _, src := range []Source{data, export} {
			e, err := Runner{}.Evaluate(t.Context(), m, src)
			if err != nil {
				t.Fatal(err)
			}
			c, err := Runner{}.Compare(t.Context(), Source{Paths: []string{path}}, src.Paths, pipeline.Options{NoTune: true})
			if err != nil {
				t.Fatal(err)
			}
			evaluated, compared := map[string]int{}, map[string]int{}
			for i, class := range e.Classes {
				evaluated[class.Label] = class.Support
				compared[class.Label] = c.Models[0].Classes[i].Support
			}
			if !maps.Equal(evaluated, want) || !maps.Equal(compared, want) {
				t.Errorf("%s, %s: evaluate has %v and compare %v, want %v", header, filepath.Base(src.Paths[0]), evaluated, compared, want)
			}
		}
		applied, err := Runner{}.Update(t.Context(), path, Edits{Add: export.Paths}, Source{})
		if err != nil || applied.Present != 40 || applied.Rows != 40 {
			t.Errorf("%s: adding the export gives %+v, %v; want 40 rows, all present", header, applied, err)
		}
	}
}

func TestAClassThatNoLabelMapsToIsNamed(t *testing.T) {
	m, _ := shifted(t, "review,label", "^,~")
	m, _, err := m.Update(t.Context(), pipeline.Changes{Relabel: []pipeline.Relabel{{Ref: pipeline.Ref{Row: 1}, Label: "0"}}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := (Runner{}).Evaluate(t.Context(), m, exportOf(t, m)); err == nil || !strings.Contains(err.Error(), `would change the class "0"`) {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatMayBeAnExportGetsANotice(t *testing.T) {
	m, data := shifted(t, "review,label", "^,~")
	notices := 0
	r := Runner{Notice: func(d Diagnostic) { notices += strings.Count(d.Message, "a second time") }}
	doubtful := file(t, "other.csv", table("row,text,label", "#,not ^,~"))
	options := pipeline.Options{NoTune: true, LabelMap: m.Info().LabelMap}
	_, evaluateErr := r.Evaluate(t.Context(), m, doubtful)
	_, _, trainErr := r.Train(t.Context(), doubtful, options)
	_, compareErr := r.Compare(t.Context(), data, doubtful.Paths, options)
	if evaluateErr != nil || trainErr != nil || compareErr != nil || notices != 3 {
		t.Errorf("got %d notices, want 3; errors %v, %v, %v", notices, evaluateErr, trainErr, compareErr)
	}
}

func savedModel(t *testing.T, options pipeline.Options) string {
	m, _, err := Runner{}.Train(t.Context(), file(t, "data.csv", table("review,label", "^,~")), options)
	path := filepath.Join(t.TempDir(), "m.kith")
	if err != nil || m.Save(path) != nil {
		t.Fatal("no model:", err)
	}
	return path
}

func TestNewRowsWithAnExportsColumnsAreMapped(t *testing.T) {
	path := savedModel(t, pipeline.Options{NoTune: true, LabelMap: "0=bad,1=fair,2=good"})
	applied, err := Runner{}.Update(t.Context(), path, Edits{Add: file(t, "new.csv", "row,text,label\n1,quite new,2\n2,newer,0\n").Paths}, Source{})
	if err != nil || applied.Added != 2 || len(applied.NewClasses) > 0 {
		t.Errorf("got %+v, %v; want 2 rows in the classes that there were", applied, err)
	}
}

func TestABareListRemovesRows(t *testing.T) {
	for _, name := range []string{"rows.txt", "rows.csv", "rows"} {
		applied, err := Runner{}.Update(t.Context(), savedModel(t, pipeline.Options{NoTune: true}), Edits{Remove: file(t, name, "2\n3\n").Paths}, Source{})
		if err != nil || applied.Rows != 38 {
			t.Errorf("%s: got %+v, %v; want 38 rows", name, applied, err)
		}
	}
}
