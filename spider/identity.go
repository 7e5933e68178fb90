package spider

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/sanitize"
)

// An item is an entry on its way.
type item struct {
	*atomstore.Entry
	listedAs atomstore.EntryKey // the key of the source's id
	key      atomstore.EntryKey // the key in the ledger and the store
	hasID    bool               // the source gave it one
	digest   string
	position int
	// known says that it has a record, intact that it says what a known post said, and old that it is
	// new, but stands behind the posts that are known.
	known, intact, old bool
	// restamped says that its date is only that of the document.
	restamped bool

	traits *match.Traits    // as it came; nil until needed
	stored *atomstore.Entry // nil until it has been read
}

// Traits must first be called before a filter has changed the entry.
func (it *item) Traits() *match.Traits {
	if it.traits == nil {
		if it.traits = new(traitsOf(it.Entry)); it.restamped {
			it.traits.Date, it.traits.Published = 0, false
		}
	}
	return it.traits
}

func traitsOf(e *atomstore.Entry) match.Traits {
	traits := index.TraitsOf(e)
	date := dateOf(e)
	traits.Date, traits.Published = unix(date), !date.IsZero() && date.Equal(e.Published)
	return traits
}

// identify finds the record that each entry is, or else gives it a key of its own.
func (in *ingest) identify(entries []*atomstore.Entry) []*item {
	items := make([]*item, len(entries))
	for i, e := range entries {
		e.ID, e.Source.Address, e.Source.Name = clean.Line(e.ID), in.source.Address, in.source.Name
		it := &item{Entry: e, hasID: e.ID != "", position: 1}
		if !it.hasID {
			e.ID = in.makeID(e)
		}
		it.listedAs = atomstore.KeyOfEntry(e.ID)
		it.digest = strconv.FormatUint(uint64(digest.Fields(e).Text(in.reading.settings)), 36)
		items[i] = it
	}
	if in.kind.LooseIDs {
		in.markRestamped(items)
	}
	if items = latestVersions(items, in.kind.LooseIDs); in.kind.LooseIDs {
		in.pair(items)
		return items
	}
	for _, it := range items {
		it.key = in.keyOf(it.listedAs)
	}
	if in.kind.EventsOnly {
		in.recognizeEvents(items)
	}
	for _, it := range items {
		it.known = in.ledger.Posts[it.key] != nil
		it.intact = it.known
	}
	return items
}

