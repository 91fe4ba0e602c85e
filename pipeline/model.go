package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"example.com/kith/internal/atomicfile"
	"example.com/kith/internal/modelfile"
	"example.com/kith/pipeline/metrics"
)

// formatVersion rises when a change to state, or to what its terms mean, would
// make older files read wrongly. Files of every released version must keep opening.
const formatVersion = 1

// state is what a model file holds. Its field names are part of the format.
type state struct {
	Plan       plan
	Classes    []string
	Rows       rowSet
	Spaces     []space
	Members    []member // as Plan.Settings.members lists them
	Labels     labelRules
	Dedupe     bool // an update drops copies as training did
	Features   []string
	Layout     Layout
	Abstention Abstention
	Seed       uint64
	LastRow    int // no row number is used twice
	Changes    ChangeCounts
	Reduction  *reduction // nil unless the model is reduced
}

// Model labels inputs. It never changes, and is safe for concurrent use.
type Model struct {
	state     *state
	sizes     []int
	threshold float64
	judges    *sync.Pool
	mapping   io.Closer
}

func newModel(s *state) (*Model, error) {
	m := &Model{state: s, sizes: classSizes(s.Rows.Labels, len(s.Classes))}
	m.judges = &sync.Pool{New: func() any { return m.newJudge() }}
	return m, m.setThreshold(s.Abstention)
}

// Abstaining returns the same model with another rule for answering Unsure.
// Saving it keeps the rule that it was trained with.
func (m *Model) Abstaining(a Abstention) (*Model, error) {
	if err := a.Check(); err != nil {
		return nil, err
	}
	other := *m
	return &other, other.setThreshold(a)
}

func (m *Model) setThreshold(a Abstention) error {
	m.threshold = a.MinConfidence
	if a.Precision == 0 {
		return nil
	}
	p := &m.state.Plan
	if p.Calibration == nil {
		return errUncalibrated
	}
	correct := make([]bool, len(p.HeldCorrect))
	for i, flag := range p.HeldCorrect {
		correct[i] = flag != 0
	}
	var reached bool
	if m.threshold, reached = metrics.Threshold(p.HeldConfidence, correct, a.Precision); !reached {
		m.threshold = math.Nextafter(1, 2)
	}
	return nil
}

// Threshold is the confidence below which the model answers Unsure. It is above
// 1 if no threshold reached the wanted precision on the held-out rows.
func (m *Model) Threshold() float64 { return m.threshold }

// Settings are complete: each was given, tuned, or took its default.
func (m *Model) Settings() Settings { return m.state.Plan.Settings }

// Classes lists the labels that the model can give.
func (m *Model) Classes() []string { return slices.Clone(m.state.Classes) }

// Features names the cells that an Input must have.
func (m *Model) Features() []string { return slices.Clone(m.state.Features) }

// HasText reports whether the model reads Input.Text.
func (m *Model) HasText() bool { return m.state.Spaces[0].Text != nil }

// Layout names the columns that the model was trained on.
func (m *Model) Layout() Layout { return m.state.Layout }

// Size is the length of the model's file in bytes.
func (m *Model) Size() int64 { return modelfile.Size(m.state) }

// Write writes the model's file.
func (m *Model) Write(w io.Writer) error { return modelfile.Write(w, formatVersion, m.state) }

// Save replaces the file at path, holding path.lock meanwhile. Only the owner
// may read the file, since it holds the training texts.
func (m *Model) Save(path string) error {
	unlock, err := atomicfile.Lock(context.Background(), path)
	if err != nil {
		return err
	}
	defer unlock()
	return m.saveLocked(path)
}

func (m *Model) saveLocked(path string) error { return atomicfile.Write(path, 0o600, m.Write) }

// Load reads a model into memory.
func Load(path string) (*Model, error) {
	s := &state{}
	if err := modelfile.Read(path, formatVersion, s); err != nil {
		return nil, err
	}
	return openModel(path, s)
}

// Map is a quicker Load for short runs. The model is valid until Close, and the
// process crashes if the file is overwritten in place meanwhile.
func Map(path string) (*Model, error) {
	s := &state{}
	mapping, err := modelfile.Map(path, formatVersion, s)
	if err != nil {
		return nil, err
	}
	m, err := openModel(path, s)
	if err != nil {
		return nil, errors.Join(err, mapping.Close())
	}
	m.mapping = mapping
	return m, nil
}

// Close releases the file of a model from Map. Other models need no closing.
func (m *Model) Close() error {
	if m.mapping == nil {
		return nil
	}
	return m.mapping.Close()
}

func openModel(path string, s *state) (*Model, error) {
	if err := s.open(); err != nil {
		return nil, fmt.Errorf("%s: %w (%w)", path, modelfile.ErrCorrupt, err)
	}
	return newModel(s)
}

func (s *state) open() error {
	p := &s.Plan
	members := p.Settings.members()
	if len(s.Members) != len(members) || len(p.Mix) != len(untunedMix(p.Settings)) ||
		len(p.HeldCorrect) != len(p.HeldConfidence) || p.Calibration != nil && !p.Calibration.Fits() {
		return errors.New("its parts do not match its settings")
	}
	err := cmp.Or(p.Settings.check(), s.Rows.open(len(s.Classes)))
	for i := range s.Spaces {
		err = cmp.Or(err, s.Spaces[i].open())
	}
	for i, m := range s.Members {
		switch {
		case m.Space < 0 || m.Space >= len(s.Spaces):
			return errors.New("a classifier has no vectors")
		case members[i].Model == KNN && m.Index != nil && m.Index.Rows.Len() == s.Rows.len() && p.Settings.Balance != nil:
			err = cmp.Or(err, m.Index.Open())
		case members[i].Model != KNN && m.Linear != nil:
			err = cmp.Or(err, m.Linear.Open())
		default:
			return errors.New("a classifier is incomplete")
		}
	}
	if err != nil {
		return errors.New(err.Error()) // a bad setting in a file is no fault of the caller's options
	}
	return nil
}
