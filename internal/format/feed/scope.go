package feed

import (
	"net/url"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A base and a language are repeated in much of what lies below them, so each has a bound.
const (
	maxBase = 2048
	maxLang = 64
)

// A scope is the base address and the language in force at an element.
type scope struct {
	base     string
	declared bool // base comes from xml:base
	lang     string
}

func documentScope(address string) scope {
	u, err := url.Parse(address)
	if err != nil {
		return scope{}
	}
	u.User = nil
	return scope{base: u.String()}
}

func (s scope) enter(n *xmltree.Node) scope {
	for _, a := range n.Attrs {
		switch {
		case a.Name == "lang" && (a.Space == xmlns.XML || a.Space == ""):
			s.lang = language(a.Value)
		case a.Name == "base" && a.Space == xmlns.XML:
			if base := s.resolve(a.Value); isBase(base) {
				s.base, s.declared = base, true
			}
		}
	}
	return s
}

// forBody returns the scope of an entry's texts. Their relative addresses were
// written for the entry's own page, unless the feed says otherwise.
func (s scope) forBody(link string) scope {
	if !s.declared && isBase(link) {
		s.base = link
	}
	return s
}

// onSite gives a document that is not on the web the base of the site that it describes.
func (s scope) onSite(site string) scope {
	if !isWeb(s.base) && isBase(site) {
		s.base = site
	}
	return s
}

func (s scope) text(html string) atomstore.Text {
	if html == "" {
		return atomstore.Text{}
	}
	return atomstore.Text{HTML: html, Lang: s.lang, Base: s.base}
}

// resolve makes a reference absolute if it can, and leaves an absolute one as it is spelled.
func (s scope) resolve(ref string) string {
	ref = strings.TrimSpace(ref)
	if ref == "" || isWeb(ref) {
		return ref
	}
	base, err := url.Parse(s.base)
	if err != nil || !base.IsAbs() || base.Opaque != "" {
		return ref
	}
	u, err := url.Parse(ref)
	if err != nil {
		u, err = url.Parse(strings.ReplaceAll(ref, "%", "%25"))
	}
	if err != nil || u.IsAbs() {
		return ref
	}
	return base.ResolveReference(u).String()
}

func isBase(address string) bool {
	if !isWeb(address) || len(address) > maxBase {
		return false
	}
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && !strings.ContainsAny(u.Hostname(), `[]<>"`)
}

func isWeb(address string) bool {
	scheme, _, found := strings.Cut(address[:min(len(address), len("https://"))], "://")
	return found && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

// language returns s as a language tag, or "" if it cannot be one.
func language(s string) string {
	s = strings.ReplaceAll(strings.TrimSpace(s), "_", "-")
	if len(s) > maxLang || strings.ContainsFunc(s, func(r rune) bool { return r != '-' && !isAlphanumeric(r) }) {
		return ""
	}
	return s
}

func isAlphanumeric(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' }
