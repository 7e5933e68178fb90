package spider

import (
	"maps"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/sanitize"
)

// bans are what the planet's ledger keeps out of every source.
type bans struct {
	erasures  *ledger.Erasures
	blacklist ledger.Blacklist

	// The rest is one ingest's, and is set only if something is banned.
	guard *ledger.Guard
	names match.Names
	links map[uint64]int // how many of the source's posts have each
}

// watch prepares to hold a source's entries against the bans.
func (b *bans) watch(in *ingest, items []*item) {
	if b.erasures.IsEmpty() && b.blacklist == nil {
		return
	}
	if b.guard == nil {
		var aliases []atomstore.SourceKey
		for _, alias := range in.source.Aliases {
			aliases = append(aliases, atomstore.KeyOfSource(alias))
		}
		b.guard, b.links = b.erasures.Guard(in.ledger, aliases...), map[uint64]int{}
		b.names = match.NewNames(slices.Collect(maps.Values(b.erasures.Names)), nil)
		for _, row := range in.stored {
			b.links[row.Keys.Link]++
		}
		for _, r := range in.ledger.Posts {
			b.links[r.Traits.Link]++
		}
	}
	for _, it := range items {
		if !it.known {
			b.links[it.Traits().Link]++
		}
	}
}

// isFinal reports whether a post stays out for as long as its source lists it as it is.
func isFinal(r *ledger.Record) bool {
	return r.Status == ledger.Erased || r.Status == ledger.Banned || r.Status == ledger.Expunged && r.Bin == nil ||
		r.Status == ledger.Deleted && r.Updated != 0
}

// refuses reports whether an entry is a post that has no right to return.
func (in *ingest) refuses(it *item) bool {
	r := in.ledger.Posts[it.key]
	switch {
	case r != nil && r.Status == ledger.Deleted && max(unix(it.Updated), unix(it.Published)) > r.Updated:
	case r != nil && r.Status == ledger.Banned && in.reading.force && in.bans.blacklist != nil: // the operator may have taken it off the list
	case r != nil && isFinal(r):
		if r.Status == ledger.Erased {
			in.forgetProblems(it)
		}
		return true
	}
	if in.bans.guard == nil || in.stored[it.key] != nil {
		return false
	}
	post, status := in.postOf(it), ledger.Erased
	key, erased := in.bans.guard.Find(&post)
	switch {
	case erased, in.bans.names.Has(match.SubjectOf(uint64(it.listedAs), it.ID, it.Link())):
		in.forgetProblems(it)
	case in.bans.blacklist.Has(it.ID, &post):
		status = ledger.Banned
	default:
		return false
	}
	it.key = key
	r = in.ledger.Of(key)
	r.Set(status, in.toRemember(post.Traits))
	r.ID, r.Title, r.Link = "", "", ""
	return true
}

func (in *ingest) postOf(it *item) ledger.Post {
	return ledger.Post{
		Key: it.key, ListedAs: it.listedAs, Link: sanitize.URL(it.Link(), ""), Title: it.Headline(), Traits: *it.Traits(),
		SharedLink: ownLink(it.Entry) == "" || in.bans.links[it.Traits().Link] > 1,
	}
}

// forgetProblems keeps the source's status from quoting an erased post.
func (in *ingest) forgetProblems(it *item) {
	if b := in.reading.batch; len(b.Problems) > 0 {
		post := in.postOf(it)
		b.Problems = slices.DeleteFunc(b.Problems, func(err error) bool { return post.IsSubjectOf(err.Error()) })
	}
}
