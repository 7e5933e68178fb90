package planet

import (
	"context"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A rekeying is a source that the store does not know, with the addresses of those that it may be.
type rekeying struct {
	index      int
	candidates []string
	// settled says that the source has been read, and is the one candidate.
	settled bool
}

// findRekeyings pairs the new sources that have a key with the stored ones that nothing else lays claim to.
func (p *Planet) findRekeyings(sources []config.Source) (found []rekeying, err error) {
	for i := range sources {
		if s := &sources[i]; address.IsPrivate(s.Address) && !p.knows(atomstore.KeyOfSource(s.Address)) {
			found = append(found, rekeying{index: i})
		}
	}
	if found == nil {
		return nil, nil
	}
	unclaimed, err := p.unclaimed(sources)
	if err != nil {
		return nil, err
	}
	planet, err := ledger.OpenPlanet(p.Store)
	for i := range found {
		r, given := &found[i], sources[found[i].index].Address
		verdict, judged := planet.Rekeyed[atomstore.KeyOfSource(given)]
		for _, stored := range unclaimed {
			// The second is an address as a log has it, pasted into formerly.
			if atomstore.KeyOfSource(stored) == verdict || address.WithoutKeys(stored) == given {
				r.candidates, r.settled = []string{stored}, true
				break
			}
			if !judged && address.Shape(stored) == address.Shape(given) {
				r.candidates = append(r.candidates, stored)
			}
		}
	}
	return slices.DeleteFunc(found, func(r rekeying) bool { return r.candidates == nil }), state.Tolerate(err)
}

// unclaimed returns the addresses of the stored sources that are none of the given ones.
func (p *Planet) unclaimed(sources []config.Source) (addresses []string, _ error) {
	claimed := map[atomstore.SourceKey]bool{}
	for i := range sources {
		for _, a := range sources[i].Addresses() {
			claimed[atomstore.KeyOfSource(a)] = true
		}
	}
	keys, err := p.Store.Sources()
	for _, key := range slices.DeleteFunc(keys, func(k atomstore.SourceKey) bool { return claimed[k] }) {
		for e, err := range p.Store.Entries(key) {
			if err == nil {
				addresses = append(addresses, e.Source.Address)
				break
			}
		}
	}
	return addresses, err
}

// withRekeyed gives each source whose key has been changed the history of its former address, as
// formerly would. One that has not been read yet is taken for the only source that it may be,
// unless that had been removed before, so that a slip in the new key takes no post off the site.
func (p *Planet) withRekeyed(sources []config.Source) ([]config.Source, error) {
	found, err := p.findRekeyings(sources)
	if err != nil || len(found) == 0 {
		return sources, err
	}
	states := &state.Sources{}
	if slices.ContainsFunc(found, func(r rekeying) bool { return !r.settled }) {
		if states, err = state.ReadSources(p.Store); state.Tolerate(err) != nil {
			return nil, err
		}
	}
	sources = slices.Clone(sources)
	taken := map[string]bool{}
	for _, settled := range []bool{true, false} {
		for _, r := range found {
			stored := r.candidates[0]
			if r.settled == settled && !taken[stored] && (settled || len(r.candidates) == 1 && !states.Of(stored).Left) {
				s := &sources[r.index]
				s.Address, s.Formerly, taken[stored] = stored, append([]string{stored}, s.Formerly...), true
			}
		}
	}
	return sources, nil
}

// settleRekeyings reads each source whose key may have been changed, before anything of it is
// stored, and records which source it is. Two members' feeds at one service also differ only in a key.
func (p *Planet) settleRekeyings(ctx context.Context, w *atomstore.Writer) error {
	sources, err := p.listedSources()
	if err != nil {
		return err
	}
	found, err := p.findRekeyings(sources)
	if err != nil {
		return err
	}
	for _, r := range found {
		source := sources[r.index]
		if r.settled || p.isRetired(source) {
			continue
		}
		trial, err := p.previewAlone(ctx, source)
		if err != nil {
			continue // the run tells of it, and the next tries again
		}
		var former []config.Source
		for _, stored := range r.candidates {
			former = append(former, config.Source{Address: stored, Section: stored})
		}
		known, err := p.catalogOf(ctx, former, catalog.Options{})
		if err != nil {
			return err
		}
		planet, err := ledger.OpenPlanet(p.Store)
		if state.Tolerate(err) != nil {
			return err
		}
		if planet.Rekeyed == nil {
			planet.Rekeyed = map[atomstore.SourceKey]atomstore.SourceKey{}
		}
		key := atomstore.KeyOfSource(source.Address)
		planet.Rekeyed[key] = key
		if same := likeliest(trial.read, known.Sources); same != nil {
			planet.Rekeyed[key] = same.Key
		}
		change := w.Change("")
		if err := planet.Save(w.Store, change); err != nil {
			return err
		}
		if err := w.Commit(change); err != nil {
			return err
		}
	}
	return nil
}

// likeliest returns the source that a feed goes on from, or nil: the one that has most of its
// posts, or else the only one with its title and site. A service may give all its feeds one title,
// so that counts only if the feed could have moved on: if its posts are later than the stored ones.
func likeliest(feed *catalog.Source, sources []*catalog.Source) (best *catalog.Source) {
	most := 0
	for _, s := range sources {
		if shared := countContinued(feed, s); shared > most {
			best, most = s, shared
		}
	}
	namesakes := slices.DeleteFunc(slices.Clone(sources), func(s *catalog.Source) bool {
		overlaps := len(feed.Posts) > 0 && feed.Posts[len(feed.Posts)-1].Place().Before(s.LastPost)
		return overlaps || !sameTitle(feed, s) || address.Canonical(feed.State.Feed.Link()) != address.Canonical(s.State.Feed.Link())
	})
	if best == nil && len(namesakes) == 1 {
		return namesakes[0]
	}
	return best
}

// countContinued returns how many of a feed's newest entries a source has, under any id or link.
func countContinued(feed, s *catalog.Source) (shared int) {
	var entries []match.Entry
	for _, it := range feed.Items[:min(len(feed.Items), 50)] {
		entries = append(entries, match.Entry{Traits: it.Traits(), Key: uint64(it.Key), Is: match.None})
	}
	known := make([]match.Known, len(s.Items))
	for i, it := range s.Items {
		known[i] = match.Known{Traits: it.Traits(), IDs: [2]uint64{uint64(it.Key), uint64(it.Key)}, Position: i + 1}
	}
	return len(slices.DeleteFunc(match.Pair(entries, known, true).Intact, func(intact bool) bool { return !intact }))
}

func sameTitle(a, b *catalog.Source) bool {
	return strings.EqualFold(a.State.Feed.Title.HTML, b.State.Feed.Title.HTML)
}
