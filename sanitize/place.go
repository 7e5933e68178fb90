package sanitize

import (
	"golang.org/x/net/html"
)

// A place describes the elements that will be written around a node.
//
// Removing an element can leave a nesting that a parser would rearrange, and markup that means
// one thing here and another in the browser is how mutation attacks work. So an element stays
// only in a place where parsing it again puts it back.
type place struct {
	depth             int // in the parsed tree
	parent, namespace string

	paragraph, link, code bool
	// list is "li" or "dd" if such an item belongs here. Anywhere else it could close an item
	// further out, which may be the theme's.
	list string
}

var (
	// parents lists the elements that mean nothing, or something else, under any other parent.
	parents = map[string]map[string]bool{
		"caption": set("table"), "colgroup": set("table"), "col": set("colgroup"),
		"thead": set("table"), "tbody": set("table"), "tfoot": set("table"),
		"tr": set("thead tbody tfoot"), "td": set("tr"), "th": set("tr"),
		"rt": set("ruby"), "rp": set("ruby"),
		"source": set("picture audio video"), "track": set("audio video"),
	}

	// onlyParts are the elements out of which a parser moves all but the parts of a table.
	onlyParts = set("table thead tbody tfoot tr colgroup")

	// textOnly are the SVG and MathML elements inside which a parser goes back to HTML's rules.
	textOnly = set("title desc mi mn mo ms mtext annotation")
)

func (at place) admits(n *html.Node) bool {
	name := n.Data
	switch {
	case name == "a" && at.link:
		return false
	case at.namespace != "":
		return n.Namespace == at.namespace && !textOnly[at.parent]
	case onlyParts[at.parent]:
		return n.Namespace == "" && parents[name][at.parent]
	case n.Namespace != "":
		return name == n.Namespace // svg or math
	case at.paragraph && blocks[name], headings[name] && headings[at.parent]:
		return false
	case itemKind(name) != "":
		return at.list == itemKind(name)
	}
	needs := parents[name]
	return needs == nil || needs[at.parent]
}

func (at place) inside(n *html.Node) place {
	at.parent, at.namespace = n.Data, n.Namespace
	switch n.Data {
	case "p":
		at.paragraph = true
	case "a":
		at.link = true
	case "pre", "code":
		at.code = true
	case "ul", "ol":
		at.list = "li"
	case "dl":
		at.list = "dd"
	case "li", "dd", "dt":
		at.list = ""
	}
	return at
}

func itemKind(name string) string {
	switch name {
	case "li":
		return "li"
	case "dd", "dt":
		return "dd"
	}
	return ""
}

// adoptStrayItems puts a list around a run of items that has none, and returns that list.
// It returns any other n as it is.
func adoptStrayItems(n *html.Node, at place) *html.Node {
	kind := itemKind(n.Data)
	if kind == "" || kind == at.list {
		return n
	}
	list := &html.Node{Type: html.ElementNode, Data: "ul"}
	if kind == "dd" {
		list.Data = "dl"
	}
	if !at.admits(list) {
		return n
	}
	n.Parent.InsertBefore(list, n)
	for ; n != nil && (isBlank(n) || n.Type == html.ElementNode && itemKind(n.Data) == kind); n = list.NextSibling {
		n.Parent.RemoveChild(n)
		list.AppendChild(n)
	}
	return list
}
