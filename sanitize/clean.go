package sanitize

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A cleaner edits a tree until all of it may be written. It marks nodes rather than moving
// them, which keeps the work linear.
type cleaner struct {
	base       address
	embedHosts []string
	anchors    anchors
	room       int // bytes that addresses may still take
	err        error
}

// Marks for an element that is not written.
const (
	dropped   = html.CommentNode  // nor is its content
	unwrapped = html.DocumentNode // its content is
)

// maxGrowth is far above what a list of short links with a long base needs.
const maxGrowth = 32

func newCleaner(o Options, size int) *cleaner {
	c := &cleaner{base: parseBase(o.Base), embedHosts: o.EmbedHosts, room: maxGrowth*size + 1<<20}
	page := c.base
	if o.Link != "" {
		if link := parseBase(URL(o.Link, o.Base)); link.hasHost {
			page = link
		}
	}
	if !c.base.hasHost {
		c.base = page
	}
	if c.embedHosts == nil {
		c.embedHosts = defaultEmbedHosts
	}
	page.fragment = ""
	c.anchors = anchors{prefix: idChars(o.IDPrefix), page: page.String()}
	return c
}

func (c *cleaner) spend(bytes int) {
	if c.room -= bytes; c.room < 0 {
		c.err = errTooLong
	}
}

func (c *cleaner) children(parent *html.Node, at place) {
	if at.depth++; at.depth > maxDepth && parent.FirstChild != nil {
		c.err = errTooDeep
	}
	for n := parent.FirstChild; n != nil && c.err == nil; n = n.NextSibling {
		if n.Type == html.ElementNode {
			if n.Namespace == "" {
				dropLazyTwin(n)
				n = adoptStrayItems(n, at)
			}
			c.element(n, at)
		} else if n.Type != html.TextNode {
			n.Type = dropped
		}
	}
}

func (c *cleaner) element(n *html.Node, at place) {
	if n.Namespace == "" && n.Type == html.ElementNode {
		c.rewrite(n, at)
	}
	if n.Type == html.ElementNode {
		p := policies[n.Namespace]()
		if n.Type = fate(n, at, p); n.Type == html.ElementNode {
			at = at.inside(n)
			c.attributes(n, &at, p)
			completeMedia(n)
		}
	}
	if n.Type == unwrapped && separates(n.Data) {
		n.InsertBefore(textNode(" "), n.FirstChild)
		n.AppendChild(textNode(" "))
	}
	if n.Type == unwrapped || n.Type == html.ElementNode {
		c.children(n, at)
	}
}

// fate returns the mark for an element, or html.ElementNode if it stays.
func fate(n *html.Node, at place, p *policy) html.NodeType {
	allowed := p.allowsElement(n.Data)
	switch {
	case allowed && at.admits(n):
		return html.ElementNode
	case unseen[n.Data], onlyParts[at.parent] && at.namespace == "", n.Namespace == "svg" && !allowed:
		return dropped
	}
	return unwrapped
}

// renamed elements are obsolete, or landmarks that belong to the page and not to a post on it.
var renamed = map[atom.Atom]string{
	atom.Main: "div", atom.Article: "div", atom.Header: "div", atom.Footer: "div", atom.Nav: "div",
	atom.Search: "div", atom.Form: "div", atom.Fieldset: "div", atom.Legend: "div",
	atom.Menu: "ul", atom.Dir: "ul", atom.Xmp: "pre", atom.Listing: "pre", atom.Plaintext: "pre",
}

// rewrite turns an HTML element into the nearest thing that the policy may allow.
func (c *cleaner) rewrite(n *html.Node, at place) {
	if isHidden(n.Attr) {
		n.Type = dropped
		return
	}
	switch n.DataAtom {
	case atom.Img:
		c.image(n)
	case atom.Source:
		c.source(n)
	case atom.Audio, atom.Video:
		c.reveal(n, "src", lazySources)
	case atom.Iframe:
		c.iframe(n)
	case atom.Object, atom.Embed:
		c.plugin(n)
	case atom.Input:
		checkbox(n, at)
	case atom.Td, atom.Th:
		if align := styleOf(n.Attr, "text-align"); align != "" {
			put(n, "align", align)
		}
	case atom.B:
		// Google Docs wraps whole documents in this.
		if styleOf(n.Attr, "font-weight") == "normal" {
			n.Type = unwrapped
		}
	case atom.Div:
		// Editors put copied code in this.
		if !at.code && styleOf(n.Attr, "white-space") == "pre" {
			n.Data = "pre"
		}
	default:
		if name, ok := renamed[n.DataAtom]; ok {
			n.Data = name
		}
	}
}

// checkbox keeps the state of an item in a task list. Elsewhere, checkboxes drive style tricks.
func checkbox(n *html.Node, at place) {
	if at.namespace != "" || onlyParts[at.parent] || !strings.EqualFold(get(n.Attr, "type"), "checkbox") || !has(n.Attr, "disabled") {
		return
	}
	n.Type, n.Data = html.TextNode, "☐"
	if has(n.Attr, "checked") {
		n.Data = "☑"
	}
}

func textNode(s string) *html.Node { return &html.Node{Type: html.TextNode, Data: s} }

// attributes keeps those that the policy allows, with their addresses and classes made safe.
// It notes in inner whether the element's class starts a block of code.
func (c *cleaner) attributes(n *html.Node, inner *place, p *policy) {
	if n.Namespace == "svg" {
		prepareSVG(n)
	}
	kept := n.Attr[:0]
	for _, a := range n.Attr {
		a.Val = cleanChars(a.Val)
		if a.Namespace != "" || !p.allowsAttr(n.Data, a) {
			continue
		}
		valued := true
		switch a.Key {
		case "class":
			a.Val, inner.code = classes(a.Val, inner.code)
		case "href":
			a.Val = c.href(n, a.Val)
		case "src":
			a.Val = c.media(a.Val, n.Data == "img")
		case "poster":
			a.Val = c.media(a.Val, true)
		case "srcset":
			a.Val = c.srcset(a.Val)
		case "cite":
			a.Val = c.resolve(a.Val).String()
		case "id", "name":
			c.anchors.addTarget(n)
		case "headers":
			c.anchors.addReferrer(n)
		default:
			valued = false
			if n.Namespace == "svg" && isPaintServer(a) {
				c.anchors.addReferrer(n)
			}
		}
		if !valued || a.Val != "" {
			kept = append(kept, a)
		}
	}
	n.Attr = kept
}

func (c *cleaner) resolve(ref string) address {
	if c.err != nil {
		return address{}
	}
	a := splitAddress(ref).resolve(c.base)
	c.spend(len(a.host) + len(a.path) + len(a.query))
	return a
}

// href returns an absolute address, or a "#fragment" that the anchors will settle.
func (c *cleaner) href(n *html.Node, ref string) string {
	if n.Data == "image" {
		return c.media(ref, true)
	}
	if ref = strings.TrimSpace(ref); ref == "" || ref[0] == '#' {
		c.spend(len(c.anchors.page))
		c.anchors.addReferrer(n)
		return "#" + strings.TrimPrefix(ref, "#")
	}
	if n.Data != "a" {
		return "" // a drawing may use only its own parts
	}
	a := c.resolve(ref)
	if a.fragment != "" {
		c.anchors.addReferrer(n)
	}
	return a.String()
}
