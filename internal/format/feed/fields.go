package feed

import (
	"iter"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A field is an element that has a role.
type field struct {
	*xmltree.Node
	meaning
	scope scope
	atom  bool // Atom's rules apply to it
}

// fields are the children of a feed or an entry.
type fields []field

// prefix returns the prefix that the table of roles has for a namespace, or "".
func (w *rewriter) prefix(space string) string {
	if len(space) > maxBase {
		return ""
	}
	prefix, seen := w.prefixes[space]
	if !seen {
		prefix = vocabularies[looseSpace(space)]
		if space == "" || prefix == "atom" && w.format.atom || space == w.native && (prefix == "" || prefix == "atom" || prefix == "xhtml") {
			prefix = own
		}
		w.prefixes[space] = prefix
	}
	return prefix
}

func (w *rewriter) field(n *xmltree.Node, parent scope) field {
	prefix := w.prefix(n.Space)
	f := field{Node: n, meaning: meanings[elementName{prefix, strings.ToLower(n.Name)}], atom: w.format.atom || prefix == "atom"}
	if f.role != nil {
		f.scope = parent.enter(n)
	}
	return f
}

// fields appends the nodes that have a role. An element that lacks its end tag ends where the
// next field starts.
func (w *rewriter) fields(fs fields, nodes []*xmltree.Node, s scope) fields {
	isField := func(n *xmltree.Node) bool { return isElement(n) && w.field(n, scope{}).role != nil }
	for at, n := range nodes {
		if !isElement(n) {
			continue
		}
		f := w.field(n, s)
		var swallowed []*xmltree.Node
		if n.Unclosed && f.role != roleEntry && f.role != roleChannel {
			if i := slices.IndexFunc(n.Children, isField); i >= 0 {
				short := *n
				short.Children, swallowed = n.Children[:i], n.Children[i:]
				f.Node = &short
			}
		}
		// To a program that has wrapped the feed in HTML, link is empty, so its text follows it.
		if next := nodes[min(at+1, len(nodes)-1)]; f.role == roleLink && len(n.Children)+len(n.Attrs) == 0 && address.IsHTTP(strings.TrimSpace(next.Data)) {
			f.Node = next
		}
		if f.role != nil {
			fs = append(fs, f)
		}
		fs = w.fields(fs, swallowed, s)
	}
	return fs
}

func (fs fields) all(r *role) iter.Seq[field] {
	return func(yield func(field) bool) {
		for i := range fs {
			if fs[i].role == r && !yield(fs[i]) {
				return
			}
		}
	}
}

// first returns a field whose Node is nil if there is none.
func (fs fields) first(r *role) field {
	for f := range fs.all(r) {
		return f
	}
	return field{}
}

// child returns the first of the named children, in any case and namespace.
func child(n *xmltree.Node, names ...string) *xmltree.Node {
	for _, name := range names {
		for c := range n.Elements() {
			if strings.EqualFold(c.Name, name) {
				return c
			}
		}
	}
	return nil
}

// unique keeps the first of the items that share a key.
func unique[T any, K comparable](items []T, key func(T) K) []T {
	if len(items) < 2 {
		return items
	}
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		k := key(item)
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}
