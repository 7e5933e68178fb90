package readinglist

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// wholeTree mends a document, but refuses one that has lost elements.
func wholeTree(text, rootName string) (root *xmltree.Node, damage, err error) {
	root, damage, err = xmltree.Recover(text)
	switch {
	case err != nil:
	case !strings.EqualFold(root.Name, rootName):
		err = fmt.Errorf("the document is <%s>, not <%s>", root.Name, rootName)
	case root.CutOff:
		err = xmltree.ErrCutOff
	case root.TooDeep:
		err = xmltree.ErrTooDeep
	}
	return root, damage, err
}

// walk visits the elements below n in document order. It enters those for which
// visit returns true.
func walk(n *xmltree.Node, visit func(*xmltree.Node) bool) {
	for child := range n.Elements() {
		if visit(child) {
			walk(child, visit)
		}
	}
}

func readOPML(text string) ([]Member, error) {
	root, damage, err := wholeTree(text, "opml")
	if err != nil {
		return nil, err
	}
	if damage != nil && lostFeeds(text, root) {
		return nil, fmt.Errorf("some outlines cannot be read: %w", damage)
	}
	var members []Member
	walk(root, func(n *xmltree.Node) bool {
		if n.LooseAttr("isComment") == "true" {
			return false
		}
		if m := outline(n); m.Address != "" && strings.EqualFold(n.Name, "outline") {
			members = append(members, m)
		}
		return true
	})
	return members, nil
}

func outline(n *xmltree.Node) Member {
	m := Member{Address: n.LooseAttr("xmlUrl")}
	kind := strings.ToLower(n.LooseAttr("type"))
	if m.Address == "" {
		m.Address = n.LooseAttr("url")
		// OPML 2.0 lets a link lead to any page, which then stands for its feed.
		if kind == "link" && strings.Contains(strings.ToLower(m.Address), "opml") {
			kind = "include"
		}
	}
	if kind == "include" {
		m.set("content_type", "opml")
	}
	m.set("name", cmp.Or(n.LooseAttr("text"), n.LooseAttr("title")))
	m.set("link", n.LooseAttr("htmlUrl"))
	return m
}

var commentOrFeed = regexp.MustCompile(`(?is)<!--.*?-->|\bxmlUrl\s*=\s*["']?[^"'\s>]`)

// lostFeeds tells whether the repair of a stray quote swallowed an address.
func lostFeeds(text string, root *xmltree.Node) bool {
	missing := 0
	for _, match := range commentOrFeed.FindAllString(text, -1) {
		if match[0] != '<' {
			missing++
		}
	}
	walk(root, func(n *xmltree.Node) bool {
		if n.LooseAttr("xmlUrl") != "" {
			missing--
		}
		return true
	})
	return missing > 0
}
