package sanitize

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	svgProperties = set(svgPresentation + " " + svgPaints + " " + svgReferences)
	svgServers    = set(svgPaints + " " + svgReferences)
	borrowers     = set(svgBorrowers)

	unquoter = strings.NewReplacer(`"`, "", "'", "", " ", "")
)

// prepareSVG respells a drawing's attributes as the policy knows them. Drawing programs put
// colours in style attributes, and without those most shapes would be black.
func prepareSVG(n *html.Node) {
	var styled html.Node // holds each property once, however long the style
	for name, value := range declarations(get(n.Attr, "style")) {
		if svgProperties[name] {
			put(&styled, name, value)
		}
	}
	putAll(n, &styled)
	hasHref := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "href" && a.Namespace == "" })
	for i, a := range n.Attr {
		if a.Key == "href" && !hasHref {
			n.Attr[i].Namespace = ""
		} else if hasPrefixFold(a.Val, "url(") && svgServers[a.Key] {
			n.Attr[i].Val = "url(" + unquoter.Replace(a.Val[len("url("):])
		}
	}
}

// isPaintReference reports whether an attribute names a gradient, a mask or the like in the post.
func isPaintReference(n *html.Node, a html.Attribute) bool {
	return n.Namespace == "svg" && svgServers[a.Key] && strings.HasPrefix(a.Val, "url(#") && strings.HasSuffix(a.Val, ")")
}
