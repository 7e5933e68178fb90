package splice

import (
	"context"
	"errors"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/splice/internal/announce"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

const (
	// riverItems is how much of the river is published. Prosody keeps at most 256 items on a node.
	riverItems = 200
)

// An XMPPAccount is the account that publishes. It must be allowed to create nodes.
type XMPPAccount = atomstore.XMPPAccount

// PublishXMPP sends what has changed of a built site's entries to Options.XMPPPublishService and
// XMPPPublishNode. With nothing to send it does not connect. What cannot be sent is sent by the next call.
func (s *Splicer) PublishXMPP(ctx context.Context, w *atomstore.Writer, built *Site, account XMPPAccount) error {
	client := xmpp.NewClient(xmpp.Account(account), nil)
	defer client.Close()
	return s.publish(ctx, w, built, client)
}

func (s *Splicer) publish(ctx context.Context, w *atomstore.Writer, built *Site, client *xmpp.Client) error {
	last, err := state.OutboxFile.Read(w.Store)
	if err != nil {
		return err
	}
	o := s.announceOptions()
	if o.Service == "" && o.RiverNode == "" && len(last.Nodes) == 0 {
		return nil
	}
	var resources, river []announce.Item
	shown := map[string]bool{}
	for _, source := range built.catalog.Sources {
		for i := range source.Items {
			if it := &source.Items[i]; it.Shown() && !it.Marks.Has(atomstore.Stub) {
				shown[it.Name()] = true
				if source.Authoritative {
					resources = append(resources, built.announced(it))
				}
			}
		}
	}
	for it := range built.catalog.River() {
		if len(river) == riverItems {
			break
		}
		if !it.Marks.Has(atomstore.Stub) {
			river = append(river, built.announced(it))
		}
	}
	o.Exists = func(key string) bool { return shown[key] }
	memo, err := announce.Publish(ctx, client, o, resources, river, announce.Memo{Nodes: last.Nodes})
	return errors.Join(err, state.OutboxFile.Edit(w, func(o *state.Outbox) { o.Nodes = memo.Nodes }))
}

func (s *Site) announced(it *catalog.Item) announce.Item {
	return announce.Item{Key: it.Name(), Revision: it.PublicRevision(), Load: func() (*atomstore.Entry, error) {
		e := s.catalog.ReadPublic(it)
		if e == nil {
			return nil, site.ErrUnreadable
		}
		return s.routes.Public(it, e), nil
	}}
}
