package running

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/disk"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/internal/transport/websub"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/internal/version"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

// A Live is a planet in a server. It takes pushes, and hands its XMPP connection on to the next
// reading of the config. Its methods that write fail at once with atomstore.ErrLocked.
type Live struct {
	*planet.Planet
	// HTTP is for the requests to WebSub hubs.
	HTTP *fetch.Client

	mark *flock.Flock
}

// OpenLive is Open for a server. Last, unless nil, is the reading that this one may replace.
func OpenLive(o planet.Options, last *Live) (*Live, error) {
	var before *planet.Planet
	if last != nil {
		before = last.Planet
	}
	p, err := planet.OpenServing(o, before)
	if err != nil {
		return nil, err
	}
	l := &Live{Planet: p, HTTP: newHTTP(p), mark: flock.New(p.ServingFile(), flock.SetPermissions(0o666))}
	if err = disk.MakeDirs(filepath.Dir(p.ServingFile())); err == nil {
		err = l.mark.RLock()
	}
	if err != nil {
		l.Close(last)
		return nil, err
	}
	return l, nil
}

// Close ends the idle connections, and the XMPP connection unless the reading that is kept shares it.
// That may be nil. Work that is under way goes on.
func (l *Live) Close(kept *Live) {
	l.CloseIdle()
	_ = l.mark.Close() // nothing was written to it
	if l.XMPP != nil && (kept == nil || kept.XMPP != l.XMPP) {
		l.XMPP.Close()
	}
}

// CloseIdle ends the HTTP connections that are not in use.
func (l *Live) CloseIdle() {
	l.Spider.Close()
	l.HTTP.Close()
}

func newHTTP(p *planet.Planet) *fetch.Client {
	c := &p.Config.Planet
	return fetch.New(fetch.Options{
		UserAgent:   version.UserAgent(c.Name, c.Link),
		Connections: c.SpiderThreads, HostConnections: c.HostConnections,
		Timeout: c.FeedTimeout, Now: p.Now,
	})
}

// A Target is a source as a schedule sees it.
type Target struct {
	// Address is its key in the store, and Current its address in the config.
	Address, Current string
	// Fingerprint changes when the source should be read again at once.
	Fingerprint string
	// List is the address of the reading list that brought it, which alone has any secret in its address.
	List string
	// Node is the xmpp: address that it is known to be subscribed to.
	Node string
	// Unread says that its kind is not known yet.
	Pubsub, Unread, Failing bool
	// Offer is what the source names for WebSub. Its Hub is empty if that is nothing.
	Offer websub.Offer

	source spider.Source
}

// Targets returns the sources to poll.
func (l *Live) Targets() ([]Target, error) {
	sources, err := l.Sources()
	if err != nil {
		return nil, err
	}
	states, err := state.ReadSources(l.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	lists := map[string]string{}
	for _, s := range sources {
		lists[s.Address] = s.List
	}
	var targets []Target
	for _, s := range l.SpiderSources(sources) {
		known := states.Of(s.Address)
		t := Target{
			Address: s.Address, Current: cmp.Or(s.Current, s.Address), Fingerprint: l.Spider.Fingerprint(s), List: lists[s.Address], Node: known.Node, source: s,
			Pubsub: strings.HasPrefix(s.URL, "xmpp:") || known.Kind == state.Pubsub,
			Unread: known.Kind == "", Failing: known.Error != "" || known.Suspect != nil,
		}
		if known.Kind == state.Feed && !known.Gone && address.IsWeb(s.URL) && address.IsWeb(known.Hub) {
			t.Offer = websub.Offer{
				Source: s.Address, Hub: known.Hub, Topic: known.Topic,
				From: cmp.Or(s.List, known.Location, s.Address), MaxSize: s.MaxSize,
			}
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// Read reads those of the targets that are due, or with force all, and takes no lock.
func (l *Live) Read(ctx context.Context, targets []Target, force bool) (iter.Seq[*spider.Reading], error) {
	sources := make([]spider.Source, len(targets))
	for i, t := range targets {
		sources[i] = t.source
	}
	return l.Spider.Read(ctx, l.Store, sources, spider.Pass{Force: force})
}

// Commit stores what Read has yielded.
func (l *Live) Commit(ctx context.Context, readings []*spider.Reading) (report spider.Report, err error) {
	err = l.locked(func(w *atomstore.Writer) error {
		report, err = l.Spider.Commit(ctx, w, readings...)
		return err
	})
	return report, err
}

// Tidy is a run that reads no source. It imports a Venus cache, which must come before any reading,
// and unsubscribes from the nodes that have left the planet.
func (l *Live) Tidy(ctx context.Context) (news []string, err error) {
	report, err := Run(ctx, l.Planet, Steps{Spider: true, Pass: spider.Pass{Only: func(string) bool { return false }}})
	return report.News, err
}

// Push stores what WebSub hubs have sent, in order. It returns the sources whose content was of no
// use, and should be polled.
func (l *Live) Push(ctx context.Context, pushes []websub.Push) (news, unread []string, err error) {
	sources, err := l.Sources()
	if err != nil {
		return nil, nil, err
	}
	followed := l.SpiderSources(sources)
	var readings []*spider.Reading
	for _, push := range pushes {
		i := slices.IndexFunc(followed, func(s spider.Source) bool { return s.Address == push.Source })
		if i < 0 {
			continue
		}
		if reading, err := l.Spider.ReadPush(l.Store, followed[i], push.Body, push.ContentType); err == nil {
			readings = append(readings, reading)
		} else {
			l.Logger.Debug("polling in place of a push", "error", err)
			unread = append(unread, push.Source)
		}
	}
	report, err := l.Commit(ctx, readings)
	return report.News, append(unread, report.Outdated...), err
}

// Notify stores what pubsub services have sent.
func (l *Live) Notify(ctx context.Context, events []xmpp.Event) (news []string, err error) {
	sources, err := l.Sources()
	if err != nil {
		return nil, err
	}
	err = l.locked(func(w *atomstore.Writer) error {
		for followed := l.SpiderSources(sources); len(events) > 0; {
			readings, later, err := l.ReadEvents(ctx, followed, events)
			if err != nil {
				return err
			}
			report, err := l.Spider.Commit(ctx, w, readings...)
			if news, events = append(news, report.News...), later; err != nil {
				return err
			}
		}
		return nil
	})
	return news, err
}

// Announce publishes a built site over XMPP, if the planet does so.
func (l *Live) Announce(ctx context.Context, built *splice.Site) error {
	if l.XMPP == nil {
		return nil
	}
	return l.locked(func(w *atomstore.Writer) error { return l.PublishXMPP(ctx, w, built) })
}
