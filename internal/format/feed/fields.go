package feed

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A field is an element that means something to us.
type field struct {
	*xmltree.Node
	meaning
	scope scope
	atom  bool // Atom's rules apply to it
}

// fields are the children of a feed or an entry.
type fields []field

// vocabulary returns the prefix that the table of roles uses for a namespace.
func (r *reader) vocabulary(space string) string {
	if space == "" {
		return ""
	}
	if len(space) > maxBase {
		return "unknown"
	}
	v, seen := r.spaces[space]
	if seen {
		return v
	}
	v, known := vocabularies[looseSpace(space)]
	switch {
	case v == "atom" && r.atom, space == r.native && (!known || v == "atom"):
		v = ""
	case !known:
		v = "unknown"
	}
	r.spaces[space] = v
	return v
}

func (r *reader) field(n *xmltree.Node, parent scope) field {
	v := r.vocabulary(n.Space)
	f := field{Node: n, meaning: meanings[elementName{v, strings.ToLower(n.Name)}], atom: r.atom || v == "atom"}
	if f.role != noRole {
		f.scope = parent.enter(n)
	}
	return f
}

// fields returns the children of f that have a role, in the order of the document.
func (r *reader) fields(f field) fields {
	return r.appendFields(make(fields, 0, min(len(f.Children)/2+1, 32)), f.Children, f.scope)
}

func (r *reader) appendFields(fs fields, nodes []*xmltree.Node, s scope) fields {
	for _, n := range nodes {
		if n.Name == "" {
			continue
		}
		f := r.field(n, s)
		var swallowed []*xmltree.Node
		if n.Unclosed && f.role != roleEntry && f.role != roleChannel {
			f.Node, swallowed = r.closeEarly(n)
		}
		if f.role != noRole {
			fs = append(fs, f)
		}
		fs = r.appendFields(fs, swallowed, s)
	}
	return fs
}

// closeEarly ends an element that lacks its end tag where the next field starts.
func (r *reader) closeEarly(n *xmltree.Node) (closed *xmltree.Node, rest []*xmltree.Node) {
	for i, c := range n.Children {
		if c.Name != "" && r.field(c, scope{}).role != noRole {
			short := *n
			short.Children = n.Children[:i]
			return &short, n.Children[i:]
		}
	}
	return n, nil
}

// ranked sorts the best elements first.
func (fs fields) ranked() fields {
	slices.SortStableFunc(fs, func(a, b field) int { return cmp.Compare(a.rank, b.rank) })
	return fs
}

func (fs fields) all(r role) iter.Seq[field] {
	return func(yield func(field) bool) {
		for i := range fs {
			if fs[i].role == r && !yield(fs[i]) {
				return
			}
		}
	}
}

// first returns a field whose Node is nil if there is none.
func (fs fields) first(r role) field {
	for f := range fs.all(r) {
		return f
	}
	return field{}
}

// value returns the first text that an element with the role has.
func (fs fields) value(r role) string {
	for f := range fs.all(r) {
		if v := trimmed(f.Node); v != "" {
			return v
		}
	}
	return ""
}

func trimmed(n *xmltree.Node) string { return strings.TrimSpace(n.Text()) }

// attr returns the first value among the named attributes, in any case and namespace.
func attr(n *xmltree.Node, names ...string) string {
	if n == nil {
		return ""
	}
	for _, name := range names {
		for _, a := range n.Attrs {
			if a.Space != xmltree.XMLNS && strings.EqualFold(a.Name, name) && a.Value != "" {
				return strings.TrimSpace(a.Value)
			}
		}
	}
	return ""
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
