package server

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"example.com/kith/internal/job"
)

// run is a job that is under way or over.
type run struct {
	cancel    context.CancelFunc
	abandoned *time.Timer // cancels it; each question about it puts that off
	pass      string      // lets a browser fetch the files, since a link or a frame sends no token
	inputs    string      // the upload's folder, which messages leave out

	mutex  sync.Mutex
	status jobStatus
}

type jobStatus struct {
	State string    `json:"state"` // running, done or failed
	Stage string    `json:"stage"`
	Done  int       `json:"done"`
	Total int       `json:"total"`
	Files []jobFile `json:"files"` // once it is done
	// Diagnostics are the notices, and then any error.
	Diagnostics []job.Diagnostic `json:"diagnostics"`
}

type jobFile struct {
	Name   string `json:"name"`
	SaveAs string `json:"save_as"`
}

func (j *run) update(change func(*jobStatus)) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	change(&j.status)
}

func (j *run) snapshot() (status jobStatus) {
	j.update(func(s *jobStatus) { status = *s })
	return status
}

// file finds one of a job that is done.
func (j *run) file(name string) (jobFile, bool) {
	for _, file := range j.snapshot().Files {
		if file.Name == name {
			return file, true
		}
	}
	return jobFile{}, false
}

func (j *run) progress(stage string, done, total int) {
	j.update(func(s *jobStatus) { s.Stage, s.Done, s.Total = stage, done, total })
}

func (j *run) notice(d job.Diagnostic) {
	d = forPage(withoutFolder(d, j.inputs))
	j.update(func(s *jobStatus) {
		if !slices.ContainsFunc(s.Diagnostics, func(told job.Diagnostic) bool { return told.Message == d.Message }) {
			s.Diagnostics = append(s.Diagnostics, d)
		}
	})
}

func (j *run) end(files []jobFile, err error) {
	if err == nil {
		j.update(func(s *jobStatus) { s.State, s.Files = "done", files })
		return
	}
	d := forPage(withoutFolder(job.Diagnose(err), j.inputs))
	if errors.Is(err, context.DeadlineExceeded) {
		d.Code, d.Message = "limit", "the job ran for over an hour; use the command line for it"
	}
	if errors.Is(err, context.Canceled) {
		d.Message = "the job was cancelled, since no page was waiting for it"
	}
	j.update(func(s *jobStatus) {
		s.State = "failed"
		s.Diagnostics = append(s.Diagnostics, d)
	})
}

func (b *workbench) startJob(w http.ResponseWriter, r *http.Request) error {
	t := &task{model: b.live.current.Load().Model, piles: b.piles, room: growth * b.Limits.UploadBytes, stem: "kith"}
	t.Decisions.limit = shownSuspects
	if err := b.readJSON(w, r, &t.jobRequest); err != nil {
		return err
	}
	work, err := t.work(b.ReadOnly)
	if err != nil {
		return err
	}
	select {
	case b.slots <- struct{}{}:
	default:
		return refuse(http.StatusTooManyRequests, "%d jobs are running already; wait for one, or cancel it", runningJobs)
	}
	id, err := b.launch(t, work)
	if err != nil {
		<-b.slots
		return err
	}
	return writeJSON(w, map[string]string{"id": id})
}

func (b *workbench) launch(t *task, work func(context.Context) error) (id string, err error) {
	releaseUpload, uploadFolder := func() {}, b.piles.folder+string(filepath.Separator)
	if t.Upload != "" {
		upload, err := b.uploads.use(t.Upload)
		if err != nil {
			return "", err
		}
		releaseUpload, uploadFolder = func() { b.uploads.release(upload) }, upload.folder+string(filepath.Separator)
		t.readFrom(uploadFolder, upload.value)
	}
	ctx, cancel := context.WithTimeout(b.ctx, lifetime)
	j := &run{cancel: cancel, abandoned: time.AfterFunc(abandonedAfter, cancel), pass: rand.Text(), inputs: uploadFolder, status: jobStatus{State: "running"}}
	it, err := b.jobs.add(j)
	if err != nil {
		cancel()
		releaseUpload()
		return "", err
	}
	t.folder, t.Runner = it.folder, job.Runner{Progress: j.progress, Notice: j.notice, MaxBytes: t.room}.Keeping(&t.caveats)
	b.running.Go(func() {
		defer b.jobs.release(it)
		err := b.contain(func() error { return work(ctx) })
		cancel()
		releaseUpload()
		<-b.slots
		j.end(t.files, err)
	})
	return it.id, nil
}

const passCookie = "kith_job"

func (b *workbench) jobStatus(w http.ResponseWriter, r *http.Request) error {
	it, err := b.jobs.use(r.PathValue("id"))
	if err != nil {
		return err
	}
	defer b.jobs.release(it)
	it.value.abandoned.Reset(abandonedAfter)
	status := it.value.snapshot()
	if b.Token != "" && len(status.Files) > 0 {
		// Without a Path, a cookie holds for the folder of this URL, which is this job's.
		http.SetCookie(w, &http.Cookie{Name: passCookie, Value: it.value.pass, HttpOnly: true, SameSite: http.SameSiteStrictMode})
	}
	return writeJSON(w, &status)
}

// dropJob cancels a job, and deletes its files.
func (b *workbench) dropJob(w http.ResponseWriter, r *http.Request) error {
	it, err := b.jobs.use(r.PathValue("id"))
	if err != nil {
		return err
	}
	it.value.cancel()
	b.jobs.drop(it)
	b.jobs.release(it)
	return writeJSON(w, struct{}{})
}

// A report has inline styles and no script. The page frames it, and may measure it.
const reportPolicy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; sandbox allow-same-origin"

func (b *workbench) jobFile(w http.ResponseWriter, r *http.Request) error {
	it, err := b.jobs.use(r.PathValue("id"))
	if err != nil {
		return err
	}
	defer b.jobs.release(it)
	if cookie, err := r.Cookie(passCookie); !b.hasToken(r) && (err != nil || !sameSecret(cookie.Value, it.value.pass)) {
		return errNoToken
	}
	wanted, found := it.value.file(r.PathValue("name"))
	if !found {
		return refuse(http.StatusNotFound, "the job has no such file")
	}
	file, err := os.Open(filepath.Join(it.folder, wanted.Name))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	kind, disposition := "application/octet-stream", "attachment"
	if wanted.Name == reportFile {
		kind, disposition = "text/html; charset=utf-8", "inline"
	}
	protect(w.Header(), kind, reportPolicy)
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": wanted.SaveAs}))
	w.Header().Set("Content-Length", strconv.FormatInt(info.Size(), 10))
	_, _ = io.Copy(w, b.patiently(w, file)) // the client sees a body shorter than its length
	return nil
}
