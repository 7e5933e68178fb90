package spider

import (
	"context"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/inside"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// A spiderView is how internal/planet shares one XMPP connection between both phases and the server.
type spiderView struct{ s *Spider }

func init() { inside.Register(func(s *Spider) spiderView { return spiderView{s} }) }

func (v spiderView) UseXMPP(client *xmpp.Client) { v.s.xmpp = client }

func (v spiderView) ReadEvents(ctx context.Context, store *atomstore.Store, sources []Source, events []xmpp.Event) ([]*Reading, []xmpp.Event, error) {
	return v.s.readEvents(ctx, store, sources, events)
}
