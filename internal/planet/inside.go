package planet

import (
	"context"

	"github.com/vesper-planet/vesper/atomstore"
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
