package running

import (
	"context"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/spider"
)

// checkVanished withdraws the posts that their authors have taken down. A server does so in the background instead.
func checkVanished(ctx context.Context, p *planet.Planet, w *atomstore.Writer, sources []config.Source, pass spider.Pass) error {
	if p.Serving {
		return nil
	}
	polled := slices.DeleteFunc(p.SpiderSources(sources), func(s spider.Source) bool { return !pass.Only(s.Address) })
	_, err := p.Spider.CheckVanished(ctx, p.Store, polled, holding(w))
	return err
}

// CheckVanished asks for the pages of the targets' vanished posts, without the lock, and waits for that to withdraw them.
func (l *Live) CheckVanished(ctx context.Context, targets []Target) {
	sources := make([]spider.Source, len(targets))
	for i, t := range targets {
		sources[i] = t.source
	}
	if _, err := l.Spider.CheckVanished(ctx, l.Store, sources, l.whenUnlocked(ctx)); err != nil && ctx.Err() == nil {
		l.Logger.Error("asking for the pages of vanished posts", "error", err)
	}
}
