package foreign

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/normalize"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// entry reads, filters and sanitizes the entry in a file. It is nil for a draft, and for a file
// that is something else, such as the folder's own feed or a sitemap. An entry that has lost its
// event comes with an error.
func (r *Reader) entry(ctx context.Context, root *os.Root, name string, size int64, s *Source) (*atomstore.Entry, error) {
	if size > batch.MaxEntrySize {
		if path.Ext(name) == "" {
			return nil, nil
		}
		return nil, batch.ErrTooLarge
	}
	data, err := root.ReadFile(name)
	if err != nil {
		return nil, cause(err)
	}
	e, err := parse(charset.Document(data, ""), name, s.Link)
	if e == nil {
		return nil, err
	}
	id := cmp.Or(clean.Line(e.ID), clean.Line(e.Link()), clean.Line(name))
	if s.Filter != nil {
		if e, err = s.Filter(ctx, e); e == nil {
			return nil, err
		}
	}
	for _, date := range [...]*time.Time{&e.Updated, &e.Published} {
		if clean.IsPlaceholder(*date) {
			*date = time.Time{}
		} else if !date.IsZero() {
			e.Place = *date
		}
	}
	usable, err := normalize.Entry(e, id, normalize.Source{Address: s.Address, Name: s.Name, EmbedHosts: r.EmbedHosts, Events: new(ical.Checker)})
	if !usable {
		return nil, err
	}
	return e, err
}

func parse(text, name, base string) (*atomstore.Entry, error) {
	// A file that is cut short may be in the middle of being written, so nothing is mended.
	tree, err := xmltree.Parse(text)
	switch {
	case err != nil && path.Ext(name) == "" && !strings.Contains(text, "<entry"):
		return nil, nil
	case err != nil:
		return nil, err
	case tree.Name != "entry" && strings.EqualFold(path.Ext(name), ".atom") && tree.Name != "feed" && tree.Name != "deleted-entry":
		return nil, errors.New("not an Atom entry")
	case tree.Name != "entry":
		return nil, nil
	}
	if base != "" && tree.Attr(xmlns.XML, "base") == "" {
		tree.Attrs = append(tree.Attrs, xmltree.Attr{Space: xmlns.XML, Prefix: "xml", Name: "base", Value: base})
	}
	doc, err := feed.FromTree(tree, feed.Options{URL: base})
	switch {
	case err != nil:
		return nil, err
	case len(doc.Entries) > 0:
		return doc.Entries[0], nil
	case len(doc.Problems) > 0:
		return nil, doc.Problems[0]
	}
	return nil, nil
}
