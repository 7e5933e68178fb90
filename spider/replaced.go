package spider

import (
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/sanitize"
)

// These bound what is kept, beside its first version, of a post whose feed gives it a new text each time.
const (
	maxReplaced     = 8
	maxReplacedSize = 1 << 20
)

// keepReplaced has a sanitized entry hold on to the stored version, if it has little of that or leads
// to another site. That it is an edit of that post is only a guess, and a hacked blog's spam looks just the same.
func (in *ingest) keepReplaced(it *item) {
	old := in.readStored(it)
	if old == nil || !in.kind.LooseIDs {
		return
	}
	it.Replaced = slices.Clone(old.Replaced)
	was, is := old.Body().HTML, it.Body().HTML
	if was != is && match.Replaces(sanitize.Text(is), sanitize.Text(was)) || leadsElsewhere(it.Entry, old) {
		it.Replaced = withVersion(it.Replaced, atomstore.Version{
			Title: old.Title, Summary: old.Summary, Content: old.Content,
			Links: old.Links, Authors: old.Authors, Categories: old.Categories, Until: in.now,
		})
	}
	if len(it.Replaced) > 0 { // what the source lists now is no stranger's, whenever it was first seen
		last := &it.Replaced[len(it.Replaced)-1]
		for _, l := range in.source.Lapses {
			if l.Covers(last.Until) {
				last.Until = l.Until.Add(time.Second)
			}
		}
	}
}

// leadsElsewhere reports whether a sanitized entry links to a site that an earlier version did not.
func leadsElsewhere(e, earlier *atomstore.Entry) bool {
	if e.Content == earlier.Content && e.Summary == earlier.Summary && e.Link() == earlier.Link() {
		return false
	}
	had := sitesOf(earlier)
	for site := range sitesOf(e) {
		if !had[site] {
			return true
		}
	}
	return false
}

func sitesOf(e *atomstore.Entry) map[string]bool {
	sites := map[string]bool{"": true, address.Site(e.Link()): true}
	for _, rest := range strings.Split(e.Summary.HTML+e.Content.HTML, ` href="`)[1:] {
		href, _, _ := strings.Cut(rest, `"`)
		sites[address.Site(href)] = true
	}
	return sites
}

// withVersion adds a version. To make room it drops those that stood for the shortest time, as spam does
// that changes with each reading. Their time goes to the version before, so that no day gets a later text than it had.
func withVersion(versions []atomstore.Version, v atomstore.Version) []atomstore.Version {
	versions = append(versions, v)
	stood := func(i int) time.Duration { return versions[i].Until.Sub(versions[i-1].Until) }
	for len(versions[1:]) > maxReplaced || sizeOf(versions[1:]) > maxReplacedSize {
		briefest := 1
		for i := 2; i < len(versions)-1; i++ {
			if stood(i) < stood(briefest) {
				briefest = i
			}
		}
		versions[briefest-1].Until = versions[briefest].Until
		versions = slices.Delete(versions, briefest, briefest+1)
	}
	return versions
}

// rewindVersions takes the time of a clock that was ahead off a stored post's versions.
func (in *ingest) rewindVersions(key atomstore.EntryKey) error {
	e := in.read(key)
	if e == nil || !slices.ContainsFunc(e.Replaced, func(v atomstore.Version) bool { return v.Until.After(in.now) }) {
		return nil
	}
	for i := range e.Replaced {
		e.Replaced[i].Until = earlier(e.Replaced[i].Until, in.now)
	}
	in.ledger.Of(key).Digest = ""
	return in.keep(e, &in.report.Edited)
}

func sizeOf(versions []atomstore.Version) (size int) {
	for _, v := range versions {
		size += len(v.Title.HTML) + len(v.Summary.HTML) + len(v.Content.HTML)
	}
	return size
}
