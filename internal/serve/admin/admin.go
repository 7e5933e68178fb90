// Package admin is the server's admin page. It shows the sources' health, and does what the
// commands do.
//
// Start with [New]. The page runs no script. It changes the config only by adding or removing a
// remote source and by editing the hide list, so its password gives no access to the machine.
package admin

import (
	"bytes"
	"context"
	"crypto/subtle"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/themes"
)

// A Server is the live planet that the page manages.
type Server interface {
	// Planet returns the config as it is now.
	Planet() *planet.Live
	// Refresh polls a source, or with "" all, and waits until that is done or ctx ends.
	Refresh(ctx context.Context, address string) error
	Expunge(ctx context.Context) ([]planet.Expunged, error)
}

// A Page is safe for concurrent use.
type Page struct {
	server   Server
	origins  *http.CrossOriginProtection
	sessions sessions
	guesses  guesses
	// editing keeps two edits of the config from losing one.
	editing sync.Mutex
}

// New returns the admin page of a server.
func New(server Server) *Page {
	return &Page{server: server, origins: http.NewCrossOriginProtection()}
}

//go:embed files
var files embed.FS

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "files/*.html")) })

const (
	policy      = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	maxFormSize = 16 << 10
)

// A visit is one request, and what its template gets. All addresses are relative, and so right behind any proxy.
type visit struct {
	w       http.ResponseWriter
	r       *http.Request
	planet  *planet.Live
	session *session

	Name, Token string
	Note        note
	Sources     []planet.Status
	Posts       []planet.Post
	Hidden      []string
	Preview     *preview
	Plan        []planet.Expunged
	Question    string
	Answers     []string
}

// A note says how an action went.
type note struct {
	Text   string
	Failed bool
}

// A handler's page is shown on GET, and its action is done on POST.
type handler struct {
	page   func(*Page, *visit) error
	action func(*Page, *visit) (done string, err error)
}

var handlers = map[string]handler{
	"":         {page: (*Page).overview},
	"why":      {page: (*Page).why},
	"preview":  {page: (*Page).showPreview, action: (*Page).try},
	"expunge":  {page: (*Page).planExpunge, action: (*Page).expunge},
	"add":      {action: (*Page).add},
	"remove":   {page: (*Page).confirmRemove, action: (*Page).remove},
	"hide":     {action: (*Page).hide},
	"unhide":   {action: (*Page).unhide},
	"refresh":  {action: (*Page).refresh},
	"sign-out": {action: (*Page).signOut},
}

// Serve answers a request for name, which is the path below /admin/. The password is not empty.
func (p *Page) Serve(w http.ResponseWriter, r *http.Request, name, password string) {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Frame-Options", "DENY")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	posted := r.Method == http.MethodPost
	if !posted && r.Method != http.MethodGet && r.Method != http.MethodHead {
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
		return
	}
	if p.origins.Check(r) != nil {
		http.Error(w, "the request comes from another site", http.StatusForbidden)
		return
	}
	if r.Body = http.MaxBytesReader(w, r.Body, maxFormSize); r.ParseForm() != nil {
		http.Error(w, "the form is malformed or too large", http.StatusBadRequest)
		return
	}
	v := &visit{w: w, r: r, planet: p.server.Planet(), session: p.sessions.find(r, password)}
	v.Name = v.planet.Config.Planet.Name
	to, known := handlers[name]
	switch asset, isAsset := strings.CutPrefix(name, "assets/"); {
	case isAsset:
		serveAsset(w, r, asset)
	case name == "sign-in":
		p.signIn(v, password)
	case !known:
		http.NotFound(w, r)
	case v.session == nil && posted:
		v.Note = note{"Sign in first.", true}
		v.render("sign-in.html", http.StatusForbidden)
	case v.session == nil:
		v.redirect("sign-in")
	case !posted && to.page != nil:
		v.Token, v.Note = v.session.token, v.session.takeNote()
		if err := to.page(p, v); err != nil {
			v.Note = note{err.Error(), true}
			v.render("failure.html", http.StatusInternalServerError)
		}
	case !posted || to.action == nil:
		http.Error(w, "method not allowed", http.StatusMethodNotAllowed)
	case subtle.ConstantTimeCompare([]byte(r.PostForm.Get("token")), []byte(v.session.token)) != 1:
		http.Error(w, "the form is not from this session: load the page again", http.StatusForbidden)
	default:
		p.act(v, name, to)
	}
}

// act ends in a redirect, so that reloading the page repeats nothing.
func (p *Page) act(v *visit, name string, to handler) {
	done, err := to.action(p, v)
	next := ""
	if err != nil {
		done = err.Error()
	} else if name == "preview" {
		next = name
	}
	v.session.setNote(note{done, err != nil})
	v.redirect(next)
}

func (v *visit) redirect(name string) {
	v.w.Header().Set("Location", "./"+name)
	v.w.WriteHeader(http.StatusSeeOther)
}

func (v *visit) render(file string, status int) {
	var b bytes.Buffer
	if err := templates().ExecuteTemplate(&b, file, v); err != nil {
		http.Error(v.w, err.Error(), http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = b.WriteTo(v.w) // an operator who has left needs no answer
}

// serveAsset serves the built-in theme's files, so that no edit to the planet's own can make the page unusable.
func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	theme, err := themes.Open(themes.Default)
	folder, path := theme, "assets/"+name
	if name == "admin.css" {
		folder, path = files, "files/admin.css"
	}
	if err == nil {
		_, err = fs.Stat(folder, path)
	}
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Cache-Control", "max-age=3600")
	http.ServeFileFS(w, r, folder, path)
}
