package feed

import (
	"net/url"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A base and a language are repeated in much of what lies below them, so each has a bound.
const (
	maxBase     = 2048
	maxFeedBase = 256
	maxLang     = 64
)

// A scope is the base address and the language in force at an element.
type scope struct {
	base     string
	declared bool   // base comes from xml:base
	document string // the base where no xml:base is in force
	lang     string
}

func documentScope(address string) scope {
	u, err := url.Parse(address)
	if err != nil {
		return scope{}
	}
	u.User = nil
	return scope{base: u.String(), document: u.String()}
}

// enterHead is enter for an element that holds entries.
func (s scope) enterHead(n *xmltree.Node) scope {
	inner := s.enter(n)
	if !isShort(inner.base) {
		inner.base, inner.declared = s.base, s.declared
	}
	return inner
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

// onWeb gives a document that is not on the web the address that it names as its own, or else
// that of the site that it describes.
func (s scope) onWeb(self, site string) scope {
	for _, href := range [...]string{self, site} {
		if !address.IsHTTP(s.base) && isBase(href) && isShort(href) {
			s.base, s.document = href, href
		}
	}
	return s
}

// isShort reports whether an address may be the base of a whole feed. Every relative address in
// every entry repeats it, and escaping makes each ampersand nine bytes.
func isShort(base string) bool {
	u, err := url.Parse(base)
	return err == nil && len(u.String())+8*strings.Count(base, "&") <= maxFeedBase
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
	if ref == "" || address.IsHTTP(ref) {
		return ref
	}
	base, err := url.Parse(s.base)
	if err != nil || !base.IsAbs() || base.Opaque != "" {
		return ref
	}
	if startsWithHost(ref, base.Host) {
		ref = "//" + ref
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

// startsWithHost reports whether a reference is an address that has lost its scheme, as when a
// site's own is configured without one. Only the base's host and names with www. are sure to be no folder.
func startsWithHost(ref, baseHost string) bool {
	first, _, _ := strings.Cut(strings.ToLower(ref), "/")
	domain, www := strings.CutPrefix(first, "www.")
	return strings.Contains(domain, ".") && (www || domain == strings.TrimPrefix(strings.ToLower(baseHost), "www."))
}

func isBase(href string) bool {
	if !address.IsHTTP(href) || len(href) > maxBase {
		return false
	}
	u, err := url.Parse(href)
	return err == nil && u.Host != "" && !strings.ContainsAny(u.Hostname(), `[]<>"`)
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
