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
	"time"
	"unicode"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	previewPosts = 8
	// tryWithin leaves time to answer before the server gives up on the request.
	tryWithin = 50 * time.Second
)

// A preview is a source that has been tried, and not yet added.
type preview struct {
	// ID tells it from a later one, made in another tab.
	ID    string
	Trial *planet.Trial
	Posts []planet.Post
}

var (
	errNotRemote = errors.New("only http, https, webcal and xmpp addresses can be added here")
	errPrivate   = errors.New("that address leads to the server's own network: add it there, with vesper add")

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
	address, err := remoteAddress(v.r.PostForm.Get("url"))
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(v.r.Context(), tryWithin)
	defer cancel()
	try := v.planet.TryPublic
	if isNear(v.r) {
		try = v.planet.Try
	}
	trial, err := try(ctx, address)
	if err != nil && fetch.RefusedAsPrivate(err.Error()) {
		return "", errPrivate
	} else if err != nil {
		return "", err
	}
	if _, err := remoteAddress(trial.Address); err != nil {
		return "", err
	}
	made := &preview{ID: rand.Text(), Trial: trial, Posts: trial.Entries[:min(len(trial.Entries), previewPosts)]}
	v.session.setPreview(made)
	return "", nil
}

func (p *Page) showPreview(v *visit) error {
	if v.Preview = v.session.lastPreview(); v.Preview == nil {
		v.redirect("")
		return nil
	}
	v.render("preview.html", http.StatusOK)
	return nil
}

func (p *Page) add(v *visit) (string, error) {
	tried := v.session.lastPreview()
	if tried == nil || tried.ID != v.r.PostForm.Get("preview") {
		return "", errors.New("that preview is out of date: enter the address again")
	}
	name := cmp.Or(clean.Line(v.r.PostForm.Get("name")), tried.Trial.Name)
	if err := p.edit(func(l *planet.Live) error { return l.Add(tried.Trial, name) }); err != nil {
		return "", err
	}
	v.session.setPreview(nil)
	if !p.read(v, tried.Trial.Shown) {
		return "Added " + name + ". It is being read.", nil
	}
	return "Added " + name + ".", nil
}
