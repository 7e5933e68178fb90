package feed

import (
	"errors"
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
func (o *Options) read(tree *xmltree.List, f *format) (batch.Batch, error) {
	s := documentScope(o.URL)
	b, err := o.readIn(s, tree, f)
	if site := s.onWeb(HrefOf(b.Feed.Links, "self"), b.Feed.Link()); site != s {
		return o.readIn(site, tree, f)
	}
	return b, err
}

func (o *Options) readIn(s scope, tree *xmltree.List, f *format) (batch.Batch, error) {
	doc, err := o.newRewriter(tree, f, s)
	if err != nil {
		return batch.Batch{}, err
	}
	head, entries, err := f.parse(o, doc)
	switch root := tree.Root; {
	case errors.Is(err, errElements):
		return batch.Batch{}, errElements
	case err != nil:
		return batch.Batch{}, fmt.Errorf("parsing the repaired document: %w", err)
	case root.CutOff && root.TooDeep && len(entries) == 0: // the nesting swallowed the rest
		return batch.Batch{}, xmltree.ErrTooDeep
	case root.CutOff:
		doc.problems = append(doc.problems, xmltree.ErrCutOff)
	}
	b := batch.Batch{Feed: bounded(o.feed(head, s)), Next: head.nextPage(), Problems: doc.problems, CutOff: tree.Root.CutOff}
	s = head.more.scope("", s)
	for _, r := range entries {
		if !r.complete().isDraft() {
			e := o.entry(r, f, s, b.Feed)
			b.Entries = append(b.Entries, e)
			if start := r.more.eventStart(); start != "" && e.Event == nil {
				b.Problems = append(b.Problems, fmt.Errorf("%.80q is not in the calendar: its start %.40q is not a date or a time", e.Headline(), start))
			}
		} else if r.id != "" {
			b.Drafts = append(b.Drafts, r.id)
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
