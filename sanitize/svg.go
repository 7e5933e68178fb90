package sanitize

import (
	"strings"

	"golang.org/x/net/html"
)

var (
	svgProperties = set(svgPresentation + " " + svgPaints + " " + svgReferences)
	svgServers    = set(svgPaints + " " + svgReferences)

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
	for _, a := range styled.Attr {
		put(n, a.Key, a.Val)
	}
	plainHref := false
	for _, a := range n.Attr {
		plainHref = plainHref || a.Key == "href" && a.Namespace == ""
	}
	for i, a := range n.Attr {
		if a.Key == "href" && !plainHref {
			n.Attr[i].Namespace = ""
		} else if isPaintServer(a) {
			n.Attr[i].Val = "url(" + unquoter.Replace(a.Val[len("url("):])
		}
	}
}

// isPaintServer reports whether an SVG attribute names a gradient, a mask or the like.
func isPaintServer(a html.Attribute) bool { return hasPrefixFold(a.Val, "url(") && svgServers[a.Key] }
