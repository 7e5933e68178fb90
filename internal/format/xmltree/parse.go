package xmltree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/problem"
)

// MaxDepth is how deeply elements may nest.
const MaxDepth = 512

// A node takes 150 bytes of memory and as few as three of a document, so a small document could
// fill a small machine. Real ones have 30 bytes or more to a node.
const (
	freeNodes    = 1_000_000
	bytesPerNode = 20
	maxNodes     = 1_700_000
)

// Faults that callers may want to tell apart.
var (
	ErrTooDeep = fmt.Errorf("elements are nested more than %d deep", MaxDepth)
	ErrTooMany = errors.New("more elements than the limit for a document of its size")
	ErrCutOff  = problem.Errorf("cut_off", "document is cut off")
	ErrNoRoot  = problem.Errorf("no_xml", "no XML element found")
)

// Parse returns the root element of a well-formed document.
func Parse(doc string) (*Node, error) { return Consume(doc, nil) }

// Consume is Parse for a list too long to hold. It offers take each element below the root as
// soon as that ends. One for which take returns true is destroyed, with the text before it.
func Consume(doc string, take func(*Node) bool) (*Node, error) {
	return parseStrictly(doc, settings{take: take})
}

func parseStrictly(doc string, s settings) (*Node, error) {
	p := parse(doc, s)
	if p.damage != nil {
		return nil, p.damage
	}
	return p.root, nil
}

// Recover returns what can be saved of a document, and the first fault that it repaired.
// It fails only if there is no element, or far too many. What was lost shows in the CutOff and
// TooDeep marks of the elements concerned, which always include the root.
func Recover(doc string) (root *Node, damage, err error) {
	p, damage, err := recoverWith(doc, settings{})
	if err != nil {
		return nil, nil, err
	}
	return p.root, damage, nil
}

func recoverWith(doc string, s settings) (p *parser, damage, err error) {
	// The repairs are guesses, so a well-formed document must never meet them.
	p = parse(doc, s)
	if damage = p.damage; damage != nil && p.room >= 0 {
		s.lenient = true
		p = parse(doc, s)
	}
	switch {
	case p.room < 0:
		return nil, nil, ErrTooMany
	case p.root == nil:
		return nil, nil, ErrNoRoot
	}
	return p, damage, nil
}

type settings struct {
	lenient bool
	loan    *loan            // as for Borrow
	take    func(*Node) bool // as for Consume
	isItem  func(*Node) bool // as for RecoverList
}

type parser struct {
	settings
	doc    string
	pos    int
	damage error
	room   int // for more nodes

	// Of a List: how many items have ended, and the last of them with its children.
	items    int32
	lastItem *Node

	root     *Node
	open     []openElement
	children []*Node        // of all the open elements, outermost first
	dropped  map[string]int // open elements beyond MaxDepth, by name
	attrs    []Attr         // of the tag being read
	scope    scope

	// The text since the last tag is in run while it is one piece of doc, and else in buf.
	run string
	buf []byte

	entities map[string]string
	expanded int            // bytes that entities have produced
	found    map[string]int // the last answers of find

	nodes    slab[Node]
	pointers slab[*Node]
	attrSlab slab[Attr]
}

func parse(doc string, s settings) *parser {
	p := newParser(strings.TrimPrefix(doc, "\uFEFF"), s)
	p.cleanCharacters()
	for p.step() {
	}
	return p
}

func newParser(doc string, s settings) *parser {
	p := &parser{settings: s, doc: doc, found: map[string]int{}, room: freeNodes, children: make([]*Node, 0, 32)}
	p.open, p.attrs, p.scope.undo = make([]openElement, 0, 4), make([]Attr, 0, 4), make([]binding, 0, 4)
	if s.isItem != nil { // no slabs, since one node that stays would keep many that go
		return p
	}
	p.nodes.size, p.pointers.size, p.attrSlab.size = firstSlab, firstSlab, firstSlab
	if l := s.loan; l != nil {
		p.nodes.free, p.pointers.free, p.attrSlab.free, p.buf = l.nodes[:], l.pointers[:], l.attrs[:], l.text[:0]
	}
	p.room = min(max(freeNodes, len(doc)/bytesPerNode), maxNodes)
	return p
}

// step reads one tag or one run of text, and reports whether there is more to read.
func (p *parser) step() bool {
	switch {
	case p.room < 0:
		p.damage = ErrTooMany
		return false
	case p.pos >= len(p.doc) || !p.lenient && p.damage != nil:
		p.finish()
		return false
	case p.doc[p.pos] == '<':
		p.markup()
	default:
		p.text()
	}
	return true
}

func (p *parser) finish() {
	if p.root == nil {
		p.fail(ErrNoRoot)
	}
	for len(p.open) > 0 {
		p.fail(ErrCutOff)
		p.top().CutOff = true
		p.pop()
	}
}

// fail records the first fault. Callers go on to repair it, and a strict parse then stops.
func (p *parser) fail(err error) {
	if p.damage == nil {
		p.damage = fmt.Errorf("line %d: %w", 1+strings.Count(p.doc[:p.pos], "\n"), err)
	}
}

// failAt is fail for a fault that concerns a name.
func (p *parser) failAt(format, name string) {
	if p.damage == nil {
		p.fail(fmt.Errorf(format, name[:min(len(name), 60)]))
	}
}

