package sanitize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// minBlockPicture is the width in pixels from which a picture cannot pass for a part of a sentence.
const minBlockPicture = 100

var (
	floatClasses = set("alignleft alignright aligncenter align-left align-right align-center link-card-picture")
	// inlinePictures have the height of the text around them.
	inlinePictures = set("icon emoji latex")
)

// A flow follows the lines of a cleaned tree, to settle what depends on a picture's neighbours.
type flow struct {
	started bool         // the post has shown something
	words   bool         // this line has
	icons   []*html.Node // drawings of no size on this line, which are icons if it has words

	leading *html.Node // the picture that starts this line, with the link around it, until words follow
	wide    bool       // it should have the line to itself
	unsized bool
	spaced  bool // white space has followed it
}

func settleFlow(root *html.Node) {
	var f flow
	f.children(root)
	f.endLine()
}

func (f *flow) children(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			f.text(n.Data)
		case n.Namespace == "svg":
			if (!isSized(n) || isBlownUp(n)) && hasIconShape(n) {
				f.icons = append(f.icons, n)
			}
		case n.Namespace != "":
		case n.Data == "img":
			f.picture(n)
		case separates(n.Data):
			f.endLine()
			f.children(n)
			f.endLine()
		default:
			f.children(n)
		}
	}
}

func (f *flow) picture(n *html.Node) {
	first := !f.started
	f.started, f.leading = true, nil
	if f.words || hasClassIn(n, inlinePictures) {
		return
	}
	width, sized := pixels(get(n.Attr, "width"))
	for ; !hasClassIn(n, floatClasses); n = n.Parent {
		if p := n.Parent; p.Parent == nil || separates(p.Data) || !isLastChild(n) || p.Data != "picture" && !isFirstChild(n) {
			f.unsized = !sized && !has(n.Attr, "height")
			f.leading, f.spaced, f.wide = n, false, width >= minBlockPicture || f.unsized && first
			return
		}
	}
}

func (f *flow) text(s string) {
	if s = cleanChars(s); s == "" {
		return
	}
	first, _ := utf8.DecodeRuneInString(s)
	if f.spaced = f.spaced || unicode.IsSpace(first); strings.TrimSpace(s) == "" {
		return
	}
	switch n := f.leading; {
	case n == nil:
	case f.wide || f.unsized && !f.spaced:
		n.Parent.InsertBefore(element("br"), n.NextSibling)
	case !f.spaced:
		n.Parent.InsertBefore(textNode(" "), n.NextSibling)
	}
	f.started, f.words, f.leading = true, true, nil
}

func (f *flow) endLine() {
	if f.words {
		for _, svg := range f.icons {
			becomeIcon(svg)
		}
	}
	f.words, f.icons, f.leading = false, f.icons[:0], nil
}
