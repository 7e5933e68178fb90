package sanitize

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// renamed elements are obsolete, or landmarks that belong to the page and not to a post on it.
var renamed = map[atom.Atom]string{
	atom.Main: "div", atom.Article: "div", atom.Header: "div", atom.Footer: "div", atom.Nav: "div",
	atom.Search: "div", atom.Form: "div", atom.Fieldset: "div", atom.Legend: "div",
	atom.Menu: "ul", atom.Dir: "ul", atom.Xmp: "pre", atom.Listing: "pre", atom.Plaintext: "pre",
	atom.Center: "div", atom.Tt: "code", atom.Strike: "s", atom.Acronym: "abbr", atom.Big: "span",
}

// The classes that stand for an alignment. They are WordPress's, which many style sheets know.
var (
	pictureAlignments = map[string]string{"left": "alignleft", "right": "alignright", "center": "aligncenter"}
	blockAlignments   = map[string]string{"right": "has-text-align-right", "center": "aligncenter"}
	cellAlignments    = map[string]string{"right": "has-text-align-right", "center": "has-text-align-center"}
)

// modernize says in valid HTML what an element says with obsolete markup or a style.
func modernize(n *html.Node) {
	if n.DataAtom == atom.Center {
		addClass(n, "aligncenter")
	}
	if name, ok := renamed[n.DataAtom]; ok {
		rename(n, name)
	}
	if len(n.Attr) == 0 {
		return
	}
	if dir := styleOf(n.Attr, "direction"); dir == "rtl" || dir == "ltr" {
		put(n, "dir", dir)
	} else if dir := get(n.Attr, "dir"); blocks[n.Data] && (dir == "" || dir == "auto") && (hasClass(n, "rtl") || isRightToLeft(get(n.Attr, "lang"))) {
		put(n, "dir", "rtl")
	}
	align := strings.ToLower(get(n.Attr, "align"))
	switch n.DataAtom {
	case atom.A:
		nameToID(n)
		if only := skipBlank(n.FirstChild); only != nil && only.DataAtom == atom.Img { // Blogger floats the link
			addClass(n, pictureAlignments[styleOf(n.Attr, "float")])
		}
	case atom.Img, atom.Figure:
		addClass(n, pictureAlignments[cmp.Or(styleOf(n.Attr, "float"), align)])
	case atom.Td, atom.Th:
		addClass(n, cellAlignments[cmp.Or(styleOf(n.Attr, "text-align"), align)])
	case atom.P, atom.Div, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		addClass(n, blockAlignments[cmp.Or(styleOf(n.Attr, "text-align"), align)])
		if isCopiedCode(n) {
			rename(n, "pre")
		}
	}
}

var rightToLeft = set("ar ckb dv fa he iw ps sd syr ug ur yi")

func isRightToLeft(lang string) bool {
	language, rest, _ := strings.Cut(strings.ToLower(lang), "-")
	return rightToLeft[language] && !strings.HasPrefix(rest, "latn")
}

// isCopiedCode reports whether a div is one of those in which editors put copied code.
func isCopiedCode(n *html.Node) bool {
	kind := styleOf(n.Attr, "white-space")
	return n.DataAtom == atom.Div && (kind == "pre" || kind == "pre-wrap" && strings.Contains(styleOf(n.Attr, "font-family"), "monospace")) && !isInCode(n)
}

func isInCode(n *html.Node) bool {
	for p := range n.Ancestors() {
		if p.DataAtom == atom.Pre || p.DataAtom == atom.Code {
			return true
		}
	}
	return false
}

func nameToID(a *html.Node) {
	switch name, id := get(a.Attr, "name"), get(a.Attr, "id"); {
	case name == "" || name == id:
	case id == "":
		put(a, "id", name)
	default:
		target := element("span")
		put(target, "id", name)
		a.Parent.InsertBefore(target, a)
	}
}
