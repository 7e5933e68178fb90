package site

import (
	"html/template"
	"net/url"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// Menu returns the project's links as seen from this page.
func (r *rendering) Menu() []view.MenuLink {
	links := make([]view.MenuLink, len(r.options.Menu))
	for i, l := range r.options.Menu {
		switch {
		case address.Scheme(l.Link) != "":
			l.Link = sanitize.URL(l.Link, "")
		case !strings.HasPrefix(l.Link, "/"):
			l.Link = r.link(l.Link)
		}
		links[i] = view.MenuLink{Title: l.Title, Link: template.URL(l.Link)}
	}
	return links
}

// Absolute returns a link on this page as a full address, or "" if that takes the planet's link and it has none.
func (r *rendering) Absolute(link string) string {
	folder := address.Folder(r.options.Link)
	if link == "" || address.Scheme(link) != "" {
		return link
	}
	base, err := url.Parse(folder + r.folder)
	if err != nil || folder == "" {
		return ""
	}
	target, err := base.JoinPath(r.path).Parse(link)
	if err != nil {
		return ""
	}
	return target.String()
}

// Address returns the page's public address. That of a front page is its folder.
func (r *rendering) Address() string {
	if r.path == "index.html" {
		return r.URL("")
	}
	return r.URL(r.path)
}

// NotFoundPath is where web servers look for the page to send for an unknown address.
const NotFoundPath = "404.html"

// addNotFound adds the page for an unknown address. That may lie in any folder, so its links start
// from the top of the host. A file that the operator has put there stays.
func (s *Site) addNotFound() {
	root := "/"
	if folder, err := url.Parse(address.Folder(s.options.Link)); err == nil && folder.Path != "" {
		root = folder.EscapedPath()
	}
	s.add(NotFoundPath, 0, func(r *rendering) ([]byte, error) {
		r.root = root
		return r.notFound()
	}).Extra = true
}

func (r *rendering) notFound() ([]byte, error) {
	r.path = NotFoundPath
	return r.page(NotFoundPath, "404", func(*rendering, *view.Page) {})
}

// NotFound renders the page for a path that has no route. Knowing the path, it needs no link to start from.
func (s *Site) NotFound(path string) ([]byte, error) {
	if own := s.byPath[NotFoundPath]; own != nil && !own.Extra {
		data, _, err := s.Render(own)
		return data, err
	}
	if !s.themed() {
		return []byte(bareNotFound), nil
	}
	in := s.editionAt(path)
	return in.newRendering(strings.TrimPrefix(path, in.folder)).notFound()
}
