package readinglist

import (
	"cmp"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

const (
	foafNS = "http://xmlns.com/foaf/0.1/"
	rdfsNS = "http://www.w3.org/2000/01/rdf-schema#"
	rssNS  = "http://purl.org/rss/1.0/"
)

// graph holds what is said of a blog away from its owner's element.
type graph struct {
	feeds  map[string][]string
	titles map[string]string
}

// readFOAF lists the feeds of every foaf:weblog. A blog with none stands for its own.
func readFOAF(text string) ([]Member, error) {
	root, _, err := wholeTree(text, "RDF")
	if err != nil {
		return nil, err
	}
	g := graph{feeds: map[string][]string{}, titles: map[string]string{}}
	var owners []*xmltree.Node
	walk(root, func(n *xmltree.Node) bool {
		g.note(n)
		if n.Child(foafNS, "weblog") != nil {
			owners = append(owners, n)
		}
		return true
	})
	var members []Member
	for _, owner := range owners {
		name := cmp.Or(property(owner, foafNS, "name"), property(owner, foafNS, "nick"))
		for weblog := range owner.All(foafNS, "weblog") {
			members = append(members, g.members(weblog, name)...)
		}
	}
	return members, nil
}

func (g graph) note(n *xmltree.Node) {
	about := strings.TrimSpace(n.Attr(xmlns.RDF, "about"))
	if about == "" {
		return
	}
	if n.Is(rssNS, "channel") {
		if blog := object(n.Child(foafNS, "topic")); blog != "" {
			g.feeds[blog] = append(g.feeds[blog], about)
		}
		return
	}
	g.feeds[about] = append(g.feeds[about], seeAlso(n)...)
	g.titles[about] = cmp.Or(g.titles[about], property(n, xmlns.DC, "title"))
}

func (g graph) members(weblog *xmltree.Node, name string) []Member {
	blog := object(weblog)
	feeds := g.feeds[blog]
	switch {
	case blog == "":
		for document := range weblog.Elements() {
			feeds = append(feeds, seeAlso(document)...)
		}
	case len(feeds) > 0:
		g.feeds[blog] = feeds[:1] // a blog with many owners repeats one feed, not all
	default:
		feeds = []string{blog}
	}
	members := make([]Member, len(feeds))
	for i, feed := range feeds {
		members[i].Address = feed
		members[i].set("name", cmp.Or(name, g.titles[blog]))
		members[i].set("link", blog)
	}
	return members
}

func seeAlso(n *xmltree.Node) []string {
	var addresses []string
	for link := range n.All(rdfsNS, "seeAlso") {
		if address := object(link); address != "" {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// object returns the address that a property points to, in any of RDF/XML's forms.
func object(property *xmltree.Node) string {
	for node := range property.Elements() {
		return strings.TrimSpace(node.Attr(xmlns.RDF, "about"))
	}
	return strings.TrimSpace(cmp.Or(property.Attr(xmlns.RDF, "resource"), property.Text()))
}

func property(n *xmltree.Node, space, name string) string {
	return strings.TrimSpace(cmp.Or(n.Attr(space, name), n.Child(space, name).Text()))
}
