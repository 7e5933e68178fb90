package spider

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// A page is found gone by so many runs before its post is withdrawn.
	missesToWithdraw = 2
	// A run asks for no more than maxProbes pages of one source, and reads no more than probeSize of each.
	maxProbes = 10
	probeSize = 256 << 10
)

// probeWaits are the times between requests for a page that is not found gone. A site's pages may
// change later than its feed. After the last, the post stays.
var probeWaits = []time.Duration{0, 0, 24 * time.Hour, 7 * 24 * time.Hour, 30 * 24 * time.Hour}

// noteVanished has the pages probed of the posts that have left from inside the feed's window. An
// old post that is pinned to the feed's end is not that window's edge: others have scrolled out
// above it before, or it is all that is left of a listing that has moved on.
func (in *ingest) noteVanished() {
	if len(in.vanished) == 0 || len(in.vanished) > 1 && len(in.listed)-len(in.given) == 1 && len(in.given) >= len(in.vanished) {
		return
	}
	inside, older := true, 0 // the oldest that is listed may not be stored
	for _, row := range slices.Backward(in.sortedRows()) {
		switch r := in.ledger.Posts[row.Key]; {
		case r == nil:
		case r.Position > 0:
			inside, older = true, older+1
		case r.Status != ledger.Stored, r.Probe != nil && r.Probe.Misses > 0:
		case r.Probe != nil && (older > 1 || len(in.given) == 0): // it vanished too: no pinned post explains this
		case !in.vanished[row.Key]:
			inside = false
		case inside:
			r.Probe, in.state.ProbeAt = &ledger.Probe{Next: 1}, in.now
		}
	}
}

// CheckVanished asks for the pages of the posts that have left their feeds from among posts that are still
// listed. A post whose page is gone on two calls is withdrawn: it stays in the store, but is not
// published until its feed lists it again. Call it once after each [Spider.Run].
//
// It needs the lock only to write, for which it calls locked with the work to do. It returns how many posts it has withdrawn.
func (s *Spider) CheckVanished(ctx context.Context, store *atomstore.Store, sources []Source,
	locked func(write func(*atomstore.Writer) error) error,
) (withdrawn int, err error) {
	states, err := state.ViewSources(store)
	if state.Tolerate(err) != nil {
		return 0, err
	}
	now := seconds(s.options.Now())
	var probers []*prober
	for _, source := range sources {
		last := states.ByAddress[source.Address]
		// A site that is failing says nothing of single posts.
		if last != nil && !last.ProbeAt.IsZero() && !last.ProbeAt.After(now) && last.Error == "" && last.Suspect == nil {
			probers = append(probers, &prober{source: source, last: last, client: s.http.With(source.UserAgent, source.NoHTTP2), now: now})
		}
	}
	if len(probers) == 0 {
		return 0, nil
	}
	var g errgroup.Group
	for _, p := range probers {
		g.Go(func() error { return p.ask(ctx, store) })
	}
	if err := cmp.Or(g.Wait(), ctx.Err()); err != nil {
		return 0, err
	}
	err = locked(func(w *atomstore.Writer) error {
		states, err := state.ReadSources(w.Store)
		if err != nil {
			return state.Tolerate(err)
		}
		changes := []*atomstore.Change{w.Change("")}
		for _, p := range probers {
			if current := states.ByAddress[p.source.Address]; current != nil {
				change := w.Change(p.source.key())
				if err := p.record(w, change, current); err != nil {
					return err
				}
				changes, withdrawn = append(changes, change), withdrawn+p.withdrawn
			}
		}
		return cmp.Or(state.WriteSources(changes[0], states), w.Commit(changes...))
	})
	return withdrawn, err
}

// A prober asks for the pages of one source's vanished posts.
type prober struct {
	source Source
	last   *state.Source
	client *fetch.Client
	now    time.Time

	answers   map[atomstore.EntryKey]pageAnswer
	withdrawn int
}

// A pageAnswer is what asking for a page has shown.
type pageAnswer int

