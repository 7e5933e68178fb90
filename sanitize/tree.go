package sanitize

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Marks for an element that is not written.
const (
	dropped   = html.CommentNode  // nor is its content
	unwrapped = html.DocumentNode // its content is
)

// prune carries out the marks. It works from the top, so that no node moves twice.
func prune(parent *html.Node) {
	for n := parent.FirstChild; n != nil; {
		if n.Type == unwrapped {
			for next := n.NextSibling; n.FirstChild != nil; {
				moveBefore(n.FirstChild, parent, next)
			}
		}
		next := n.NextSibling
		if n.Type == unwrapped || n.Type == dropped {
			parent.RemoveChild(n)
		} else {
			prune(n)
		}
		n = next
	}
}

func moveBefore(n, parent, next *html.Node) {
	n.Parent.RemoveChild(n)
	parent.InsertBefore(n, next)
}

func textNode(s string) *html.Node { return &html.Node{Type: html.TextNode, Data: s} }

func element(name string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	become(n, name, children...)
	return n
}

func link(href, label string) *html.Node {
	a := element("a", textNode(label))
	put(a, "href", href)
	return a
}

func rename(n *html.Node, name string) { n.Data, n.DataAtom = name, atom.Lookup([]byte(name)) }

// become makes n another element, with no attributes and new content.
func become(n *html.Node, name string, children ...*html.Node) {
	rename(n, name)
	n.Attr, n.FirstChild, n.LastChild = nil, nil, nil
	for _, child := range children {
		n.AppendChild(child)
	}
}

func isBlank(n *html.Node) bool {
	return n.Type == dropped || n.Type == html.TextNode && strings.TrimLeft(n.Data, space) == ""
}

// skipBlank returns the first of n and its later siblings that is not blank, or nil.
func skipBlank(n *html.Node) *html.Node {
	for n != nil && isBlank(n) {
		n = n.NextSibling
	}
	return n
}

// previous returns the sibling before n, past any white space, or nil.
func previous(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && n.Type == html.TextNode && isBlank(n); {
		n = n.PrevSibling
	}
	return n
}

// isFirstChild reports whether nothing that shows comes before n in its parent.
func isFirstChild(n *html.Node) bool {
	for n = n.PrevSibling; n != nil && isBlank(n); {
		n = n.PrevSibling
	}
	return n == nil
}

func isLastChild(n *html.Node) bool { return skipBlank(n.NextSibling) == nil }
func isOnlyChild(n *html.Node) bool { return isLastChild(n) && isFirstChild(n) }

// find returns the first node below n that matches, or nil.
func find(n *html.Node, match func(*html.Node) bool) *html.Node {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.Type == dropped {
			continue
		}
		if match(child) {
			return child
		}
		if found := find(child, match); found != nil {
			return found
		}
	}
	return nil
}

func findElement(n *html.Node, name string) *html.Node {
	return find(n, func(d *html.Node) bool { return d.Type == html.ElementNode && d.Data == name })
}

func isWords(n *html.Node) bool { return n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" }

// textOf returns the text in n, without white space at the ends.
func textOf(n *html.Node) string {
	var b strings.Builder
	find(n, func(d *html.Node) bool {
		if d.Type == html.TextNode {
			b.WriteString(d.Data)
		}
		return false
	})
	return strings.TrimSpace(b.String())
}
