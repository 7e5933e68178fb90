package sanitize

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An adapter rewrites markup that relied on its site's style sheets and scripts, so that it reads
// as well without them. It runs first, while classes and styles are still there to be read.
type adapter struct {
	root *html.Node
	page string          // the post's own address
	ids  map[string]bool // all in the post; nil until needed

	bareTeX int    // formulas found in text
	tabs    []tab  // the next one last
	folded  string // the id of what the latest button would unfold
}

func (a *adapter) children(parent *html.Node) {
	inFormula := hasClass(parent, "math")
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode && !inFormula:
			a.markBareTeX(n)
		case n.Type != html.ElementNode:
		case n.Namespace == "svg":
			a.drawing(n)
		case n.Namespace == "":
			a.element(n)
		}
	}
}

func (a *adapter) element(n *html.Node) {
	for class := range strings.FieldsSeq(get(n.Attr, "class")) {
		if adapt := quirks[class]; adapt != nil && n.Type == html.ElementNode {
			adapt(n)
		}
	}
	if n.Type != html.ElementNode {
		return
	}
	if a.unfold(n); n.DataAtom == atom.Label {
		radioTab(n)
	}
	if isControl(n) {
		n.Type = dropped
		return
	}
	switch n.DataAtom {
	case atom.Script:
		if !scriptFormula(n) {
			a.scriptEmbed(n)
		}
	case atom.Img:
		sizePicture(n)
		dropDarkTwin(n)
	case atom.A:
		labelIconLink(n)
	case atom.Iframe:
		a.unwrapFrame(n)
	case atom.Table:
		tableOfLines(n)
	case atom.Code:
		blockOfCode(n)
		a.placeholder(n)
	case atom.Div, atom.Span, atom.Blockquote, atom.Canvas:
		dropSecondForm(n)
		a.placeholder(n)
	case 0:
		if adapt := customElements[n.Data]; adapt != nil {
			adapt(n)
		} else {
			a.placeholder(n)
		}
	}
	if n.Type == html.ElementNode {
		modernize(n)
		a.children(n)
		if n.DataAtom == atom.Pre {
			straightenLines(n)
		}
	}
}
