package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"example.com/kith/internal/job"
	"example.com/kith/pipeline"
)

const (
	pollInterval = 100 * time.Millisecond
	// A refused file is tried again even if it looks the same: the cause may have passed.
	retryInterval = 10 * time.Second
)

// served is a model, with what requests need of it worked out once.
type served struct {
	*pipeline.Model // nil until a server that started without one gets its first
	matcher         *job.Matcher
	singles         gatherer
	rows            int
	loaded          time.Time
}

// liveModel keeps the served model in step with its file. One goroutine does
// both the reloads and the corrections, so an older model never replaces a newer one.
type liveModel struct {
	*Options
	path        string
	meters      *meters
	corrections chan *correction
	reloads     chan chan error
	tuningDue   chan struct{}
	current     atomic.Pointer[served]
	problem     atomic.Pointer[string] // why the file is not the served model; nil if it is

	// These belong to that goroutine.
	polled, tried fs.FileInfo // the file at the last poll, and at the last load
	triedAt       time.Time
}

func openLiveModel(path string, options *Options, meters *meters) (*liveModel, error) {
	l := &liveModel{
		Options: options, path: path, meters: meters,
		corrections: make(chan *correction), reloads: make(chan chan error), tuningDue: make(chan struct{}, 1),
	}
	if options.New {
		l.current.Store(&served{loaded: time.Unix(0, 0)})
		return l, l.checkNew()
	}
	err := l.load()
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; to start without a model, add --new", err)
	}
	return l, err
}

func (l *liveModel) checkNew() error {
	if l.ReadOnly {
		return job.Usagef("new", "--new and --read-only exclude each other")
	}
	_, err := os.Lstat(l.path)
	if err == nil {
		return job.Usagef("new", "%s exists already; serve it without --new, or give another name", l.path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(l.path))
	}
	return err
}

// reload returns once the file, as it is now, is served.
func (l *liveModel) reload(ctx context.Context) error {
	done := make(chan error, 1)
	select {
	case l.reloads <- done:
		return <-done
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *liveModel) run(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for swept := l.current.Load().loaded; ; {
		select {
		case <-ctx.Done():
			return
		case first := <-l.corrections:
			l.correct(ctx, first)
		case done := <-l.reloads:
			done <- l.load()
		case <-ticker.C:
			if loaded := l.current.Load().loaded; time.Since(loaded) > time.Second && loaded != swept {
				swept = loaded
				releaseOldModels()
			}
			l.poll()
		}
	}
}

// releaseOldModels takes two collections, since a sync.Pool holds a model through one.
func releaseOldModels() {
	runtime.GC()
	debug.FreeOSMemory()
}

// poll loads a changed file once it has stood still for one interval, as one that is being copied does not.
func (l *liveModel) poll() {
	before := l.polled
	l.polled, _ = os.Stat(l.path) // load reports a missing file
	problem := l.problem.Load()
	isNew := !sameVersion(l.polled, l.tried)
	if !sameVersion(l.polled, before) || !isNew && (problem == nil || time.Since(l.triedAt) < retryInterval) {
		return
	}
	if err := l.load(); err == nil {
		l.meters.reloads.WithLabelValues("ok").Inc()
		l.Log.Printf("reloaded %s: %d rows", l.path, l.current.Load().rows)
	} else if isNew {
		l.meters.reloads.WithLabelValues("failed").Inc()
		l.Log.Printf("keeping the old model: %v", err)
	}
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}

// load serves the file, or leaves the old model in place.
func (l *liveModel) load() error {
	model, err := l.read()
	if err == nil {
		err = l.swap(model)
	}
	if err != nil {
		l.problem.Store(new(err.Error()))
	}
	return err
}

func (l *liveModel) read() (_ *pipeline.Model, err error) {
	// Looking before reading means that a change in between causes one more load, not one less.
	l.triedAt = time.Now()
	if l.tried, err = os.Stat(l.path); err != nil {
		return nil, err
	}
	if !l.tried.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a model file", l.path)
	}
	return pipeline.Load(l.path)
}

// abstaining gives the model the server's rule, if that has one.
func (l *liveModel) abstaining(model *pipeline.Model) (*pipeline.Model, error) {
	if l.Abstention == nil {
		return model, nil
	}
	return model.Abstaining(*l.Abstention)
}

func (l *liveModel) swap(model *pipeline.Model) (err error) {
	if model, err = l.abstaining(model); err != nil {
		return err
	}
	l.current.Store(&served{Model: model, matcher: job.NewMatcher(model), rows: model.Info().Rows, loaded: time.Now()})
	l.problem.Store(nil)
	return nil
}

type modelAnswer struct {
	pipeline.Info
	Name        string    `json:"name"`
	HasText     bool      `json:"has_text"`
	Sparse      bool      `json:"sparse"`
	ReadOnly    bool      `json:"read_only"`
	LoadedAt    time.Time `json:"loaded_at"`
	ReloadError *string   `json:"reload_error,omitzero"`
}

func (s *Server) describeModel(w http.ResponseWriter, _ *http.Request) error {
	m := s.live.current.Load()
	return writeJSON(w, &modelAnswer{
		Info: m.Info(), Name: filepath.Base(s.live.path), HasText: m.HasText(), Sparse: m.matcher.Sparse(),
		ReadOnly: s.ReadOnly, LoadedAt: m.loaded.UTC(), ReloadError: s.live.problem.Load(),
	})
}