// markRestamped finds a feed that gives all its posts the time at which it was made.
func (in *ingest) markRestamped(items []*item) {
	if len(items) < 2 {
		return
	}
	date, redated := unix(dateOf(items[0].Entry)), 0
	for _, it := range items {
		if unix(dateOf(it.Entry)) != date {
			return
		}
		if r := in.ledger.Posts[it.listedAs]; r != nil && r.Position > 0 && r.Seen != 0 && r.Date != date {
			redated++
		}
	}
	const quarterHour = 15 * 60 // a round time may well be that of several new posts
	for _, it := range items {
		it.restamped = date%quarterHour != 0 || date != 0 && redated >= max(severalPosts, len(items)/2)
	}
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

// maxVersions bounds the work for a feed whose posts all have one id.
const maxVersions = 32

// latestVersions keeps, of the entries that are one post, the last updated or else the first listed.
// Unless the ids are loose, those are all that have one id.
func latestVersions(items []*item, loose bool) []*item {
	at := make(map[atomstore.EntryKey][]int, len(items))
	kept := items[:0]
	for _, it := range items {
		others := at[it.listedAs]
		others = others[max(0, len(others)-maxVersions):]
		i := slices.IndexFunc(others, func(i int) bool {
			return !loose || match.AreVersions(kept[i].Traits(), it.Traits(), !kept[i].Updated.Equal(it.Updated))
		})
		if i < 0 {
			at[it.listedAs], kept = append(others, len(kept)), append(kept, it)
		} else if it.Updated.After(kept[others[i]].Updated) {
			kept[others[i]] = it
		}
	}
	return kept
}

// pair asks the judge which known post each of a feed's entries is.
func (in *ingest) pair(items []*item) {
	known, keys := in.ledger.Known(in.sortedRows())
	var result match.Result
	if len(known) > 0 {
		result = match.Pair(in.entriesOf(items, keys), known, !in.reading.batch.Partial)
	}
	for _, k := range result.Vanished {
		in.vanished[keys[k]] = true
	}
	given := make(map[atomstore.EntryKey]int, len(items))
	for _, it := range items {
		given[it.listedAs]++
	}
	for i, it := range items {
		if !in.reading.batch.Partial {
			it.position = i + 1
		}
		if len(known) > 0 && result.Is[i] != match.None {
			it.key, it.known, it.intact = keys[result.Is[i]], true, result.Intact[i]
			continue
		}
		it.old, it.intact = len(known) > 0 && result.Old[i], len(known) > 0 && result.Intact[i]
		in.giveKey(it, given[it.listedAs] > 1)
	}
}

// entriesOf describes items to the judge, given the keys of the known posts. One that came just
// like this last time needs no judging.
func (in *ingest) entriesOf(items []*item, keys []atomstore.EntryKey) []match.Entry {
	byDigest := map[string]int{}
	for k, key := range keys {
		if r := in.ledger.Posts[key]; r != nil && r.Digest != "" {
			byDigest[r.Digest] = k
		}
	}
	entries := make([]match.Entry, len(items))
	for i, it := range items {
		if k, unchanged := byDigest[it.digest]; unchanged {
			entries[i].Is = k
			delete(byDigest, it.digest)
		} else if entries[i] = (match.Entry{Traits: *it.Traits(), Is: match.None}); it.hasID {
			entries[i].Key = uint64(it.listedAs)
		}
	}
	return entries
}

// giveKey gives a new post the key of its id. If another post has that id, it gets a suffix.
func (in *ingest) giveKey(it *item, repeated bool) {
	isTaken := func(key atomstore.EntryKey) bool {
		r := in.ledger.Posts[key]
		return in.given[key] || in.stored[key] != nil || r != nil && r.Traits != match.Traits{}
	}
	id := it.ID
	it.key, it.known = it.listedAs, false
	for try := uint64(0); repeated || isTaken(it.key); try++ {
		what := fmt.Sprint(ownLink(it.Entry), it.Headline(), dateOf(it.Entry).Unix())
		if try > 0 { // or each of many such posts would try the suffixes of all before it
			what += it.Body().HTML
		}
		suffix := xxh3.HashStringSeed(what, try)
		it.ID = fmt.Sprintf("%.1000s;%08x", id, uint32(suffix)) // cut short, so that the suffix survives the limit on an id's length
		it.key, repeated = atomstore.KeyOfEntry(it.ID), false
	}
	in.given[it.key] = true
}

// keysOf returns the records that a source means by an id: those that it lists under it, or else that whose own it is.
func (in *ingest) keysOf(listedAs atomstore.EntryKey) []atomstore.EntryKey {
	if in.aliased == nil {
		in.aliased = map[atomstore.EntryKey][]atomstore.EntryKey{}
		for _, key := range in.ledger.Keys(func(r *ledger.Record) bool { return r.ListedAs != 0 }) {
			as := in.ledger.Posts[key].ListedAs
			in.aliased[as] = append(in.aliased[as], key)
		}
	}
	keys := in.aliased[listedAs]
	if len(keys) == 0 {
		return []atomstore.EntryKey{listedAs}
	}
	if in.ledger.Posts[listedAs] != nil {
		keys = append(slices.Clone(keys), listedAs)
	}
	if listed := slices.DeleteFunc(slices.Clone(keys), func(key atomstore.EntryKey) bool { return in.ledger.Posts[key].Position == 0 }); len(listed) > 0 {
		return listed
	}
	return keys
}

// keyOf is keysOf for a source whose ids do not repeat.
func (in *ingest) keyOf(listedAs atomstore.EntryKey) atomstore.EntryKey {
	return in.keysOf(listedAs)[0]
}
