package feed

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	ext "github.com/mmcdole/gofeed/extensions"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// An entry that another Vesper has written says, in our namespace, what its event is and which
// planets it has passed. The rest of that namespace is the other planet's bookkeeping, and is not
// believed.
const vesper = "vesper"

// ownName matches the names of our elements and attributes. gofeed refuses some that XML allows.
var ownName = regexp.MustCompile(`^[a-z][a-z-]*$`)

func (w *rewriter) writeOwnExtension(entry *xmltree.Node) {
	for n := range entry.Elements() {
		if n.Is(xmlns.Vesper, "event") || n.Is(xmlns.Vesper, "via") {
			w.writeOwn(n)
		}
	}
}

func (w *rewriter) writeOwn(n *xmltree.Node) {
	if n.Space != xmlns.Vesper || !ownName.MatchString(n.Name) {
		return
	}
	w.written++
	var attrs []string
	for _, a := range n.Attrs {
		if (a.Space == "" || a.Space == xmlns.XML && a.Name == "lang") && ownName.MatchString(a.Name) {
			attrs = append(attrs, a.Name, a.Value)
		}
	}
	if !slices.ContainsFunc(n.Children, isElement) {
		w.out.Element(vesper+":"+n.Name, n.Text(), attrs...)
		return
	}
	w.out.Start(vesper+":"+n.Name, attrs...)
	for c := range n.Elements() {
		w.writeOwn(c)
	}
	w.out.End()
}

// addOwnExtension hands what gofeed has read of our namespace to the store's codec.
func (x extensions) addOwnExtension(e *atomstore.Entry) {
	if x[vesper] == nil {
		return
	}
	var out xmlwrite.Writer
	out.Start("entry", "xmlns", xmlns.Vesper)
	writeExtensions(&out, x[vesper])
	out.End()
	if stored, err := atomstore.Unmarshal(out.Buf); err == nil {
		e.Event, e.Via = cmp.Or(stored.Event, e.Event), stored.Via
	}
}

func writeExtensions(out *xmlwrite.Writer, byName map[string][]ext.Extension) {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		for _, e := range byName[name] {
			var attrs []string
			for key, value := range e.Attrs {
				if key == "lang" {
					key = "xml:lang"
				}
				attrs = append(attrs, key, value)
			}
			if len(e.Children) == 0 {
				out.Element(name, e.Value, attrs...)
				continue
			}
			out.Start(name, attrs...)
			writeExtensions(out, e.Children)
			out.End()
		}
	}
}
