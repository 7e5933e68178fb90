// Package admin is the server's admin page. It shows the sources' health, and does what the
// commands do.
//
// Start with [New]. The page runs no script. It changes the config only as to remote sources
// and the hide list, so its password gives no access to the machine.
package admin

import (
	"bytes"
	"context"
	"crypto/subtle"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/themes"
)

// A Server is the live planet that the page manages.
type Server interface {
	Look() Condition
	// Change runs change while the server does nothing else, and then builds the site. If err is nil
	// the change was made, and unbuilt is why it is not in the site. While the config or the theme
	// is broken, err is ErrBroken.
	Change(ctx context.Context, change func(context.Context, *planet.Planet) error) (unbuilt, err error)
	// Refresh polls a source, or with "" all, and then builds the site. It waits until that is done or
	// ctx ends. Unbuilt is as for Change.
	Refresh(ctx context.Context, address string) (unbuilt, err error)
}

// A Condition is how a server stands at one moment.
type Condition struct {
	// Planet is the last good config and theme, with the posts of that moment. It is only for reading.
	Planet *planet.Planet
	// Broken is why those on disk are not in use, and Unbuilt why the last build failed.
	Broken, Unbuilt error
}

// ErrBroken refuses a change that could not take effect.
var ErrBroken = errors.New("nothing was changed: the config or the theme must be mended first")

// A Page is safe for concurrent use.
type Page struct {
	server   Server
	origins  *http.CrossOriginProtection
	sessions sessions
	guesses  guesses
}

// New returns the admin page of a server.
func New(server Server) *Page {
	return &Page{server: server, origins: http.NewCrossOriginProtection()}
}

//go:embed files
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"keyless": address.WithoutKeys}).ParseFS(files, "files/*.html"))
})

const (
	policy      = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	maxFormSize = 16 << 10
	// actWithin leaves time to answer before the server or a proxy gives up on the request.
	actWithin = 45 * time.Second
)

// A visit is one request, and what its template gets. All addresses are relative, and so right behind any proxy.
type visit struct {
	w       http.ResponseWriter
	r       *http.Request
	session *session
	// next is the page to show after an action, and typed what to put back in its form.
	next, typed string

	Condition
	Name, Token string
	Note        note

	Overview   *overview
	Listing    *listing
	Source     *reports.Status
	Preview    *preview
	Plan       *plan
	Erasure    *erasure
	Retirement *retirement
	// Return is the page to show after signing in.
	Return   string
	Question string
	Answers  []string
}

// Time gives a moment in the planet's timezone.
func (v *visit) Time(t time.Time) string {
	return t.In(v.Planet.Config.Planet.Timezone).Format("2 Jan 2006, 15:04 MST")
}

// A note says how an action went.
type note struct {
	Text   string
	Failed bool
	// Pending says that it has neither failed nor happened yet.
	Pending bool
	// Typed is the address that could not be previewed.
	Typed string
}

// A handler's page is shown on GET, and its action is done on POST.
type handler struct {
	page   func(*Page, *visit) error
	action func(*Page, *visit) (done string, err error)
}

var handlers = map[string]handler{
	"":        {page: (*Page).overview},
	"sources": {page: (*Page).sources},
	"source":  {page: (*Page).source},
	"why":     {page: (*Page).why},
	"preview": {page: (*Page).showPreview, action: (*Page).try},
	"expunge": {page: (*Page).planExpunge, action: (*Page).expunge},
	"erase":   {page: (*Page).planErase, action: (*Page).erase},
	"remove":  {page: (*Page).planRemove, action: (*Page).remove},
	"retire":  {page: (*Page).planRetire, action: (*Page).retire},

	"add":          {action: (*Page).add},
	"preview-move": {action: (*Page).tryMove},
	"move":         {action: (*Page).move},
	"approve":      {action: (*Page).approve},
	"hide":         {action: (*Page).hide},
	"refresh":      {action: (*Page).refresh},
	"sign-out":     {action: (*Page).signOut},

	"unhide":       {action: (*Page).unhide},
	"undo-expunge": {action: (*Page).undoExpunge},
	"undo-remove":  {action: (*Page).undoRemove},
	"undo-retire":  {action: (*Page).undoRetire},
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
	if asset, ok := strings.CutPrefix(name, "assets/"); ok {
		serveAsset(w, r, asset)
		return
	}
	v := &visit{w: w, r: r, Condition: p.server.Look(), session: p.sessions.find(r, password)}
	v.Name = v.Planet.Config.Planet.Name
	switch to, known := handlers[name]; {
	case name == "sign-in":
		p.signIn(v, password)
	case !known:
		http.NotFound(w, r)
	case v.session == nil && posted:
		v.Note = failure("Sign in first.")
		v.render("sign-in.html", http.StatusForbidden)
	case v.session == nil:
		v.redirect(signInFor(name, r.URL.RawQuery))
	case !posted && to.page != nil:
		v.Token = v.session.token
		if last := v.session.note.Swap(nil); last != nil {
			v.Note = *last
		}
		err := v.restoreKeys()
		if err == nil {
			err = to.page(p, v)
		}
		if err != nil {
			v.Note = failure(err.Error())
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

func failure(text string) note { return note{Text: text, Failed: true} }

// act ends in a redirect, so that reloading the page repeats nothing.
func (p *Page) act(v *visit, name string, to handler) {
	// A second click has the browser drop the first request, which must not be left half done.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.r.Context()), actWithin)
	defer cancel()
	v.r = v.r.WithContext(ctx)
	result := v.session.act(name+"?"+v.r.PostForm.Encode(), func() outcome {
		done, err := to.action(p, v)
		if err != nil {
			done = err.Error()
		}
		pending := errors.Is(err, errStillReading)
		return outcome{note{Text: done, Failed: err != nil && !pending, Pending: pending, Typed: v.typed}, v.next}
	})
	v.redirect(result.next)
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
