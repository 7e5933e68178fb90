package planet

import (
	"context"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider"
)

// seemDeleted returns the posts that have left a feed which still lists older ones, and that the
// planet shows because their pages have not been found gone.
func (p *Planet) seemDeleted(c *catalog.Catalog, s *catalog.Source) (posts []Post, err error) {
	if s.Retired || s.Folder != "" || !s.State.Kind.Traits().LooseIDs { // the other kinds delete for themselves
		return nil, nil
	}
	l, err := ledger.Open(p.Store, s.Key)
	for i := range s.Items {
		if it, r := &s.Items[i], l.Posts[s.Items[i].Key]; r != nil && r.Probe != nil && !it.Hidden {
			posts = append(posts, p.namedPost(c, it))
		}
	}
	return posts, state.Tolerate(err)
}

// checkVanished withdraws the posts that their authors have taken down. A server does so in the background instead.
func (p *Planet) checkVanished(ctx context.Context, w *atomstore.Writer, sources []config.Source, pass spider.Pass) error {
	if p.serving {
		return nil
	}
	polled := slices.DeleteFunc(p.spiderSources(sources), func(s spider.Source) bool { return !pass.Only(s.Address) })
	_, err := p.spider.CheckVanished(ctx, p.Store, polled, holding(w))
	return err
}

// CheckVanished asks for the pages of the targets' vanished posts, without the lock, and waits for that to withdraw them.
func (l *Live) CheckVanished(ctx context.Context, targets []Target) {
	sources := make([]spider.Source, len(targets))
	for i, t := range targets {
		sources[i] = t.source
	}
	if _, err := l.spider.CheckVanished(ctx, l.Store, sources, l.whenUnlocked(ctx)); err != nil && ctx.Err() == nil {
		l.options.Logger.Error("asking for the pages of vanished posts", "error", err)
	}
}
