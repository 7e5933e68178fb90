package sanitize

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// anchors matches a post's ids with the references to them, once it is known which elements stay.
type anchors struct {
	prefix string
	page   string // the post's address, without a fragment

	targets, referrers []*html.Node

	owners   map[string]*html.Node // the first element with each id
	wanted   map[string]bool
	holdsUse map[*html.Node]bool
}

func (s *anchors) addTarget(n *html.Node)   { s.targets = appendOnce(s.targets, n) }
func (s *anchors) addReferrer(n *html.Node) { s.referrers = appendOnce(s.referrers, n) }

func appendOnce(nodes []*html.Node, n *html.Node) []*html.Node {
	if len(nodes) > 0 && nodes[len(nodes)-1] == n {
		return nodes
	}
	return append(nodes, n)
}

func isHeaders(n *html.Node, a html.Attribute) bool {
	return a.Key == "headers" && (n.Data == "td" || n.Data == "th")
}

// idChars replaces what would need escaping in a link, a url() or a list of ids.
func idChars(s string) string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && !isLetter(byte(r)) && !isDigit(byte(r)) && !strings.ContainsRune("-.:", r) || unicode.IsSpace(r) {
			return '_'
		}
		return r
	}, cleanChars(s))
}

// id returns the id on the page for an id or a fragment in the post.
func (s *anchors) id(name string) string {
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	name = idChars(name)
	if name == "" || s.prefix == "" && hasPrefixFold(name, themePrefix) {
		return ""
	}
	return s.prefix + strings.TrimPrefix(name, s.prefix)
}

func (s *anchors) connect() {
	if len(s.referrers) > 0 {
		s.index()
	}
	for _, n := range s.referrers {
		editAttrs(n, s.reference)
	}
	for _, n := range s.targets {
		editAttrs(n, s.target)
	}
}

func (s *anchors) index() {
	s.owners, s.wanted, s.holdsUse = make(map[string]*html.Node), make(map[string]bool), make(map[*html.Node]bool)
	for _, n := range s.targets {
		if id := s.id(get(n.Attr, "id")); id != "" && s.owners[id] == nil {
			s.owners[id] = n
		}
	}
	for _, n := range s.referrers {
		if n.Data == "use" {
			for n = n.Parent; n != nil && !s.holdsUse[n]; n = n.Parent {
				s.holdsUse[n] = true
			}
		}
	}
}

// editAttrs gives each attribute the value that edit returns, or removes it.
func editAttrs(n *html.Node, edit func(*html.Node, html.Attribute) (value string, keep bool)) {
	for i, a := range n.Attr {
		var keep bool
		if n.Attr[i].Val, keep = edit(n, a); !keep {
			n.Attr[i].Key = ""
		}
	}
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "" })
}

func (s *anchors) target(n *html.Node, a html.Attribute) (string, bool) {
	if a.Key != "id" {
		return a.Val, true
	}
	if len(s.wanted) == 0 {
		return "", false
	}
	id := s.id(a.Val)
	if !s.wanted[id] || s.owners[id] != n {
		return "", false
	}
	return id, true
}

// claim returns the id that a name refers to, or "" if the post has none such.
func (s *anchors) claim(name string) string {
	id := s.id(name)
	if s.owners[id] == nil {
		return ""
	}
	s.wanted[id] = true
	return id
}

func (s *anchors) reference(n *html.Node, a html.Attribute) (string, bool) {
	switch {
	case isHeaders(n, a):
		var ids []string
		for name := range strings.FieldsSeq(a.Val) {
			if id := s.claim(name); id != "" {
				ids = append(ids, id)
			}
		}
		return strings.Join(ids, " "), ids != nil
	case a.Key == "href" && n.Data == "a":
		href := s.link(a.Val)
		return href, href != ""
	case a.Key == "href" && borrowers[n.Data] && strings.HasPrefix(a.Val, "#"):
		// Groups of copies of groups of copies would multiply in the reader's browser.
		if n.Data == "use" && s.holdsUse[s.owners[s.id(a.Val[1:])]] {
			return "", false
		}
		id := s.claim(a.Val[1:])
		return "#" + id, id != ""
	case isPaintReference(n, a):
		if id := s.claim(a.Val[len("url(#") : len(a.Val)-1]); id != "" {
			return "url(#" + id + ")", true
		}
		return "none", true
	}
	return a.Val, true
}

func (s *anchors) link(href string) string {
	page, name, _ := strings.Cut(href, "#")
	if page == "" || samePage(page, s.page) {
		if id := s.claim(name); id != "" {
			return "#" + id
		}
	}
	switch {
	case page != "":
		return href
	case name == "":
		return s.page
	}
	return URL(s.page+href, "")
}

// samePage overlooks the scheme and a final slash, on which a feed and its posts often disagree.
func samePage(a, b string) bool {
	_, a, _ = strings.Cut(a, ":")
	_, b, _ = strings.Cut(b, ":")
	return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/")
}
