package members

import (
	"context"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// SettleRekeyings reads each source whose key may have been changed, before anything of it is
// stored, and records which source it is. Two members' feeds at one service also differ only in a key.
func SettleRekeyings(ctx context.Context, p *planet.Planet, w *atomstore.Writer) error {
	unsettled, err := p.UnsettledSources()
	if err != nil {
		return err
	}
	for _, u := range unsettled {
		trial, err := previewAlone(ctx, p, u.Source)
		if err != nil {
			continue // the run tells of it, and the next tries again
		}
		known, err := p.CatalogOf(ctx, u.Candidates, catalog.Options{})
		if err != nil {
			return err
		}
		if err := u.Settle(w, likeliest(trial.read, known.Sources)); err != nil {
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
