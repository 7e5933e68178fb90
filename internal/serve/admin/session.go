package admin

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	cookieName  = "vesper_admin"
	sessionLife = 12 * time.Hour
	maxSessions = 64
	// doubleClick allows for a slow link, on which the operator clicks again.
	doubleClick = 10 * time.Second

	// A client's first guesses are free. Then it waits, twice as long each time.
	freeGuesses = 3
	firstWait   = time.Second
	longestWait = time.Minute
	forgetAfter = time.Hour
	// maxClients bounds the memory for guesses. All further clients count as one.
	maxClients = 256
	// wrongPause slows even the free guesses.
	wrongPause = 250 * time.Millisecond
)

// A secret is compared by its hash, which takes the same time whatever its length.
type secret [sha256.Size]byte

func secretOf(text string) secret { return sha256.Sum256([]byte(text)) }

func (s secret) is(text string) bool {
	other := secretOf(text)
	return subtle.ConstantTimeCompare(s[:], other[:]) == 1
}

// A session lasts until it expires, the password changes, or the server stops.
type session struct {
	id, password secret
	token        string // for forms
	expires      time.Time

	note    atomic.Pointer[note]    // for the next page to show
	preview atomic.Pointer[preview] // kept here, since its address may hold a password
	plan    atomic.Pointer[plan]    // what the expunge page last listed

	// acting is held for an action, and guards the last one.
	acting sync.Mutex
	last   struct {
		form    string
		outcome outcome
		ended   time.Time
	}
}

// An outcome is what an action has to say, and on which page.
type outcome struct {
	note note
	next string
}

// act runs one action at a time, and leaves its note for the next page. A form that comes again
// before the note of its success has been shown is a double click, and gets the same answer.
func (s *session) act(form string, action func() outcome) outcome {
	s.acting.Lock()
	defer s.acting.Unlock()
	if last := &s.last; form != last.form || last.outcome.note.Failed || s.note.Load() == nil || time.Since(last.ended) > doubleClick {
		last.outcome = action()
		last.form, last.ended = form, time.Now()
	}
	s.note.Store(new(s.last.outcome.note))
	return s.last.outcome
}

type sessions struct {
	mu   sync.Mutex
	open []*session // oldest first
}

func (all *sessions) start(password string) (id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.open) == maxSessions {
		all.open = slices.Delete(all.open, 0, 1)
	}
	id = rand.Text()
	all.open = append(all.open, &session{id: secretOf(id), password: secretOf(password), token: rand.Text(), expires: time.Now().Add(sessionLife)})
	return id
}

func (all *sessions) find(r *http.Request, password string) *session {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.open = slices.DeleteFunc(all.open, func(s *session) bool { return time.Now().After(s.expires) || !s.password.is(password) })
	for _, cookie := range r.CookiesNamed(cookieName) {
		if i := slices.IndexFunc(all.open, func(s *session) bool { return s.id.is(cookie.Value) }); i >= 0 {
			return all.open[i]
		}
	}
	return nil
}

func (all *sessions) end(ended *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.open = slices.DeleteFunc(all.open, func(s *session) bool { return s == ended })
}

// guesses counts the wrong passwords of each client.
type guesses struct {
	mu       sync.Mutex
	byClient map[netip.Prefix]record
}

type record struct {
	guesses int
	next    time.Time
}

// try returns how long the client must wait. If that is 0 it counts a guess, before the password
// is looked at, so that guessing in parallel gains nothing. Calling right takes it back.
func (g *guesses) try(client netip.Prefix, now time.Time) (wait time.Duration, right func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.byClient == nil {
		g.byClient = map[netip.Prefix]record{}
	}
	maps.DeleteFunc(g.byClient, func(_ netip.Prefix, r record) bool { return now.Sub(r.next) > forgetAfter })
	if _, known := g.byClient[client]; !known && len(g.byClient) >= maxClients {
		client = netip.Prefix{}
	}
	r := g.byClient[client]
	if now.Before(r.next) {
		return r.next.Sub(now), nil
	}
	if r.guesses, r.next = r.guesses+1, now; r.guesses > freeGuesses {
		r.next = now.Add(min(firstWait<<min(r.guesses-freeGuesses-1, 10), longestWait))
	}
	g.byClient[client] = r
	return 0, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.byClient, client)
	}
}

// clientOf returns who is asking. An IPv6 client has a whole network to itself.
func clientOf(r *http.Request) netip.Prefix {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // those that have no address count as one
	a := remote.Addr().Unmap()
	client, _ := a.Prefix(min(a.BitLen(), 64))
	return client
}

// signInFor returns the address of the sign-in page that leads on to another.
func signInFor(page, query string) string {
	if page == "" {
		return "sign-in"
	}
	return "sign-in?to=" + url.QueryEscape(strings.TrimSuffix(page+"?"+query, "?"))
}

// ownPage returns an address if it is one of the admin page's own, and else that of the first page.
func ownPage(address string) string {
	page, query, _ := strings.Cut(address, "?")
	values, err := url.ParseQuery(query)
	if err != nil || handlers[page].page == nil {
		return ""
	}
	return strings.TrimSuffix(page+"?"+values.Encode(), "?")
}

func (p *Page) signIn(v *visit, password string) {
	v.Return = ownPage(v.r.Form.Get("to"))
	if v.r.Method != http.MethodPost {
		v.render("sign-in.html", http.StatusOK)
		return
	}
	wait, right := p.guesses.try(clientOf(v.r), time.Now())
	switch {
	case wait > 0:
		seconds := int(wait/time.Second) + 1
		v.w.Header().Set("Retry-After", strconv.Itoa(seconds))
		v.Note = failure(fmt.Sprintf("Too many wrong passwords. Try again in %d s.", seconds))
		v.render("sign-in.html", http.StatusTooManyRequests)
	case !secretOf(password).is(v.r.PostForm.Get("password")):
		time.Sleep(wrongPause)
		v.Note = failure("Wrong password.")
		v.render("sign-in.html", http.StatusForbidden)
	default:
		right()
		v.setCookie(p.sessions.start(password), 0)
		v.redirect(v.Return)
	}
}

func (p *Page) signOut(v *visit) (string, error) {
	p.sessions.end(v.session)
	v.setCookie("", -1)
	return "", nil
}

// setCookie gives no path: the browser then takes the admin page's folder, wherever a proxy has put it.
func (v *visit) setCookie(value string, maxAge int) {
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // Secure would lock out an operator on plain HTTP.
		Name: cookieName, Value: value, MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: strings.HasPrefix(v.r.Header.Get("Origin"), "https:") || v.r.Header.Get("X-Forwarded-Proto") == "https",
	})
}
