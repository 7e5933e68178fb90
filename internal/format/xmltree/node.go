// Package xmltree reads an XML document into a tree, either strictly or repairing what it can.
// The document must be UTF-8 already: the encoding in its declaration is ignored.
// Strings in the tree share memory with the document, so clone those that outlive it.
package xmltree

import (
	"iter"
	"strings"
)

// An Attr is an attribute. A namespace declaration is one too: xmlns:a has the Prefix "xmlns"
// and the Name "a", xmlns has the Name "xmlns", and both have the Space XMLNS.
type Attr struct{ Space, Prefix, Name, Value string }

// XMLNS is the namespace of namespace declarations.
const XMLNS = "http://www.w3.org/2000/xmlns/"

// A Node is an element or, if Name is empty, a run of text. Its methods accept a nil Node.
type Node struct {
	Space, Prefix, Name string
	Attrs               []Attr
	Children            []*Node
	Parent              *Node
	Data                string // of a text node

	// CutOff is set by Recover if the document ended inside the element.
	CutOff bool
	// TooDeep is set by Recover if it dropped descendants that were nested too deeply.
	TooDeep bool
	// Unclosed is set by Recover if the element had no end tag of its own.
	Unclosed bool

	item int32 // its number in a List that has taken its children, from 1
}

// Is reports whether n is the named element.
func (n *Node) Is(space, name string) bool {
	return n != nil && n.Name == name && n.Space == space
}

// Child returns the first child element with the name, or nil.
func (n *Node) Child(space, name string) *Node {
	for c := range n.All(space, name) {
		return c
	}
	return nil
}

// All yields the child elements with the name.
func (n *Node) All(space, name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := range n.Elements() {
			if c.Is(space, name) && !yield(c) {
				return
			}
		}
	}
}

// Elements yields the child elements.
func (n *Node) Elements() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for _, c := range n.Children {
			if c.Name != "" && !yield(c) {
				return
			}
		}
	}
}

// Attr returns the value of an attribute, or "". One without a prefix has the space "".
func (n *Node) Attr(space, name string) string {
	if n == nil {
		return ""
	}
	for i := range n.Attrs {
		if a := &n.Attrs[i]; a.Name == name && a.Space == space {
			return a.Value
		}
	}
	return ""
}

// LooseAttr returns, trimmed, the value of an attribute that may be in any letter case and namespace.
func (n *Node) LooseAttr(name string) string {
	if n == nil {
		return ""
	}
	for _, a := range n.Attrs {
		if a.Space != XMLNS && strings.EqualFold(a.Name, name) && a.Value != "" {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// Text returns all the text within n, untrimmed.
func (n *Node) Text() string {
	switch {
	case n == nil:
		return ""
	case len(n.Children) == 0:
		return n.Data
	case len(n.Children) == 1:
		return n.Children[0].Text()
	}
	var b strings.Builder
	n.writeText(&b)
	return b.String()
}

func (n *Node) writeText(b *strings.Builder) {
	b.WriteString(n.Data)
	for _, c := range n.Children {
		c.writeText(b)
	}
}