func (p *parser) text() {
	s := p.doc[p.pos:]
	if i := strings.IndexByte(s, '<'); i >= 0 {
		s = s[:i]
	}
	switch {
	case len(p.open) == 0:
		if strings.Trim(s, " \t\n") != "" {
			p.fail(errors.New("text outside the root element"))
		}
	case strings.IndexByte(s, '&') < 0:
		p.addText(s)
	default:
		p.buf, p.run = p.decode(slices.Grow(append(p.buf, p.run...), len(s)), s, 0), ""
	}
	if strings.Contains(s, "]]>") {
		p.failAt("%q outside a CDATA section", "]]>")
	}
	p.pos += len(s)
}

func (p *parser) addText(s string) {
	switch {
	case len(p.open) == 0:
	case p.run == "" && len(p.buf) == 0:
		p.run = s
	default:
		p.buf, p.run = append(append(p.buf, p.run...), s...), ""
	}
}

func (p *parser) markup() {
	switch s := p.doc[p.pos+1:]; {
	case nameLength(s) > 0:
		p.startTag()
	case strings.HasPrefix(s, "/") && nameLength(s[1:]) > 0:
		p.endTag()
	case strings.HasPrefix(s, "![CDATA["):
		p.cdata()
	case strings.HasPrefix(s, "!--"):
		p.skip("<!--", "-->")
	case strings.HasPrefix(s, "?"):
		p.skip("<?", "?>")
	case p.root == nil && len(s) > 8 && strings.EqualFold(s[:8], "!DOCTYPE"):
		p.doctype()
	default:
		p.literal(p.pos + 1)
	}
}

// literal takes what looked like markup, up to end, as text.
func (p *parser) literal(end int) {
	if p.find(p.pos, ">") < 0 {
		p.fail(ErrCutOff)
		p.pos = len(p.doc)
		return
	}
	p.failAt("%q starts no tag", p.doc[p.pos:end])
	if len(p.open) > 0 {
		p.buf, p.run = p.decode(append(p.buf, p.run...), p.doc[p.pos:end], 0), ""
	}
	p.pos = end
}

// find returns the offset in doc of the next terminator, or -1. It remembers the answer,
// or else many openers before one distant terminator would take quadratic time.
func (p *parser) find(from int, terminator string) int {
	at, known := p.found[terminator]
	if known && (at < 0 || at >= from) {
		return at
	}
	if at = strings.Index(p.doc[from:], terminator); at >= 0 {
		at += from
	}
	p.found[terminator] = at
	return at
}

func (p *parser) skip(opener, terminator string) {
	from := p.pos + len(opener)
	if end := p.find(from, terminator); end >= 0 {
		p.pos = end + len(terminator)
	} else {
		p.literal(from)
	}
}

func (p *parser) cdata() {
	if len(p.open) == 0 {
		p.fail(errors.New("text outside the root element"))
	}
	from := p.pos + len("<![CDATA[")
	end := p.find(from, "]]>")
	if p.lenient && len(p.open) > 0 && p.unterminated(from, end) {
		return
	}
	if end < 0 {
		p.fail(ErrCutOff)
		p.pos = len(p.doc)
		return
	}
	p.addText(p.doc[from:end])
	p.pos = end + len("]]>")
}

// unterminated ends a section that lost its "]]>" at the end tag of the element that holds
// it. Otherwise it would swallow everything up to the end of the next section.
func (p *parser) unterminated(from, end int) bool {
	const opener = "<![CDATA["
	s := p.doc[from:]
	if end >= 0 {
		s = p.doc[from:end]
	}
	i := strings.Index(s, "</"+p.open[len(p.open)-1].tag+">")
	if i < 0 || end >= 0 && (!strings.Contains(s[i:], opener) || strings.Contains(s[:i], opener)) {
		return false
	}
	p.addText(s[:i])
	p.pos = from + i
	return true
}

var (
	knownRoot = regexp.MustCompile(`^<(?:rss|(?:\w+:)?feed|(?:\w+:)?RDF|rdf:rdf|opml)[\s>]`)
	quoteTag  = regexp.MustCompile(`^(?i)</?(?:code|samp|template)[\s>]`)
	junkTag   = regexp.MustCompile(`^(?i:html|head|body|meta|link|script|style|div|span|font|table|pre|h\d|[bh]r|[abip])$`)
)

// skipJunk moves past the HTML that a server's warning has put before the real root.
func (p *parser) skipJunk(tag string) bool {
	if !junkTag.MatchString(tag) {
		return false
	}
	quoting := 0 // a page may quote a feed, as an example or in a script
	z := html.NewTokenizer(strings.NewReader(p.doc[p.pos:]))
	for at := p.pos; ; {
		kind := z.Next()
		raw := z.Raw()
		switch {
		case kind == html.ErrorToken:
			return false
		case kind == html.StartTagToken && quoting == 0 && knownRoot.Match(raw):
			p.pos = at
			return true
		case kind == html.StartTagToken && quoteTag.Match(raw):
			quoting++
		case kind == html.EndTagToken && quoteTag.Match(raw):
			quoting = max(quoting-1, 0)
		}
		at += len(raw)
	}
}
