package sanitize

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// repair is the tree pass. It returns a balanced fragment with absolute addresses, which is not
// yet safe. Iframes whose address does not match players become links.
func repair(fragment string, o Options, players *regexp.Regexp) (string, error) {
	root, err := parse(fragment)
	if err != nil {
		return "", err
	}
	c := newCleaner(o, players, len(fragment))
	(&adapter{root: root, page: c.anchors.page}).children(root)
	c.children(root, place{})
	if c.err != nil {
		return "", c.err
	}
	c.anchors.connect()
	prune(root)
	settleFlow(root)
	return render(root, len(fragment)), nil
}

// A cleaner edits a tree. It marks nodes rather than moving them, which keeps the work linear.
type cleaner struct {
	base    address
	players *regexp.Regexp
	anchors anchors
	room    int // bytes that addresses may still take
	err     error
}

// maxGrowth is far above what a list of short links with a long base needs.
const maxGrowth = 32

func newCleaner(o Options, players *regexp.Regexp, size int) *cleaner {
	c := &cleaner{base: parseBase(o.Base), players: players, room: maxGrowth*size + 1<<20}
	page := c.base
	if o.Link != "" {
		if link := parseBase(URL(o.Link, o.Base)); link.hasHost {
			page = link
		}
	}
	if !c.base.hasHost {
		c.base = page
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
		if n.Type = fate(n, at); n.Type == html.ElementNode {
			at = at.inside(n)
			c.attributes(n, &at)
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

// fate returns the mark for an element, or html.ElementNode if it stays. The gate would take out
// an unknown element too, but could leave its content where a parser would move it.
func fate(n *html.Node, at place) html.NodeType {
	known := knownElements[n.Namespace][n.Data]
	switch {
	case known && at.admits(n):
		return html.ElementNode
	case unseen[n.Data], onlyParts[at.parent] && at.namespace == "", n.Namespace == "svg" && !known:
		return dropped
	}
	return unwrapped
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
	case atom.B:
		// Google Docs wraps whole documents in this.
		if styleOf(n.Attr, "font-weight") == "normal" {
			n.Type = unwrapped
		}
	}
}

// checkbox keeps the state of an item in a task list.
func checkbox(n *html.Node, at place) {
	if at.namespace != "" || onlyParts[at.parent] || !isTaskBox(n) {
		return
	}
	n.Type, n.Data = html.TextNode, "☐"
	if has(n.Attr, "checked") {
		n.Data = "☑"
	}
	if n.Parent.DataAtom == atom.Label { // whose margin a style sheet gives
		n.Data += " "
	}
}

// maxAttributes is more than any real element has. The gate's tokenizer pays at every tag for the
// longest list that it has seen.
const maxAttributes = 256

// attributes makes addresses absolute, chooses classes, and tells the anchors of ids and references.
// It notes in inner whether the element's class starts a block of code.
func (c *cleaner) attributes(n *html.Node, inner *place) {
	n.Attr = n.Attr[:min(len(n.Attr), maxAttributes)]
	if n.Namespace == "svg" {
		prepareSVG(n)
	} else if n.Data == "a" { // the policy cannot tell it from a drawing's link
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return svgProperties[a.Key] })
	}
	for i := range n.Attr {
		a := &n.Attr[i]
		if a.Val = cleanChars(a.Val); a.Namespace != "" {
			a.Key = a.Namespace + ":" + a.Key
		}
		switch {
		case a.Key == "class" && n.Data == "svg" && hasClass(n, "icon"):
			a.Val = "icon"
		case a.Key == "class":
			a.Val, inner.code = classes(n.Data, a.Val, inner.code)
		case a.Key == "href":
			a.Val = c.href(n, a.Val)
		case a.Key == "src", a.Key == "poster":
			a.Val = c.media(a.Val)
		case a.Key == "srcset":
			a.Val = c.srcset(a.Val)
		case a.Key == "cite":
			a.Val = c.resolve(a.Val).String()
		case a.Key == "id":
			c.anchors.addTarget(n)
		case isHeaders(n, *a), isPaintReference(n, *a):
			c.anchors.addReferrer(n)
		}
	}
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
	switch ref = strings.TrimSpace(ref); {
	case n.Data == "image":
		return c.media(ref)
	case n.Data != "a" && !borrowers[n.Data]:
		return ref
	case ref == "" || ref[0] == '#':
		c.spend(len(c.anchors.page))
		c.anchors.addReferrer(n)
		return "#" + strings.TrimPrefix(ref, "#")
	}
	a := c.resolve(ref)
	if a.fragment != "" {
		c.anchors.addReferrer(n)
	}
	return a.String()
}
