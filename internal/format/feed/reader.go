package feed

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A format is RSS or Atom.
type format struct {
	atom bool
	// roots are the elements around the head and the entries, and entry is the name of an entry.
	roots []string
	entry string
	// The layouts say what gofeed's structs hold of a feed's head and of an entry.
	headLayout, entryLayout layout
	// parse runs gofeed's parser and the adapter.
	parse func(*Options, io.Reader) (head *record, entries []*record, err error)
}

// read makes a batch of an RSS or Atom document.
func (o *Options) read(root *xmltree.Node, f *format) (batch.Batch, error) {
	s := documentScope(o.URL)
	b, err := o.readIn(s, root, f)
	if site := s.onWeb(HrefOf(b.Feed.Links, "self"), b.Feed.Link()); site != s {
		return o.readIn(site, root, f)
	}
	return b, err
}

func (o *Options) readIn(s scope, root *xmltree.Node, f *format) (batch.Batch, error) {
	doc, err := mend(root, f, s)
	if err != nil {
		return batch.Batch{}, err
	}
	head, entries, err := f.parse(o, bytes.NewReader(doc.xml))
	if err != nil {
		return batch.Batch{}, fmt.Errorf("parsing the repaired document: %w", err)
	}
	b := batch.Batch{Feed: bounded(o.feed(head, doc.head)), Problems: doc.problems, CutOff: root.CutOff}
	b.Next = head.nextPage()
	for i, r := range entries {
		if !r.isDraft() {
			e := o.entry(r, doc.entries[i], b.Feed)
			b.Entries = append(b.Entries, e)
			if start := r.more.eventStart(); start != "" && e.Event == nil {
				b.Problems = append(b.Problems, fmt.Sprintf("%.80q is not in the calendar: its start %.40q is not a date or a time", e.Headline(), start))
			}
		} else if id := doc.entries[i].id(); id != "" {
			b.Drafts = append(b.Drafts, id)
		}
	}
	bury(&b, head.more)
	o.override(&b)
	return b, nil
}

func (r *record) isDraft() bool {
	for _, e := range r.more.all(roleControl) {
		return strings.EqualFold(part(e, "draft"), "yes")
	}
	return false
}

// bury applies the tombstones of RFC 6721. An entry newer than its tombstone has come back.
func bury(b *batch.Batch, head extensions) {
	buried := map[string]time.Time{}
	for _, e := range head.all(roleTombstone) {
		if ref := e.Attrs["ref"]; ref != "" {
			b.Deleted = append(b.Deleted, ref)
			if when := date(e.Attrs["when"]); !when.Before(buried[ref]) {
				buried[ref] = when
			}
		}
	}
	for _, e := range b.Entries {
		if when := buried[e.ID]; !when.IsZero() && (e.Updated.After(when) || e.Published.After(when)) {
			delete(buried, e.ID)
		}
	}
	isBuried := func(id string) bool { _, ok := buried[id]; return ok }
	b.Entries = slices.DeleteFunc(b.Entries, func(e *atomstore.Entry) bool { return isBuried(e.ID) })
	b.Deleted = slices.DeleteFunc(b.Deleted, func(id string) bool { return !isBuried(id) })
	b.Deleted = unique(b.Deleted, func(id string) string { return id })
}
