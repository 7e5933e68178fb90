package admin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const previewPosts = 8

// A preview is a source that has been tried, and not yet added or moved to.
type preview struct {
	// ID tells it from a later one, made in another tab.
	ID    string
	Trial *members.Trial
	Posts []reports.Post
	// From is the source that is to move there, or nil.
	From *reports.Status
}

var (
	errNotRemote = errors.New("only http, https, webcal and xmpp addresses can be added here")
	errPrivate   = errors.New("that address leads to the server's own network: give it there, on the command line")

	webSchemes = []string{"http", "https", "webcal", "webcals"}
	// siteName is an address as people type it, without its scheme.
	siteName = regexp.MustCompile(`^[\pL\pN][\pL\pN-]*(\.[\pL\pN-]+)+(:\d+)?([/?]|$)`)
)

// remoteAddress returns what was typed as an address that cannot be taken for a path, or for more than a section's name.
func remoteAddress(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); siteName.MatchString(typed) {
		typed = "https://" + typed
	}
	u, err := url.Parse(typed)
	if err != nil || strings.ContainsFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		return "", errNotRemote
	}
	if slices.Contains(webSchemes, u.Scheme) && u.Hostname() != "" || u.Scheme == "xmpp" && u.Opaque != "" {
		return u.Scheme + typed[len(u.Scheme):], nil
	}
	return "", errNotRemote
}

// isNear reports whether a request comes straight from the server's own network, whose hosts the
// operator could then reach anyway.
func isNear(r *http.Request) bool {
	for _, header := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Via"} {
		if r.Header[header] != nil {
			return false
		}
	}
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // no address is not near
	return remote.Addr().IsLoopback() || remote.Addr().IsPrivate()
}

func (p *Page) try(v *visit) (string, error) {
	typed := v.r.PostForm.Get("url")
	trial, err := v.tryRemote(typed, func(ctx context.Context, given string, public bool) (*members.Trial, error) {
		return members.Try(ctx, v.Planet, given, public)
	})
	if err != nil {
		v.typed = address.Public(typed)
		return "", err
	}
	v.showTrial(trial, nil)
	return "", nil
}

func (v *visit) showTrial(trial *members.Trial, from *reports.Status) {
	v.session.preview.Store(&preview{rand.Text(), trial, trial.Entries[:min(len(trial.Entries), previewPosts)], from})
	v.next, v.typed = "preview", ""
}

// previewed returns the preview that a form was shown with.
func (v *visit) previewed(ofMove bool) (*preview, error) {
	tried := v.session.preview.Load()
	if tried == nil || tried.ID != v.r.PostForm.Get("preview") || (tried.From != nil) != ofMove {
		return nil, errors.New("that preview is out of date: enter the address again")
	}
	return tried, nil
}

// tryRemote reads an address that was typed, if it is one that the page may put into the config.
func (v *visit) tryRemote(typed string, try func(ctx context.Context, address string, public bool) (*members.Trial, error)) (*members.Trial, error) {
	remote, err := remoteAddress(typed)
	if err != nil {
		return nil, err
	}
	trial, err := try(v.r.Context(), remote, !isNear(v.r))
	if err != nil && fetch.RefusedAsPrivate(err.Error()) {
		return nil, errPrivate
	} else if err != nil {
		return nil, err
	}
	_, err = remoteAddress(trial.Address)
	return trial, err
}

func (p *Page) showPreview(v *visit) error {
	if v.Preview = v.session.preview.Load(); v.Preview == nil {
		v.redirect("")
		return nil
	}
	v.render("preview.html", http.StatusOK)
	return nil
}

func (p *Page) add(v *visit) (string, error) {
	tried, err := v.previewed(false)
	if err != nil {
		return "", err
	}
	name := cmp.Or(clean.Line(v.r.PostForm.Get("name")), tried.Trial.Name)
	v.typed = tried.Trial.Shown
	if err := p.change(v, func(_ context.Context, l *planet.Planet) error { return members.Add(l, tried.Trial, name) }); err != nil {
		return "", err
	}
	v.typed = ""
	v.session.preview.Store(nil)
	return p.readAfter(v, "Added "+name, tried.Trial.Shown, 0)
}
