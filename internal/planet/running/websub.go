package running

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/internal/transport/websub"
	"github.com/vesper-planet/vesper/splice"
)

// Pings are the feeds that have changed since the hub last heard of them, by public address.
// Each has a count of its changes, so that one made during a ping is not taken for told.
type Pings map[string]int

// owedPings is as good as empty if it cannot be read: subscribers still poll.
func owedPings(p *planet.Planet) Pings {
	outbox, _ := state.OutboxFile.Read(p.Store)
	owed := Pings{}
	for topic, feed := range outbox.Feeds {
		if feed.Changes > 0 {
			owed[topic] = feed.Changes
		}
	}
	return owed
}

// notePings records the feeds whose bytes have changed. What the build wrote does not tell: a CI job
// writes every file, and a run may have been killed between writing a feed and recording it.
func notePings(p *planet.Planet, w *atomstore.Writer, built splice.Report) error {
	c := &p.Config.Planet
	if c.PubSubHubbubHub == "" {
		return nil
	}
	outbox, err := state.OutboxFile.Read(p.Store)
	if err != nil {
		return err
	}
	feeds := map[string]state.HubFeed{}
	for _, path := range c.PubSubHubbubFeeds {
		topic := built.Site.URL(path)
		if topic == "" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(c.OutputDir, path))
		if errors.Is(err, os.ErrNotExist) { // this site has no such feed
			continue
		} else if err != nil {
			return err
		}
		feed := outbox.Feeds[topic]
		if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != feed.Sum {
			feed = state.HubFeed{Sum: sum, Changes: feed.Changes + 1}
		}
		feeds[topic] = feed
	}
	outbox.Feeds = feeds
	return state.OutboxFile.Save(w, outbox)
}

// sendPings tells the hub what it is owed, and returns what it has taken. It needs no lock.
func sendPings(ctx context.Context, p *planet.Planet, client *fetch.Client) (sent Pings, err error) {
	hub := p.Config.Planet.PubSubHubbubHub
	if hub == "" {
		return nil, nil
	}
	owed := owedPings(p)
	sent = Pings{}
	for _, topic := range slices.Sorted(maps.Keys(owed)) {
		failure := websub.Ping(ctx, client, hub, topic)
		if failure == nil {
			sent[topic] = owed[topic]
			continue
		}
		err = fmt.Errorf("pinging the WebSub hub %s: %w", fetch.Host(hub), failure)
		if _, answered := errors.AsType[*fetch.StatusError](failure); !answered {
			break // one time-out is enough
		}
	}
	return sent, err
}

func clearPings(w *atomstore.Writer, sent Pings) error {
	if len(sent) == 0 {
		return nil
	}
	return state.OutboxFile.Edit(w, func(o *state.Outbox) {
		for topic, feed := range o.Feeds {
			if sent[topic] == feed.Changes {
				o.Feeds[topic] = state.HubFeed{Sum: feed.Sum}
			}
		}
	})
}

// ping tells the hub what it is owed. What it does not take is left for the next run.
func ping(ctx context.Context, p *planet.Planet, w *atomstore.Writer) error {
	client := newHTTP(p)
	defer client.Close()
	sent, err := sendPings(ctx, p, client)
	return errors.Join(err, clearPings(w, sent))
}

// SendPings tells the hub which feeds have changed, without the lock. The result is for ClearPings.
func (l *Live) SendPings(ctx context.Context) (Pings, error) { return sendPings(ctx, l.Planet, l.HTTP) }

// ClearPings records that the hub has been told.
func (l *Live) ClearPings(sent Pings) error {
	return l.locked(func(w *atomstore.Writer) error { return clearPings(w, sent) })
}
