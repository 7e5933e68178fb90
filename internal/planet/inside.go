package planet

import (
	"context"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/inside"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

// The views that spider and splice register.
type (
	spiderView interface {
		UseXMPP(*xmpp.Client)
		ReadEvents(context.Context, *atomstore.Store, []spider.Source, []xmpp.Event) (readings []*spider.Reading, later []xmpp.Event, err error)
	}
	optionsView interface {
		NewWithVenus(*sitespec.Spec) (*splice.Splicer, error)
	}
	splicerView interface {
		Publish(context.Context, *atomstore.Writer, *splice.Site, *xmpp.Client) error
	}
	siteView interface{ Catalog() *catalog.Catalog }
)

// ReadEvents reads the first of each node's pubsub events, and returns the others for after the commit.
func (p *Planet) ReadEvents(ctx context.Context, sources []spider.Source, events []xmpp.Event) (readings []*spider.Reading, later []xmpp.Event, err error) {
	return inside.Of[spiderView](p.Spider).ReadEvents(ctx, p.Store, sources, events)
}

// PublishXMPP sends what has changed of a built site over the planet's connection.
func (p *Planet) PublishXMPP(ctx context.Context, w *atomstore.Writer, built *splice.Site) error {
	return inside.Of[splicerView](p.Splicer).Publish(ctx, w, built, p.XMPP)
}
