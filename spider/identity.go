package spider

import (
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/clean"
	"github.com/vesper-planet/vesper/internal/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// exact reports whether the source's ids can be taken at their word. A feed's cannot: they go
// missing, repeat, and change when a blog moves.
func (in *ingest) exact() bool { return in.state.Kind != state.Feed && in.state.Kind != "" }

// identify gives each entry an id of its own, and finds the stored entry that it is a version of.
func (in *ingest) identify(entries []*atomstore.Entry) []*item {
	items := make([]*item, len(entries))
	for i, e := range entries {
		if e.ID = clean.Line(e.ID); e.ID == "" {
			e.ID = in.makeID(e)
		}
		items[i] = &item{Entry: e, listedAs: atomstore.KeyOfEntry(e.ID)}
	}
	if !in.exact() {
		in.tellApart(items)
	}
	items = latestVersions(items)
	for _, it := range items {
		it.key = it.listedAs
		if as := in.ledger.Listed[it.listedAs].As; in.stored[as] != nil {
			it.key = as
		}
	}
	if !in.exact() {
		in.recognize(items)
	}
	return items
}

// makeID returns an id for an entry that has none: its link, as in Venus, or else a hash.
func (in *ingest) makeID(e *atomstore.Entry) string {
	if link := clean.Line(e.Link()); link != "" {
		return link
	}
	what := e.Title.HTML
	if what == "" || e.Published.IsZero() && e.Updated.IsZero() {
		what += e.Body().HTML
	}
	if what == "" && len(e.Links) > 0 {
		what = e.Links[0].Href
	}
	return fmt.Sprintf("urn:vesper:%s:%016x", in.key, xxh3.HashString(fmt.Sprint(what, dateOf(e).Unix())))
}

// tellApart gives ids of their own to different posts that share one.
func (in *ingest) tellApart(items []*item) {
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
			it.ID = fmt.Sprintf("%s;%08x", it.ID, uint32(xxh3.HashString(it.Link()+" "+it.Headline())))
			it.listedAs = atomstore.KeyOfEntry(it.ID)
		}
	}
}

// areVersions reports whether two entries with one id are one post, as RFC 4287 4.1.1 allows.
func areVersions(a, b *atomstore.Entry) bool {
	return a.Link() == b.Link() &&
		(a.Title.HTML != "" && a.Title.HTML == b.Title.HTML || a.Published.Equal(b.Published) && !a.Updated.Equal(b.Updated) || a.Headline() == b.Headline())
}

// reusesID reports whether an entry has nothing but its id in common with the stored one,
// as when a blog is set up anew and numbers its posts from one again.
func (in *ingest) reusesID(it *item) bool {
	row := in.stored[it.listedAs]
	if row == nil || it.Published.IsZero() || sameSecond(it.Published, row.Place()) || it.Link() == row.Link() {
		return false
	}
	like := likenessOf(it)
	if like.Link == row.Likeness.Link || like.Title == row.Likeness.Title {
		return false
	}
	old, err := in.store.Read(in.key, row.Key)
	return err == nil && !old.Published.Equal(it.Published) && !sameText(old, it.Entry)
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

// maxCandidates bounds the work for a feed whose posts all have the same title or link.
const maxCandidates = 8

// recognize finds the stored posts that have come back under a new id.
func (in *ingest) recognize(items []*item) {
	claimed := make(map[atomstore.EntryKey]bool, len(items))
	var unknown []*item
	for _, it := range items {
		if claimed[it.key] = true; in.stored[it.key] == nil {
			unknown = append(unknown, it)
		}
	}
	if len(unknown) == 0 || len(in.stored) == 0 {
		return
	}
	links := map[uint64]int{} // how many posts have each link, stored and new
	alike := map[uint64][]*atomstore.Row{}
	for _, row := range in.stored {
		links[row.Likeness.Link]++
		for _, hash := range [...]uint64{row.Likeness.ID, row.Likeness.Link, row.Likeness.Title} {
			if hash != 0 && !claimed[row.Key] {
				alike[hash] = append(alike[hash], row)
			}
		}
	}
	for _, rows := range alike {
		slices.SortFunc(rows, atomstore.NewestFirst)
	}
	likenesses := make([]atomstore.Likeness, len(unknown))
	for i, it := range unknown {
		likenesses[i] = likenessOf(it)
		links[likenesses[i].Link]++
	}
	for i, it := range unknown {
		like := likenesses[i]
		for _, hash := range [...]uint64{like.ID, like.Link, like.Title} {
			rows := alike[hash]
			rows = rows[:min(len(rows), maxCandidates)]
			if j := slices.IndexFunc(rows, func(row *atomstore.Row) bool {
				return !claimed[row.Key] && in.isVersionOf(it, like, row, links[like.Link] == 2)
			}); j >= 0 {
				it.key, claimed[rows[j].Key] = rows[j].Key, true
				break
			}
		}
	}
}

// isVersionOf weighs the evidence that an entry with a new id is a stored post. A wrong yes
// overwrites a post, and a wrong no shows one twice, so it takes two things in common.
func (in *ingest) isVersionOf(it *item, like atomstore.Likeness, row *atomstore.Row, linkIsUnique bool) bool {
	same := func(a, b uint64) bool { return a != 0 && a == b }
	link, title := same(like.Link, row.Likeness.Link), same(like.Title, row.Likeness.Title)
	date := sameSecond(dateOf(it.Entry), row.Place())
	undated := dateOf(it.Entry).IsZero()
	switch {
	case same(like.ID, row.Likeness.ID): // only the scheme, "www." or a slash differs
		return true
	case link && title && (date || undated), link && date && linkIsUnique:
		return true
	case title && date && like.Link == 0:
		return true
	case title && (date || undated || link || like.Link == 0), link && linkIsUnique:
		old, err := in.store.Read(in.key, row.Key)
		return err == nil && sameText(old, it.Entry) && (link || old.Body().HTML != "" || date)
	}
	return false
}

func likenessOf(it *item) atomstore.Likeness {
	return atomstore.LikenessOf(it.ID, sanitize.URL(it.Link(), ""), it.Headline())
}

func sameText(a, b *atomstore.Entry) bool {
	return sanitize.Text(a.Body().HTML) == sanitize.Text(b.Body().HTML)
}

func sameSecond(a, b time.Time) bool { return !a.IsZero() && a.Unix() == b.Unix() }
