package feed

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// A rewriter is the document that gofeed reads: well-formed, with the usual names and prefixes,
// its addresses resolved and its texts as HTML. It writes each entry when gofeed gets to it, so that
// a large feed is not held twice.
type rewriter struct {
	*Options
	format   *format
	tree     *xmltree.List
	native   string            // the namespace of the format's own elements
	prefixes map[string]string // by namespace

	head    field
	entries fields
	next    int // the index of the next entry to write

	out      xmlwrite.Writer
	taken    int // bytes of out that have been read
	written  int // elements
	problems []error
}

func (o *Options) newRewriter(tree *xmltree.List, f *format, s scope) (*rewriter, error) {
	root := tree.Root
	w := &rewriter{Options: o, format: f, tree: tree, native: root.Space, prefixes: map[string]string{}}
	if channel := child(root, "channel"); channel != nil && !f.atom {
		w.native = channel.Space
	}
	var fs fields
	w.head, fs = w.outline(root, s)
	w.entries = slices.Collect(fs.all(roleEntry))
	switch {
	case strings.EqualFold(root.Name, "rdf") && w.head.role != roleChannel && len(w.entries) == 0:
		return nil, fmt.Errorf("%w: RDF without a channel", ErrNotFeed)
	case len(w.entries) > maxEntries:
		return nil, errTooMany
	}
	for _, name := range f.roots {
		w.out.Start(name)
	}
	fs = slices.DeleteFunc(fs, func(f field) bool { return f.role == roleEntry || f.CutOff })
	w.writeHead(w.head, fs, s, f.headLayout)
	return w, nil
}

func (w *rewriter) Read(p []byte) (int, error) {
	for w.taken == len(w.out.Buf) {
		w.out.Buf, w.taken = w.out.Buf[:0], 0
		switch {
		case w.next < len(w.entries):
			w.writeEntry(w.next)
		case w.next == len(w.entries):
			for range w.format.roots {
				w.out.End()
			}
		default:
			return 0, io.EOF
		}
		w.next++
	}
	if w.written > maxElements {
		return 0, errElements
	}
	n := copy(p, w.out.Buf[w.taken:])
	w.taken += n
	return n, nil
}

// writeEntry writes the entry with an index, unless it is broken.
func (w *rewriter) writeEntry(index int) {
	e := w.entries[index]
	if e.Node = w.tree.Whole(e.Node); e.CutOff || len(e.Children)+len(e.Attrs) == 0 {
		return
	}
	leftOut, err := fit(e.Node)
	if e.TooDeep {
		err = xmltree.ErrTooDeep
	}
	if w.problems = noteLoss(w.problems, index, leftOut, err); err != nil {
		return
	}
	fs := w.fields(make(fields, 0, 16), e.Children, e.scope)
	w.out.Start(w.format.entry)
	w.writeScope("", e.scope, w.head.scope)
	w.writeEntryTexts(e, fs)
	w.writeFields(e, fs, w.format.entryLayout)
	w.writeOwnExtension(e.Node)
	w.out.End()
}

// outline returns the element that describes the feed, and the fields of the feed.
// Items count wherever they stand: RSS 1.0 has them beside the channel, not in it.
func (w *rewriter) outline(root *xmltree.Node, s scope) (head field, fs fields) {
	head = w.field(root, s)
	if head.role == roleEntry || head.role == roleTombstone {
		return field{scope: s}, fields{head}
	}
	top := s.enterHead(root)
	head.scope = top
	for _, f := range w.fields(nil, root.Children, top) {
		if f.role != roleChannel {
			fs = append(fs, f)
			continue
		}
		f.scope = top.enterHead(f.Node)
		head, fs = f, w.fields(fs, f.Children, f.scope)
		if items := child(f.Node, "items"); items != nil {
			fs = w.fields(fs, items.Children, f.scope)
		}
	}
	return head, fs
}

var outerElements = set("html body rss rdf feed channel")

// isEntry tells an entry in its usual place by its name alone, while the document is being read.
func isEntry(n *xmltree.Node) bool {
	if n.Name != "item" && n.Name != "entry" || n.Parent == nil {
		return false
	}
	for n = n.Parent; n != nil; n = n.Parent {
		if !outerElements[strings.ToLower(n.Name)] {
			return false
		}
	}
	return true
}

// fit takes the pictures that are too large out of an entry, and fails if the rest is too large.
func fit(entry *xmltree.Node) (leftOut int, err error) {
	if size(entry) <= batch.MaxEntrySize {
		return 0, nil
	}
	var room batch.Room
	var count func(*xmltree.Node)
	count = func(n *xmltree.Node) {
		room.Text += len(n.Name)
		n.Data = room.Fit(n.Data)
		for i, a := range n.Attrs {
			room.Text += len(a.Name)
			n.Attrs[i].Value = room.Fit(a.Value)
		}
		for _, c := range n.Children {
			count(c)
		}
	}
	for _, field := range entry.Children {
		room.Pictures = 0 // a summary often repeats those of the content
		count(field)
	}
	for _, a := range entry.Attrs {
		room.Text += len(a.Name) + len(a.Value)
	}
	return room.LeftOut, room.Err()
}

func size(n *xmltree.Node) int {
	total := len(n.Name) + len(n.Data)
	for _, a := range n.Attrs {
		total += len(a.Name) + len(a.Value)
	}
	for _, c := range n.Children {
		total += size(c)
	}
	return total
}
