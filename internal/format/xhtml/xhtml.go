// Package xhtml rewrites HTML as well-formed XHTML, for filters and XSLT templates.
// It does not sanitize: scripts and event handlers come through.
package xhtml

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/sanitize"
)

var namespaces = map[string]string{"": xmlns.XHTML, "svg": xmlns.SVG, "math": xmlns.MathML}

// xmlName matches the names without a prefix that every edition of XML accepts.
var xmlName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.-]*$`)

// FromHTML returns a fragment as one XHTML div. An element whose name XML cannot hold gives way
// to its content; such an attribute is dropped, and so are comments. It fails on a fragment that
// is past the limits of [sanitize.HTML].
func FromHTML(fragment string) (string, error) {
	// The sanitizer refuses the markup on which the parser would need quadratic time or memory.
	if _, err := sanitize.HTML(fragment, sanitize.Options{}); err != nil {
		return "", err
	}
	div := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragmentWithOptions(strings.NewReader(fragment), div, html.ParseOptionEnableScripting(false))
	if err != nil {
		return "", fmt.Errorf("reading HTML: %w", err)
	}
	b := append(make([]byte, 0, len(fragment)+128), `<div xmlns="`+xmlns.XHTML+`">`...)
	for _, n := range nodes {
		b = appendNode(b, n, "")
	}
	return string(append(b, "</div>"...)), nil
}

// Content returns what is inside a div from [FromHTML].
func Content(div string) string {
	return strings.TrimSuffix(div[strings.IndexByte(div, '>')+1:], "</div>")
}

// Depth returns how deeply the elements of a well-formed document nest.
func Depth(doc string) (deepest int) {
	d := xml.NewDecoder(strings.NewReader(doc))
	for level := 0; ; deepest = max(deepest, level) {
		switch token, _ := d.RawToken(); token.(type) {
		case nil:
			return deepest
		case xml.StartElement:
			level++
		case xml.EndElement:
			level--
		}
	}
}

// appendNode writes n inside an element of the namespace outer.
func appendNode(b []byte, n *html.Node, outer string) []byte {
	if n.Type == html.TextNode {
		return xmlwrite.AppendText(b, n.Data)
	}
	if n.Type != html.ElementNode || !xmlName.MatchString(n.Data) {
		return appendChildren(b, n, outer)
	}
	b = append(append(b, '<'), n.Data...)
	if n.Namespace != outer {
		b = appendAttr(b, "xmlns", namespaces[n.Namespace])
	}
	b = appendAttrs(b, n.Attr)
	// Only these are written as <name/>, so that the result also reads as HTML.
	if n.FirstChild == nil && (n.Namespace != "" || htmltext.IsVoid(n.Data)) {
		return append(b, "/>"...)
	}
	b = appendChildren(append(b, '>'), n, n.Namespace)
	return append(append(append(b, "</"...), n.Data...), '>')
}

func appendChildren(b []byte, n *html.Node, outer string) []byte {
	for c := range n.ChildNodes() {
		b = appendNode(b, c, outer)
	}
	return b
}

func appendAttrs(b []byte, attrs []html.Attribute) []byte {
	seen := make(map[string]bool)
	xlink := false
	for _, a := range attrs {
		name := a.Key
		if a.Namespace != "" {
			name = a.Namespace + ":" + a.Key
		}
		local, isLink := strings.CutPrefix(name, "xlink:")
		if name == "xml:lang" || name == "xml:base" || name == "xml:space" && a.Val == "preserve" {
			local = name[len("xml:"):]
		}
		if !xmlName.MatchString(local) || name == "xmlns" || seen[name] {
			continue
		}
		if isLink && !xlink {
			b, xlink = appendAttr(b, "xmlns:xlink", xmlns.XLink), true
		}
		b, seen[name] = appendAttr(b, name, a.Val), true
	}
	return b
}

func appendAttr(b []byte, name, value string) []byte {
	b = append(append(append(b, ' '), name...), `="`...)
	return append(xmlwrite.AppendAttr(b, value), '"')
}
