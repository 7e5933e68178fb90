package feed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A reader reads one RSS or Atom document.
type reader struct {
	Options
	atom     bool
	native   string            // the namespace of the format's own elements
	spaces   map[string]string // remembers vocabulary's answers
	skeleton skeleton
}

func (r *reader) read(root *xmltree.Node) (*Document, error) {
	r.spaces = map[string]string{}
	r.skeleton.atom = r.atom
	if channel := child(root, "channel"); channel != nil && !r.atom {
		r.native = channel.Space
	}
	top := documentScope(r.URL)
	head, fs := r.outline(root, top)
	if strings.EqualFold(root.Name, "rdf") && head.role != roleChannel && fs.first(roleEntry).Node == nil {
		return nil, fmt.Errorf("%w: RDF without a channel", ErrNotFeed)
	}
	d := &Document{Feed: r.feed(head, fs)}
	if site := top.onSite(d.Feed.Link()); site != top {
		head, fs = r.outline(root, site)
		d.Feed = r.feed(head, fs)
	}
	d.boundFeed()

	entries := slices.Collect(fs.all(roleEntry))
	if len(entries) > maxEntries {
		return nil, errTooMany
	}
	for i, f := range entries {
		switch {
		case f.CutOff, len(f.Children)+len(f.Attrs) == 0:
		case f.TooDeep:
			d.skip(i, xmltree.ErrTooDeep)
		case size(f.Node) > maxEntrySize:
			d.skip(i, errTooLarge)
		default:
			r.addEntry(d, f)
		}
	}
	if root.CutOff && root.TooDeep && len(d.Entries) == 0 { // the nesting swallowed the rest
		return nil, xmltree.ErrTooDeep
	}
	if d.CutOff = root.CutOff; d.CutOff {
		d.Problems = append(d.Problems, xmltree.ErrCutOff.Error())
	}
	if err := r.skeleton.fill(d.Entries); err != nil {
		return nil, err
	}
	d.bury(fs)
	r.override(d)
	return d, nil
}

// outline returns the element that describes the feed, and the fields of the feed.
// Items count wherever they stand: RSS 1.0 has them beside the channel, not in it.
func (r *reader) outline(root *xmltree.Node, s scope) (head field, fs fields) {
	head = r.field(root, s)
	if head.role == roleEntry || head.role == roleTombstone {
		return field{}, fields{head}
	}
	head.scope = s.enter(root)
	for _, f := range r.fields(head) {
		if f.role == roleChannel {
			head = f
			fs = append(fs, r.fields(f)...)
			if items := child(f.Node, "items"); items != nil {
				fs = r.appendFields(fs, items.Children, f.scope)
			}
		} else {
			fs = append(fs, f)
		}
	}
	return head, fs
}

// feed reads a channel, a feed or an atom:source.
func (r *reader) feed(head field, all fields) atomstore.Feed {
	var fs fields
	for _, f := range all {
		if f.role != roleEntry && !f.CutOff {
			fs = append(fs, f)
		}
	}
	lang := cmp.Or(language(fs.ranked().value(roleLanguage)), head.scope.lang)
	fs.speak(lang, head.scope.lang)
	return atomstore.Feed{
		ID:       cmp.Or(fs.value(roleID), head.Attr(xmlns.RDF, "about")),
		Title:    fs.text(roleTitle, line, r.TitleType),
		Subtitle: fs.text(roleDescription, line, ""),
		Rights:   fs.text(roleRights, line, ""),
		Links:    fs.links(),
		Authors:  r.authors(fs),
		Icon:     fs.image(roleIcon),
		Logo:     fs.image(roleLogo),
		Lang:     lang,
	}
}

// speak sets the language of the fields that only inherit theirs.
func (fs fields) speak(lang, inherited string) {
	for i := range fs {
		if fs[i].scope.lang == inherited {
			fs[i].scope.lang = lang
		}
	}
}

// bury applies the tombstones of RFC 6721. An entry newer than its tombstone has come back.
func (d *Document) bury(fs fields) {
	buried := map[string]time.Time{}
	for f := range fs.all(roleTombstone) {
		if ref := attr(f.Node, "ref"); ref != "" {
			d.Deleted = append(d.Deleted, ref)
			if when := date(attr(f.Node, "when")); !when.Before(buried[ref]) {
				buried[ref] = when
			}
		}
	}
	for _, e := range d.Entries {
		if when := buried[e.ID]; !when.IsZero() && (e.Updated.After(when) || e.Published.After(when)) {
			delete(buried, e.ID)
		}
	}
	isBuried := func(id string) bool { _, ok := buried[id]; return ok }
	d.Entries = slices.DeleteFunc(d.Entries, func(e *atomstore.Entry) bool { return isBuried(e.ID) })
	d.Deleted = slices.DeleteFunc(d.Deleted, func(id string) bool { return !isBuried(id) })
	d.Deleted = unique(d.Deleted, func(id string) string { return id })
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
