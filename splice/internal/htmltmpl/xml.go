package htmltmpl

import (
	"bytes"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xhtml"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// An xmlWriter interprets a template, following the XML in the branches that it really takes.
type xmlWriter struct {
	buf   []byte
	marks []mark
	xmlScanner
}

// A mark says which line of a template wrote the output from an offset on.
type mark struct {
	offset int
	at     position
	isText bool
}

var declaredEncoding = regexp.MustCompile(`^(<\?xml\s[^>]*?encoding\s*=\s*["'])([^"']*)`)

func writeXML(w io.Writer, name string, nodes []node, vars Vars) error {
	x := xmlWriter{marks: []mark{{at: position{name, 1}}}}
	if err := x.list(nodes, &scope{vars: vars}); err != nil {
		return err
	}
	if err := x.check(); err != nil {
		return err
	}
	doc := x.buf
	if m := declaredEncoding.FindSubmatch(doc); m != nil && !bytes.EqualFold(m[2], []byte("utf-8")) {
		doc = slices.Concat(m[1], []byte("utf-8"), doc[len(m[0]):])
	}
	_, err := w.Write(doc)
	return err
}

func (x *xmlWriter) list(nodes []node, in *scope) error {
	for _, n := range nodes {
		s := in
		if n.global {
			s = s.Global()
		}
		var err error
		switch {
		case n.op == opText:
			x.text(n.at, n.text)
		case n.op == opVar:
			if n.escape == escapeURL {
				s = s.Encoded()
			}
			err = x.variable(n, s.value(n.name))
		case n.op == opIf && s.Has(n.name):
			err = x.list(n.body, in)
		case n.op == opIf:
			err = x.list(n.otherwise, in)
		default:
			err = x.loop(n, s.Loop(n.name), in)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *xmlWriter) loop(n node, passes []*scope, in *scope) error {
	if len(passes) == 0 {
		return x.list(n.otherwise, in)
	}
	for _, pass := range passes {
		if err := x.list(n.body, pass); err != nil {
			return err
		}
	}
	return nil
}

func (x *xmlWriter) variable(n node, v Value) error {
	x.marks = append(x.marks, mark{offset: len(x.buf), at: n.at})
	switch x.place {
	case xmlTag:
		if v.text != "" {
			return n.at.errorf("<TMPL_VAR %s> is inside a tag, but outside the quotes of an attribute", n.name)
		}
	case xmlAttr:
		x.attribute(x.attrText(v))
	case xmlInstruction:
		x.attribute(v.asText())
	case xmlComment:
		// Dropping a forbidden character could bring two hyphens together, so that comes first.
		x.buf = append(x.buf, inComment(xmlwrite.Legal(v.asText()))...)
	case xmlCDATA:
		x.cdata(x.characters(v, escapeHTML))
	default:
		x.content(v, n.escape)
	}
	return nil
}

func (x *xmlWriter) attribute(s string) {
	x.buf = append(x.buf, bytes.ReplaceAll(xmlwrite.AppendAttr(nil, s), []byte("'"), []byte("&#39;"))...)
}

// attrText guards the attributes that a browser acts on, should the document be XHTML or SVG.
func (x *xmlWriter) attrText(v Value) string {
	name := strings.ToLower(x.attr)
	switch {
	case name == "style":
		return inStyle(v.asText())
	case strings.HasPrefix(name, "on") && x.parent().holds == holdsXHTML:
		return inString(v.asText())
	case len(x.buf) == x.valueStart && (name == "src" || strings.HasSuffix(name, "href")):
		return safeURL(v.asText())
	}
	return v.asText()
}

// characters returns what the current element should hold of v, given that it is to hold no tags.
func (x *xmlWriter) characters(v Value, e escape) string {
	switch holds := x.parent().holds; {
	case holds == holdsScript:
		return inString(v.text)
	case holds == holdsStyle:
		return inStyle(v.asText())
	case holds == holdsHTML && strings.Contains(v.text, "<"):
		return v.markup() // a reader would take the "<" of plain text for a tag
	case holds == holdsHTML || e == escapeHTML:
		return v.text
	}
	return v.asText()
}

func (x *xmlWriter) content(v Value, e escape) {
	parent := x.parent()
	if e != escapeHTML &&
		(parent.needsDiv || v.hasTags() && (parent.holds == holdsXHTML || parent.holds == holdsAnything)) {
		// Markup that cannot be converted still has its text to give.
		if div, err := xhtml.FromHTML(v.markup()); err == nil {
			if parent.defaultXHTML {
				div = xhtml.Content(div)
			}
			x.buf = append(x.buf, div...)
			return
		}
	}
	x.buf = xmlwrite.AppendText(x.buf, x.characters(v, e))
}

// cdata starts a new section wherever s, alone or with its neighbours, would end this one.
func (x *xmlWriter) cdata(s string) {
	const restart = "]]><![CDATA["
	s = strings.ReplaceAll(xmlwrite.Legal(s), "]]>", "]]"+restart+">")
	if bytes.HasSuffix(x.buf, []byte("]")) {
		s = restart + s
	}
	if strings.HasSuffix(s, "]") {
		s += restart
	}
	x.buf = append(x.buf, s...)
}

var (
	reference    = regexp.MustCompile(`^&#?\w+;`)
	xmlReference = regexp.MustCompile(`^&(amp|lt|gt|quot|apos);`)
)

// entity writes the reference at the start of s, in a form that XML knows, and returns its length.
func (x *xmlWriter) entity(s string) int {
	ref := reference.FindString(s)
	switch {
	case ref == "":
		x.buf = append(x.buf, "&amp;"...)
		return 1
	case xmlReference.MatchString(ref) || x.declares(ref):
		x.buf = append(x.buf, ref...)
	default:
		x.attribute(html.UnescapeString(ref))
	}
	return len(ref)
}
