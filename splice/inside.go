package splice

import (
	"context"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/inside"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
)

// These views are how internal/planet brings in Venus's templates and its one XMPP connection,
// and answers from a site that it has loaded.
type (
	optionsView struct{ o Options }
	splicerView struct{ s *Splicer }
	siteView    struct{ s *Site }
)

func init() {
	inside.Register(func(o Options) optionsView { return optionsView{o} })
	inside.Register(func(s *Splicer) splicerView { return splicerView{s} })
	inside.Register(func(s *Site) siteView { return siteView{s} })
}

func (v optionsView) NewWithVenus(spec *sitespec.Spec) (*Splicer, error) {
	return newSplicer(v.o, spec)
}

func (v splicerView) Publish(ctx context.Context, w *atomstore.Writer, built *Site, client *xmpp.Client) error {
	return v.s.publish(ctx, w, built, client)
}

func (v siteView) Catalog() *catalog.Catalog { return v.s.catalog }
