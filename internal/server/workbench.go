package server

import (
	"context"
	"io/fs"
	"net/http"
	"path"
	"path/filepath"
	"sync"
	"time"
)

const (
	keptUploads, keptJobs = 8, 16
	runningJobs           = 2
	lifetime              = time.Hour       // of an upload or a job's files, from their last use
	abandonedAfter        = 5 * time.Minute // without a question about it, a job is cancelled; a hidden tab asks once a minute
	// A file may unpack, and a job's files may come to, this many times the limit on uploads.
	growth = 8
)

// workbench is the server's side of the page. Its routes are the page's own, and no part of the API.
type workbench struct {
	*Server
	uploads *tempStore[string] // the name of the file in the folder
	jobs    *tempStore[*run]
	piles   *pileKeeper
	slots   chan struct{} // one for each running job

	ctx     context.Context // of the jobs
	running sync.WaitGroup
}

func newWorkbench(ctx context.Context, s *Server) *workbench {
	return &workbench{
		Server: s, ctx: ctx, slots: make(chan struct{}, runningJobs),
		uploads: newTempStore[string]("upload", keptUploads), jobs: newTempStore[*run]("job", keptJobs),
		piles: &pileKeeper{Server: s, ctx: ctx, folder: s.live.path + ".pile"},
	}
}

func (b *workbench) routes() []route {
	routes := []route{
		{"GET", "/{$}", linkable, asset("web/index.html", "text/html; charset=utf-8")},
		{"GET", "/workbench/model", limited, b.describeAnyModel},
		{"POST", "/workbench/try", limited, b.withModel(b.try)},
		{"POST", "/workbench/copies", limited, b.withModel(b.copies)},
		{"POST", "/workbench/spell", limited, b.spell},
		{"POST", "/workbench/corrections", limited, b.withModel(b.writing(b.correctByName))},
		{"GET", "/workbench/pile", limited, b.writing(b.piles.describe)},
		{"POST", "/workbench/pile", limited, b.writing(b.piles.answer)},
		{"DELETE", "/workbench/pile", limited, b.writing(b.piles.remove)},
		{"POST", "/workbench/uploads", limited, b.upload},
		{"DELETE", "/workbench/uploads/{id}", limited, b.dropUpload},
		{"POST", "/workbench/jobs", limited, b.startJob},
		{"DELETE", "/workbench/jobs/{id}", limited, b.dropJob},
		{"GET", "/workbench/jobs/{id}/status", limited, b.jobStatus},
		{"POST", "/workbench/jobs/{id}/adopt", limited, b.writing(b.adopt)},
		{"GET", "/workbench/jobs/{id}/files/{name}", sameSite, b.jobFile},
	}
	types := map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}
	names, _ := fs.Glob(assets, "web/*") // the pattern is well formed
	for _, name := range names {
		if kind := types[path.Ext(name)]; kind != "" {
			routes = append(routes, route{"GET", "/" + name, linkable, asset(name, kind)})
		}
	}
	return routes
}

// describeAnyModel gives only the name of a model that is not there yet.
func (b *workbench) describeAnyModel(w http.ResponseWriter, r *http.Request) error {
	if b.live.current.Load().Model != nil {
		return b.describeModel(w, r)
	}
	return writeJSON(w, map[string]any{"name": filepath.Base(b.live.path), "absent": true, "reload_error": b.live.problem.Load()})
}

// tidy deletes what a killed server left and then what expires, until the workbench's context ends.
func (b *workbench) tidy() {
	removeOrphans(b.uploads.noun, b.jobs.noun)
	ticker := time.NewTicker(time.Minute)
	defer ticker.Stop()
	for {
		select {
		case now := <-ticker.C:
			b.sweep(now.Add(-lifetime))
		case <-b.ctx.Done():
			return
		}
	}
}

func (b *workbench) sweep(cutoff time.Time) {
	b.jobs.sweep(cutoff)
	b.uploads.sweep(cutoff)
}

// close deletes every file. The context has ended, and no request is under way.
func (b *workbench) close() {
	b.running.Wait()
	b.piles.close()
	b.sweep(time.Now().Add(lifetime))
}
