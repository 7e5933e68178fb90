package xmltree

import (
	"slices"
	"strings"
	"unsafe"
)

type openElement struct {
	node     *Node
	tag      string
	children int // where its own start in parser.children
	bindings int // how many namespace bindings there were before its own
}

// Habits of HTML and of hand-made feeds, which apply to ill-formed documents only.
var (
	neverClosed = []string{"br", "hr", "img", "input", "meta", "area", "col", "embed", "param", "wbr"}
	// closedByNext says how many levels up a start tag ends an open element of the same name.
	closedByNext = map[string]int{"item": 8, "entry": 4, "p": 1, "li": 1}
)

func (p *parser) top() *Node { return p.open[len(p.open)-1].node }

func (p *parser) newNode() *Node {
	p.room--
	return &p.nodes.take(1)[0]
}

func (p *parser) start(tag string, empty bool) {
	if len(p.open) == 0 && p.root != nil {
		p.failAt("element %q after the root element", tag)
		return
	}
	if p.lenient && len(p.open) > 1 {
		empty = empty || slices.Contains(neverClosed, strings.ToLower(tag))
		for i := max(1, len(p.open)-closedByNext[tag]); i < len(p.open); i++ {
			if p.open[i].tag == tag {
				p.abandon(i)
			}
		}
	}
	if len(p.open) == MaxDepth {
		p.drop(tag, empty)
		return
	}
	p.flushText()
	n := p.newNode()
	if p.root == nil {
		p.root = n
	} else {
		n.Parent = p.top()
		p.children = append(p.children, n)
	}
	p.open = append(p.open, openElement{n, tag, len(p.children), len(p.scope.undo)})
	n.Prefix, n.Name = p.split(tag)
	p.resolve(n)
	n.Attrs = p.attrSlab.clone(p.attrs)
	if empty {
		p.pop()
	}
}

// drop passes over an element that is nested too deeply.
func (p *parser) drop(tag string, empty bool) {
	p.fail(ErrTooDeep)
	for n := p.top(); n != nil && !n.TooDeep; n = n.Parent {
		n.TooDeep = true
	}
	if p.dropped == nil {
		p.dropped = map[string]int{}
	}
	if !empty {
		p.dropped[tag]++
	}
}

func (p *parser) end(tag string) {
	if p.dropped[tag] > 0 {
		p.dropped[tag]--
		return
	}
	i := len(p.open) - 1
	if i < 0 || p.open[i].tag != tag {
		p.failAt("end tag %q matches no start tag", tag)
	}
	for i >= 0 && (len(p.open[i].tag) != len(tag) || !strings.EqualFold(p.open[i].tag, tag)) {
		i--
	}
	if i < 0 {
		return
	}
	p.abandon(i + 1)
	p.pop()
}

// abandon closes the elements beyond a depth, whose end tags never came.
func (p *parser) abandon(depth int) {
	for len(p.open) > depth {
		p.top().Unclosed = true
		p.pop()
	}
}

func (p *parser) pop() {
	p.flushText()
	e := p.open[len(p.open)-1]
	e.node.Children = p.pointers.clone(p.children[e.children:])
	clear(p.children[e.children:])
	p.children = p.children[:e.children]
	p.open = p.open[:len(p.open)-1]
	p.scope.unwind(e.bindings)
	p.dropped = nil
	if p.isItem != nil && len(e.node.Children) > 0 && p.isItem(e.node) {
		p.empty(e.node)
	}
	if p.take != nil && p.damage == nil && len(p.open) > 0 && p.take(e.node) {
		p.discardLast()
		if last := len(p.children) - 1; last >= p.open[len(p.open)-1].children && p.children[last].Name == "" {
			p.discardLast()
		}
	}
}

func (p *parser) discardLast() {
	last := len(p.children) - 1
	p.destroy(p.children[last])
	p.children = p.children[:last]
}

// destroy clears a tree's pointers. They would keep each slab alive for as long as the next.
func (p *parser) destroy(n *Node) {
	p.room++
	for _, c := range n.Children {
		p.destroy(c)
	}
	clear(n.Children)
	*n = Node{}
}

func (p *parser) flushText() {
	data := p.run
	switch {
	case len(p.buf) > longDocument: // too large to copy, so the text takes the buffer with it
		data, p.buf = unsafe.String(unsafe.SliceData(p.buf), len(p.buf)), nil
	case len(p.buf) > 0:
		data = string(p.buf)
	case p.loan != nil:
		data = strings.Clone(data)
	}
	if p.run, p.buf = "", p.buf[:0]; data == "" {
		return
	}
	n := p.newNode()
	n.Data, n.Parent = data, p.top()
	p.children = append(p.children, n)
}

// A slab hands out many small slices from a few allocations.
type slab[T any] struct {
	free []T
	size int // of the next allocation
}

const firstSlab, maxSlab = 16, 128

func (s *slab[T]) take(n int) []T {
	if n > len(s.free) {
		s.free, s.size = make([]T, max(n, s.size)), min(2*s.size, maxSlab)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) clone(from []T) []T {
	if len(from) == 0 {
		return nil
	}
	return append(s.take(len(from))[:0], from...)
}