const (
	notOurs pageAnswer = iota // the page is not on the feed's domain, or not the post's alone
	pageThere
	pageGone
	pageFailed
)

func (p *prober) ask(ctx context.Context, store *atomstore.Store) error {
	l, err := ledger.Open(store, p.source.key())
	rows, indexErr := index.Of(store).Rows(p.source.key())
	if err := cmp.Or(state.Tolerate(err), indexErr); err != nil {
		return err
	}
	listed := map[uint64]bool{}
	for i := range rows {
		if r := l.Posts[rows[i].Key]; r != nil && r.Position > 0 {
			listed[cmp.Or(rows[i].Subject().Page, rows[i].Keys.Link)] = true
		}
	}
	p.answers = map[atomstore.EntryKey]pageAnswer{}
	for i := 0; i < len(rows) && len(p.answers) < maxProbes; i++ {
		row := &rows[i]
		r := l.Posts[row.Key]
		if r == nil || r.Probe == nil || r.Probe.Next == 0 || r.Probe.Next > p.now.Unix() {
			continue
		}
		if p.answers[row.Key] = notOurs; p.isOwn(fetch.Host(row.Link())) && !address.HasStandIn(row.Link()) && !listed[cmp.Or(row.Subject().Page, row.Keys.Link)] {
			p.answers[row.Key] = p.get(ctx, row.Link())
		}
	}
	return nil
}

// isOwn reports whether a host is on the domain from which the feed is fetched.
func (p *prober) isOwn(host string) bool {
	return host != "" && slices.ContainsFunc([]string{p.source.url(), p.last.Location}, func(feed string) bool {
		return feed != "" && fetch.Domain(fetch.Host(feed)) == fetch.Domain(host)
	})
}

func (p *prober) get(ctx context.Context, link string) pageAnswer {
	_, err := p.client.Get(ctx, fetch.Request{
		URL: link, From: cmp.Or(p.source.List, p.source.url()), Accept: "text/html, */*;q=0.1", Timeout: p.source.Timeout, MaxSize: probeSize,
	})
	switch status, refused := errors.AsType[*fetch.StatusError](err); {
	case err == nil || fetch.IsTooLarge(err):
		return pageThere
	case refused && isGone(status) && p.isOwn(status.Host):
		return pageGone
	}
	return pageFailed
}

// record stages the answers, for the posts that have not been listed again in the meantime.
func (p *prober) record(w *atomstore.Writer, change *atomstore.Change, s *state.Source) error {
	l, err := ledger.Open(w.Store, p.source.key())
	if s.ProbeAt = (time.Time{}); err != nil {
		return state.Tolerate(err)
	}
	for key, r := range l.Posts {
		if a, asked := p.answers[key]; asked && r.Probe != nil {
			p.note(r.Probe, a)
		}
		if r.Probe != nil && r.Probe.Misses >= missesToWithdraw {
			e, err := w.Read(l.Source, key)
			if err != nil {
				continue // the build reports it
			}
			e.Marks |= atomstore.Withdrawn
			if _, err := change.Put(e); err != nil {
				return err
			}
			r.Status, r.Probe, p.withdrawn = ledger.Withdrawn, nil, p.withdrawn+1
		}
		if r.Probe != nil && r.Probe.Next != 0 && (s.ProbeAt.IsZero() || r.Probe.Next < s.ProbeAt.Unix()) {
			s.ProbeAt = time.Unix(r.Probe.Next, 0).UTC()
		}
	}
	return l.Save(change)
}

func (p *prober) note(probe *ledger.Probe, a pageAnswer) {
	if a == pageGone {
		probe.Misses, probe.Next = probe.Misses+1, 1
		return
	}
	if a == pageThere {
		probe.Misses = 0
	}
	if probe.Next = 0; a != notOurs && probe.Tries < len(probeWaits) {
		probe.Next = p.now.Add(probeWaits[probe.Tries]).Unix()
	}
	probe.Tries++
}
