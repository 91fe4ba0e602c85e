package pipeline

import (
	"math"

	"example.com/kith/knn/vector"
)

// Info describes a model.
type Info struct {
	Format   int            `json:"format"` // the version of the file format
	Settings Settings       `json:"settings"`
	Rows     int            `json:"rows"`
	Classes  map[string]int `json:"classes"` // the rows of each
	Terms    int            `json:"terms"`   // the width of the vectors
	Postings int            `json:"postings"`
	Bytes    int64          `json:"bytes"`
	Features []string       `json:"features,omitempty"`
	Layout   Layout         `json:"columns"`
	LabelMap string         `json:"label_map,omitempty"`
	// Calibrated is false if confidence is the bare vote share.
	Calibrated bool `json:"calibrated"`
	Abstention
	Reduced    string       `json:"reduced,omitempty"` // the methods
	Prototypes int          `json:"prototypes,omitempty"`
	Changes    ChangeCounts `json:"changes"` // since training, and so since calibration
	// TellingTerms are those that most set each class apart. Only Inspect finds them.
	TellingTerms map[string][]string `json:"telling_terms,omitempty"`
}

// Info is quick.
func (m *Model) Info() Info {
	s := m.state
	info := Info{
		Format: formatVersion, Settings: m.Settings(), Rows: s.Rows.len(), Classes: sizesByName(s.Rows.Labels, s.Classes),
		Terms: s.Spaces[0].width(), Bytes: m.Size(), Features: m.Features(), Layout: s.Layout, LabelMap: s.Labels.Map,
		Calibrated: s.Plan.Calibration != nil, Abstention: s.Abstention, Changes: s.Changes,
	}
	if index := s.Members[0].Index; index != nil {
		info.Postings = len(index.Rows.Cols)
	}
	if s.Reduction != nil {
		info.Reduced, info.Prototypes = s.Reduction.Methods, s.Reduction.Prototypes
	}
	return info
}

// Inspect is Info with the telling terms, for which it reads every row.
func (m *Model) Inspect() (Info, error) {
	const shown = 8
	s, info := m.state, m.Info()
	vectors, err := s.vectors()
	if err != nil {
		return Info{}, err
	}
	totals, sums := make([]float64, info.Terms), make([]float64, info.Terms)
	for i, col := range vectors.Cols {
		totals[col] += float64(vectors.Values[i])
	}
	rowsOf := make([][]int, len(s.Classes))
	for row, class := range s.Rows.Labels {
		rowsOf[class] = append(rowsOf[class], row)
	}
	info.TellingTerms = map[string][]string{}
	for class, rows := range rowsOf {
		var touched []uint32
		for _, row := range rows {
			r := vectors.Row(row)
			for i, col := range r.Cols {
				if sums[col] == 0 {
					touched = append(touched, col)
				}
				sums[col] += float64(r.Values[i])
			}
		}
		var telling []weightedColumn
		for _, col := range touched {
			inside, outside := sums[col]/float64(len(rows)), (totals[col]-sums[col])/float64(max(info.Rows-len(rows), 1))
			if inside > outside && sums[col] != 0 {
				// The gap between the means, discounted as far as others have the term too.
				telling = append(telling, weightedColumn{col, (inside - outside) * (inside - outside) / (math.Abs(inside) + math.Abs(outside))})
			}
			sums[col] = 0
		}
		info.TellingTerms[s.Classes[class]] = termsOf(s.Spaces[0].heaviest(telling, shown))
	}
	return info, nil
}

// vectors are the rows in the first space. Only a model without neighbours must make them again.
func (s *state) vectors() (*vector.Sparse, error) {
	if index := s.Members[0].Index; index != nil {
		return &index.Rows, nil
	}
	made, err := s.Spaces[0].transform(inputsOf(s.examples()), &vectorScratch{})
	if err != nil {
		return nil, err
	}
	return &made.Vectors, nil
}

func (s *state) examples() []Example {
	examples := make([]Example, s.Rows.len())
	for row := range examples {
		examples[row] = s.Rows.example(row, s.Classes)
	}
	return examples
}
