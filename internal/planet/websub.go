package planet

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
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/internal/transport/websub"
	"github.com/vesper-planet/vesper/splice"
)

// pingsFile, in the state, holds the Pings that are owed.
const pingsFile = "pings.json"

// Pings are the feeds that have changed since the hub last heard of them, by public address.
// Each has a count of its changes, so that one made during a ping is not taken for told.
type Pings map[string]int

// owedPings is as good as empty if it cannot be read: subscribers still poll.
func (p *Planet) owedPings() Pings {
	if owed, _ := state.Read[Pings](p.Store, pingsFile); *owed != nil {
		return *owed
	}
	return Pings{}
}

// feedSumsFile, in the state, holds a hash of each of those feeds as it was last built, by public address.
const feedSumsFile = "feed-sums.json"

// notePings records the feeds that a build has changed. That a feed was written is not enough:
// a CI job starts with an empty output folder, and writes every file.
func (p *Planet) notePings(w *atomstore.Writer, built splice.Report) error {
	c := &p.Config.Planet
	if c.PubSubHubbubHub == "" {
		return nil
	}
	lastSums, err := state.Read[map[string]string](p.Store, feedSumsFile)
	if state.Tolerate(err) != nil {
		return err
	}
	last, owed, sums := p.owedPings(), Pings{}, map[string]string{}
	for _, path := range c.PubSubHubbubFeeds {
		topic := built.Site.URL(path)
		if topic == "" {
			continue
		}
		changes, sum := last[topic], (*lastSums)[topic]
		if slices.Contains(built.Written, path) {
			data, err := os.ReadFile(filepath.Join(c.OutputDir, path))
			if err != nil {
				return err
			}
			if now := fmt.Sprintf("%x", sha256.Sum256(data)); now != sum {
				changes, sum = changes+1, now
			}
		}
		if sums[topic] = sum; changes > 0 {
			owed[topic] = changes
		}
	}
	if maps.Equal(last, owed) && maps.Equal(*lastSums, sums) {
		return nil
	}
	change := w.Change("")
	if err := errors.Join(state.Write(change, pingsFile, &owed), state.Write(change, feedSumsFile, &sums)); err != nil {
		return err
	}
	return w.Commit(change)
}

// sendPings tells the hub what it is owed, and returns what it has taken. It needs no lock.
func (p *Planet) sendPings(ctx context.Context, client *fetch.Client) (sent Pings, err error) {
	hub := p.Config.Planet.PubSubHubbubHub
	if hub == "" {
		return nil, nil
	}
	owed := p.owedPings()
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

func (p *Planet) clearPings(w *atomstore.Writer, sent Pings) error {
	if len(sent) == 0 {
		return nil
	}
	owed := p.owedPings()
	maps.DeleteFunc(owed, func(topic string, changes int) bool { return sent[topic] == changes })
	return state.Save(w, pingsFile, &owed)
}

// ping tells the hub what it is owed. What it does not take is left for the next run.
func (p *Planet) ping(ctx context.Context, w *atomstore.Writer) error {
	client := p.newHTTP()
	defer client.Close()
	sent, err := p.sendPings(ctx, client)
	return errors.Join(err, p.clearPings(w, sent))
}

// SendPings tells the hub which feeds have changed, without the lock. The result is for ClearPings.
func (l *Live) SendPings(ctx context.Context) (Pings, error) { return l.sendPings(ctx, l.HTTP) }

// ClearPings records that the hub has been told.
func (l *Live) ClearPings(sent Pings) error {
	return l.locked(func(w *atomstore.Writer) error { return l.clearPings(w, sent) })
}
