package server

import (
	"embed"
	"net/http"
	"strings"
	"time"
)

//go:embed openapi.yaml web
var assets embed.FS

// access says what a route asks of a request. Each level includes the one before.
type access int

const (
	linkable   access = iota // a good Host
	sameSite                 // not sent by another site's page
	authorized               // the token, if there is one
	limited                  // a place among the requests in flight
)

// A handler's error becomes the answer. It returns none once it has begun to write.
type handler func(w http.ResponseWriter, r *http.Request) error

type route struct {
	method, path string
	access       access
	handle       handler
}

// apiRoutes are those that openapi.yaml describes.
func (s *Server) apiRoutes() []route {
	return []route{
		{"POST", "/v1/classify", limited, s.withModel(s.classify)},
		{"POST", "/v1/corrections", limited, s.withModel(s.writing(s.correct))},
		{"GET", "/v1/model", limited, s.withModel(s.describeModel)},
		{"GET", "/healthz", sameSite, health},
		{"GET", "/metrics", authorized, s.meters.serve},
		{"GET", "/openapi.yaml", linkable, asset("openapi.yaml", "application/yaml")},
	}
}

func (s *Server) handler(routes []route) http.Handler {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range routes {
		mux.Handle(r.method+" "+r.path, s.guarded(r))
		methods[r.path] = append(methods[r.path], r.method)
	}
	for path, allowed := range methods {
		mux.Handle(path, s.guarded(route{path: "other", access: sameSite, handle: wrongMethod(allowed)}))
	}
	mux.Handle("/", s.guarded(route{path: "other", access: sameSite, handle: notFound}))
	return mux
}

// guarded puts a route behind its checks, and counts its answers.
func (s *Server) guarded(route route) http.HandlerFunc {
	name := route.path
	if name == "/{$}" || strings.HasPrefix(name, "/web/") || strings.HasPrefix(name, "/workbench/") {
		name = "workbench"
	}
	meter := s.meters.route(name)
	return func(w http.ResponseWriter, r *http.Request) {
		start, status := time.Now(), http.StatusOK
		if err := s.admit(route, w, r); err != nil {
			status = writeError(w, r, err, name == "workbench")
		}
		meter.record(status, time.Since(start))
	}
}

func (s *Server) admit(route route, w http.ResponseWriter, r *http.Request) error {
	if err := s.check(route.access, r); err != nil {
		return err
	}
	if route.access == limited {
		defer s.inFlight.Add(-1)
		if s.inFlight.Add(1) > int64(s.Limits.InFlight) {
			return refuseBy("max-in-flight", http.StatusTooManyRequests,
				"the limit of %d requests in flight is reached; try again (--max-in-flight)", s.Limits.InFlight)
		}
	}
	return route.handle(w, r)
}

var (
	errNoModel  = refuse(http.StatusServiceUnavailable, "there is no model yet; train one in the workbench")
	errReadOnly = refuseBy("read-only", http.StatusForbidden, "the server is read-only")
)

// withModel is for a handler that needs one. Once there is a model, there always is.
func (s *Server) withModel(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if s.live.current.Load().Model == nil {
			return errNoModel
		}
		return handle(w, r)
	}
}

// writing is for a handler that writes the model, or beside it.
func (s *Server) writing(handle handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if s.ReadOnly {
			return errReadOnly
		}
		return handle(w, r)
	}
}

func health(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, &struct {
		Status string `json:"status"`
	}{"ok"})
}
