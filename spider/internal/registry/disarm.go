package registry

import (
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// activeSpaces holds the namespaces whose elements a browser or an XML tool acts on.
var activeSpaces = map[string]bool{
	xmlns.XHTML:  true,
	xmlns.SVG:    true,
	xmlns.MathML: true,

	"http://www.w3.org/1999/XSL/Transform":                          true,
	"http://www.w3.org/TR/WD-xsl":                                   true,
	"http://www.w3.org/2001/XInclude":                               true,
	"http://www.w3.org/2001/xml-events":                             true,
	"http://www.mozilla.org/xbl":                                    true,
	"http://www.mozilla.org/keymaster/gatekeeper/there.is.only.xul": true,
}

// notEvents are the words that start like the name of an event handler.
var notEvents = []string{"on", "once", "one", "online", "only", "ontology"}

// disarm removes what a browser would run if it opened the record, which is republished on the
// planet's own site. The tree has no processing instructions or DTD to begin with.
func disarm(n *xmltree.Node) {
	n.Attrs = slices.DeleteFunc(n.Attrs, isActive)
	n.Children = slices.DeleteFunc(n.Children, func(c *xmltree.Node) bool { return activeSpaces[c.Space] || isCode(c) })
	for c := range n.Elements() {
		disarm(c)
	}
}

// keepNamespaces leaves an ancestor of records with the only attributes that they inherit.
func keepNamespaces(n *xmltree.Node) {
	n.Attrs = slices.DeleteFunc(n.Attrs, func(a xmltree.Attr) bool { return a.Space != xmltree.XMLNS || isActive(a) })
}

func isCode(n *xmltree.Node) bool {
	return strings.EqualFold(n.Name, "script") || (n.Name == "style" && activeSpaces[n.Space])
}

func isActive(a xmltree.Attr) bool {
	if a.Space == xmltree.XMLNS {
		return activeSpaces[a.Value]
	}
	name := strings.ToLower(a.Name)
	switch {
	case activeSpaces[a.Space]:
		return true
	case name == "href", name == "src", name == "base":
		return runsScript(a.Value)
	case name == "actuate":
		return a.Space == xmlns.XLink
	}
	return strings.HasPrefix(name, "on") && !slices.Contains(notEvents, name)
}

// runsScript ignores white space and controls within the scheme, as browsers do.
func runsScript(address string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	switch strings.Join(strings.FieldsFunc(scheme, func(r rune) bool { return r <= ' ' }), "") {
	case "javascript", "vbscript", "data":
		return true
	}
	return false
}
