// Package serve runs a live planet: it polls on a schedule, takes pushes over XMPP and WebSub,
// keeps the static site current, and serves the same pages on demand.
//
// Start with [New]. One goroutine, the loop, does all the writing, and holds the store's lock only
// while it does. Another, the tracker, notices changed files and loads the site anew. A request reads
// the tracker's last snapshot, and waits for neither.
package serve

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/serve/admin"
	"github.com/vesper-planet/vesper/internal/transport/websub"
)

// Options are what the command line adds to a config. All are needed, with the clock and the logger.
type Options struct {
	Planet    planet.Options
	NoPublish bool
	// Warn tells the operator what has changed for the worse. Several goroutines call it.
	Warn func(message string)
	// Loaded is called with each config that is put to use.
	Loaded func(*config.Config)
}

const (
	headerTimeout = 10 * time.Second
	// requestTimeout bounds reading a request, and writing its answer.
	requestTimeout = time.Minute
	maxHeaderBytes = 32 << 10
	// shutdownTimeout is how long the requests in hand get when the server stops.
	shutdownTimeout = time.Second
)

// A Server is a planet that is ready to run.
type Server struct {
	options Options
	tracker *tracker
	loop    *loop
	pages   *pages
	admin   *admin.Page
}

// New reads the config and the theme, which must be sound. It connects to nobody.
func New(o Options) (*Server, error) {
	t, err := newTracker(o)
	if err != nil {
		return nil, err
	}
	s := &Server{options: o, tracker: t, loop: newLoop(o, t), pages: &pages{cache: newCache(), warn: o.Warn}}
	s.admin = admin.New(s.loop)
	return s, nil
}

// Run serves until ctx ends, and then finishes the write in hand. A server runs once.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	defer s.tracker.close()
	s.tracker.look()
	conns := &connections{limit: maxConnections}
	web := &http.Server{
		Handler:           http.HandlerFunc(s.dispatch),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      requestTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnState:         conns.track,
		ErrorLog:          slog.NewLogLogger(s.options.Planet.Logger.Handler(), slog.LevelWarn),
	}
	// The loop outlasts the requests, so that every push that was accepted is stored.
	looping, stopLoop := context.WithCancel(context.WithoutCancel(ctx))
	var workers sync.WaitGroup
	workers.Go(func() { s.loop.run(looping) })
	workers.Go(func() { s.tracker.run(looping, s.loop.wake.raise) })
	defer workers.Wait()
	defer stopLoop()

	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	leaving, cancel := context.WithTimeout(looping, shutdownTimeout)
	defer cancel()
	if web.Shutdown(leaving) != nil {
		_ = web.Close() // only slow clients are left
	}
	return nil
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "strict-origin-when-cross-origin")
	if r.URL.Path == "/healthz" {
		s.health(w)
		return
	}
	now := s.tracker.current.Load()
	c := &now.planet.Config.Planet
	for _, name := range namesOf(r.URL.Path, c.WebSubCallback) {
		if token, ok := strings.CutPrefix(name, websub.Folder); ok {
			s.loop.subscriber.Callback(w, r, token)
			return
		}
	}
	names := namesOf(r.URL.Path, c.Link)
	for _, name := range names {
		if folder, _, _ := strings.Cut(name, "/"); folder == "admin" && s.administer(w, r, c, name) {
			return
		}
	}
	if r.URL.Path+"/" == folderOf(c.Link) {
		redirectToFolder(w, r)
		return
	}
	s.pages.serve(w, r, now, names)
}

// administer answers a request for the admin page, if the planet has one.
func (s *Server) administer(w http.ResponseWriter, r *http.Request, c *config.Planet, name string) bool {
	password, err := c.AdminPassword()
	if err != nil {
		s.pages.warnRarely(err)
	}
	if err != nil || password == "" {
		return false
	}
	if below, ok := strings.CutPrefix(name, "admin/"); ok {
		s.admin.Serve(w, r, below, password)
	} else {
		redirectToFolder(w, r)
	}
	return true
}

func (s *Server) health(w http.ResponseWriter) {
	w.Header().Set("Cache-Control", "no-store")
	if !s.loop.alive() {
		http.Error(w, "the loop is stuck", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n") // as for any reader who has left
}

// namesOf returns what a request's path may be called within a site at a public address. If that
// is in a subfolder, a proxy may or may not have taken the folder off.
func namesOf(requested, public string) []string {
	whole := strings.TrimPrefix(requested, "/")
	if name, ok := strings.CutPrefix(requested, folderOf(public)); ok && name != whole {
		return []string{name, whole}
	}
	return []string{whole}
}

// folderOf returns the path, with a slash at each end, of the folder that an address names, or whose front page.
func folderOf(public string) string {
	u, err := url.Parse(public)
	if err != nil {
		return "/"
	}
	if extension := path.Ext(u.Path); extension == ".html" || extension == ".htm" {
		u.Path, _ = path.Split(u.Path)
	}
	return strings.TrimSuffix(u.Path, "/") + "/"
}
