package serve

import (
	"bytes"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/splice"
)

// pages answers requests from the site's routes. No request names a file on disk.
type pages struct {
	cache *cache
	warn  func(string)

	mu     sync.Mutex
	warned time.Time
}

// serve answers with the first of the names that the site has.
func (p *pages) serve(w http.ResponseWriter, r *http.Request, s *snapshot, names []string) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
		return
	}
	err := s.siteErr
	if s.site != nil {
		err = p.answer(w, r, &s.planet.Config.Planet, s.site, names)
	}
	if err != nil {
		p.warnRarely(err)
		http.Error(w, "the page cannot be made: the server's log says why", http.StatusInternalServerError)
	}
}

// warnRarely keeps readers from filling the log.
func (p *pages) warnRarely(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.warned) > time.Minute {
		p.warned = time.Now()
		p.warn(err.Error())
	}
}

// answer writes nothing if it fails.
func (p *pages) answer(w http.ResponseWriter, r *http.Request, c *config.Planet, site *splice.Site, names []string) error {
	for _, name := range slices.DeleteFunc(slices.Clone(names), isDotFile) {
		if name == "" || strings.HasSuffix(name, "/") {
			name += "index.html"
		}
		f, err := p.cache.get(site, name)
		if err == nil {
			if c.PubSubHubbubHub != "" && slices.Contains(c.PubSubHubbubFeeds, name) {
				nameHub(w.Header(), c.PubSubHubbubHub, site.URL(name))
			}
			send(w, r, f, http.StatusOK)
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if _, err := p.cache.get(site, name+"/index.html"); err == nil {
			redirectToFolder(w, r)
			return nil
		}
	}
	data, err := site.NotFound(names[0])
	if err == nil {
		f := newFile("404.html", data)
		f.gzipped = nil // it is made anew for each request
		send(w, r, f, http.StatusNotFound)
	}
	return err
}

// nameHub adds the headers that WebSub has subscribers look at first (section 4). They also serve
// a feed whose template names no hub.
func nameHub(h http.Header, hub, topic string) {
	if topic != "" {
		h.Add("Link", "<"+hub+`>; rel="hub"`)
		h.Add("Link", "<"+topic+`>; rel="self"`)
	}
}

// isDotFile picks out what a theme ships for another web server, such as .htaccess.
func isDotFile(name string) bool { return name != "" && strings.HasPrefix(path.Base(name), ".") }

// redirectToFolder adds the slash that relative links need. The address is relative too, and so
// is right behind any proxy.
func redirectToFolder(w http.ResponseWriter, r *http.Request) {
	to := url.URL{Path: "./" + path.Base(r.URL.Path) + "/", RawQuery: r.URL.RawQuery}
	w.Header().Set("Location", to.String())
	w.WriteHeader(http.StatusMovedPermanently)
}

func send(w http.ResponseWriter, r *http.Request, f *file, status int) {
	h, data, etag := w.Header(), f.data, f.etag
	h.Set("Content-Type", f.contentType)
	h.Set("Content-Security-Policy", f.policy)
	h.Set("Cache-Control", "no-cache")
	if f.gzipped != nil {
		h.Set("Vary", "Accept-Encoding")
		if acceptsGzip(r) {
			h.Set("Content-Encoding", "gzip")
			data, etag = f.gzipped(), etag+"-gzip"
		}
	}
	if status == http.StatusOK {
		h.Set("ETag", `"`+etag+`"`)
		if r.Header["If-None-Match"] != nil || r.Header["If-Match"] != nil || r.Header["Range"] != nil {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
			return
		}
	}
	h.Set("Content-Length", strconv.Itoa(len(data)))
	w.WriteHeader(status)
	_, _ = w.Write(data) // a reader who has left needs no answer
}
