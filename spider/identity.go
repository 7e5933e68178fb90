package spider

import (
	"cmp"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/sanitize"
)

// identify gives each entry an id of its own, and finds the stored entry that it is a version of.
func (in *ingest) identify(entries []*atomstore.Entry) []*item {
	items := make([]*item, len(entries))
	for i, e := range entries {
		if e.ID = clean.Line(e.ID); e.ID == "" {
			e.ID = in.makeID(e)
		}
		items[i] = &item{Entry: e, givenID: e.ID, listedAs: atomstore.KeyOfEntry(e.ID)}
	}
	if in.kind.LooseIDs {
		// First by what an edit seldom changes, then, where that is not enough, by the rest.
		in.tellApart(items, func(e *atomstore.Entry) string { return ownLink(e) + " " + e.Headline() })
		in.tellApart(items, func(e *atomstore.Entry) string { return fmt.Sprint(dateOf(e).Unix(), e.Body().HTML) })
	}
	items = latestVersions(items)
	for _, it := range items {
		it.key = in.storedAs(it.listedAs)
	}
	if in.kind.LooseIDs {
		in.recognize(items)
	} else if in.kind.EventsOnly {
		in.recognizeEvents(items)
	}
	return items
}

// storedAs returns the key in the store of the entry that the source lists under a key.
func (in *ingest) storedAs(listedAs atomstore.EntryKey) atomstore.EntryKey {
	if as := in.ledger.Listed[listedAs].As; in.stored[as] != nil {
		return as
	}
	return listedAs
}

// madeID starts the ids that are a hash of the entry.
const madeID = "urn:vesper:"

// makeID returns an id for an entry that has none: its link, as in Venus, or else a hash.
func (in *ingest) makeID(e *atomstore.Entry) string {
	if ownLink(e) != "" {
		return clean.Line(e.Link())
	}
	what := e.Title.HTML + e.Body().HTML
	if len(e.Links) > 0 {
		what += e.Links[len(e.Links)-1].Href
	}
	return fmt.Sprintf("%s%s:%016x", madeID, in.key, xxh3.HashString(fmt.Sprint(what, dateOf(e).Unix())))
}

// ownLink returns an entry's link in a form for comparing. It is empty for a link to the front
// page of the feed's site, which says nothing about the post.
func ownLink(e *atomstore.Entry) string {
	if link := canonical(e.Link()); link != canonical(e.Source.Link()) {
		return link
	}
	return ""
}

// canonical is address.Canonical, without tracking parameters.
func canonical(url string) string { return address.Canonical(cmp.Or(sanitize.URL(url, ""), url)) }

// tellApart gives ids of their own to different posts that share one, by adding a hash of their mark.
// Such an id stays in doubt for good, so that nothing changes when one of the posts scrolls out.
func (in *ingest) tellApart(items []*item, mark func(*atomstore.Entry) string) {
	repeated := map[atomstore.EntryKey]bool{}
	for _, key := range in.ledger.Repeated {
		repeated[key] = true
	}
	first := make(map[atomstore.EntryKey]*item, len(items))
	for _, it := range items {
		other, seen := first[it.listedAs]
		if !seen {
			first[it.listedAs] = it
		}
		if !repeated[it.listedAs] && (seen && !areVersions(other.Entry, it.Entry) || in.reusesID(it)) {
			repeated[it.listedAs] = true
			in.ledger.Repeated = append(in.ledger.Repeated, it.listedAs)
		}
	}
	for _, it := range items {
		if repeated[it.listedAs] {
			// Cut short, so that the mark survives the limit on an id's length.
			it.ID = fmt.Sprintf("%.1000s;%08x", it.ID, uint32(xxh3.HashString(mark(it.Entry))))
			it.listedAs = atomstore.KeyOfEntry(it.ID)
		}
	}
}

// areVersions reports whether two entries with one id are one post: listed twice, or before and
// after an edit, as RFC 4287 4.1.1 allows.
func areVersions(a, b *atomstore.Entry) bool {
	link, title := ownLink(a), a.Headline() == b.Headline()
	switch {
	case link != ownLink(b):
		return false
	case !a.Published.Equal(b.Published):
		return link != "" && title && textOf(a) != "" && textOf(a) == textOf(b)
	case a.Updated.Equal(b.Updated):
		return title && (textOf(a) == textOf(b) || resemble(textOf(a), textOf(b)))
	default:
		return title || link != "" || !a.Published.IsZero()
	}
}

// reusesID reports whether an entry has nothing but its id in common with the stored one,
// as when a blog is set up anew and numbers its posts from one again.
func (in *ingest) reusesID(it *item) bool {
	row := in.stored[in.storedAs(it.listedAs)]
	if row == nil || sameSecond(dateOf(it.Entry), row.Place()) {
		return false
	}
	// Without a link that differs, or one to the front page, this may be a thorough edit.
	if it.Link() == "" || it.Link() == row.Link() && ownLink(it.Entry) != "" {
		return false
	}
	old, err := in.store.Read(in.key, row.Key)
	if err != nil {
		return false
	}
	c := compare(it.Entry, old)
	return c.link != agrees && c.title != agrees && c.date != agrees && !c.longText &&
		(c.text != agrees || c.link == differs && c.date == differs && !it.Published.IsZero())
}

// latestVersions keeps, of the entries with one id, the last updated or else the first listed.
func latestVersions(items []*item) []*item {
	at := make(map[atomstore.EntryKey]int, len(items))
	kept := items[:0]
	for _, it := range items {
		if i, seen := at[it.listedAs]; !seen {
			at[it.listedAs] = len(kept)
			kept = append(kept, it)
		} else if it.Updated.After(kept[i].Updated) {
			kept[i] = it
		}
	}
	return kept
}
