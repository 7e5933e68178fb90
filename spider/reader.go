package spider

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/spider/internal/pubsub"
)

// cronJitter lets an hourly run fetch a feed that asked for an hour's peace an hour ago.
const cronJitter = 5 * time.Second

// A reader gets one source's batch. It looks at the store, and writes to nothing but its Reading.
type reader struct {
	spider *Spider
	store  *atomstore.Store
	source *Source
	mask   mask
	now    time.Time
	out    *Reading

	turn    *fetch.Turn  // nil outside readAll
	queued  bool         // another source of its domain is asked before it
	parsing bool         // it holds a place in spider.parsing
	node    *pubsub.Memo // nil until needed
}

func (s *Spider) newReader(store *atomstore.Store, states *state.Sources, source Source, force bool) *reader {
	s.completeMember(&source, states)
	last := states.Of(source.Address)
	r := &reader{spider: s, store: store, source: &source, mask: newMask(source.url()), now: seconds(s.options.Now())}
	r.out = &Reading{source: r.source, settings: s.Fingerprint(source), mask: r.mask, last: last, force: force, contact: last.Contact}
	if last.Current != source.Current { // all that was learned is of another address
		r.out.contact, r.out.vouched = state.Contact{Current: source.Current, Node: last.Node, Earlier: last.Earlier}, true
		for _, earlier := range []string{last.Current, last.Location} {
			if address.IsPrivate(earlier) && !slices.Contains(last.Earlier, earlier) {
				r.out.contact.Earlier = append(slices.Clip(r.out.contact.Earlier), earlier)
			}
		}
	}
	// A date more than a week off was set by a clock that was ahead.
	r.out.weekly = !r.now.Before(last.FullFetchBy) || last.FullFetchBy.Sub(r.now) > fullFetchEvery
	r.out.full = force || r.out.weekly || r.out.vouched || last.Settings != r.out.settings || r.clockHasJumped() || last.Stored && !store.Has(source.key())
	if !r.isNode() {
		r.out.host = fetch.Host(r.firstLocation().or(source.url()))
	}
	return r
}

// read gets the batch in the way that the source's kind calls for.
func (r *reader) read(ctx context.Context) error {
	switch {
	case address.HasStandIn(r.source.url()):
		return partialError{errSecretUnknown}
	case state.Kind(r.source.Kind) == state.Registry:
		return r.readRegistry(ctx)
	case state.Kind(r.source.Kind) == state.Sheet:
		return r.byKnownLocation(ctx, r.readSheet)
	case r.source.Kind != "":
		return r.readList(ctx)
	case r.isNode():
		return r.readNode(ctx, r.source.url())
	case r.out.contact.Kind == state.Pubsub:
		return r.readResource(ctx)
	default:
		return r.byKnownLocation(ctx, r.readResponse)
	}
}

func (r *reader) client() *fetch.Client {
	return r.spider.http.With(r.source.UserAgent, r.source.NoHTTP2)
}

func (r *reader) isNode() bool { return strings.HasPrefix(r.source.url(), "xmpp:") }

// due reports whether the source's waits have run out.
func (r *reader) due() bool {
	last := &r.out.last
	switch {
	case r.out.force, r.out.vouched, r.now.Before(last.LastAttempt): // waits set by another clock mean nothing
		return true
	case r.now.Before(last.RetryAfter):
		return false
	default:
		return !r.now.Before(last.WaitUntil) || last.Error == "" && r.out.full
	}
}

// waitingSince returns when the source was last served. One that keeps failing goes to the back,
// or it might be refused first on every run, and end its host's turn.
func (r *reader) waitingSince() time.Time {
	if r.out.last.Failures > 1 {
		return r.out.last.LastAttempt
	}
	return r.out.last.LastSuccess
}

// waitUntil returns when a wait that starts now ends, or zero for no wait.
func waitUntil(now time.Time, d time.Duration) time.Time {
	if d <= 0 {
		return time.Time{}
	}
	if d > time.Minute {
		d -= cronJitter
	}
	return now.Add(d)
}

// run completes the Reading with the result of read.
func (r *reader) run(ctx context.Context, read func(context.Context) error) {
	defer func() { r.out.vouched = r.out.vouched || r.onProbation() }()
	var crashed bool
	if crashed, r.out.err = guard(r.spider.options.Logger, r.source.Address, func() error { return read(ctx) }); crashed {
		r.out.contact, r.out.batch, r.out.memo = r.out.last.Contact, nil, nil
	}
	// The others may have used up the host's ration. Then the source has not failed, and keeps its place in the queue.
	status, refused := errors.AsType[*fetch.StatusError](r.out.err)
	if refused && r.queued && status.Code == http.StatusTooManyRequests && status.RetryAfter == 0 && !status.Wall {
		if pause := r.spider.http.Paused(r.out.host); pause != nil {
			r.out.err = pause
		}
	}
}

// guard keeps a document that crashes a parser from costing the whole site.
func guard(log *slog.Logger, source string, do func() error) (crashed bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Debug("crash", "source", source, "stack", string(debug.Stack()))
			crashed, err = true, fmt.Errorf("vesper crashed on this source, please report it: %v", cause)
		}
	}()
	return false, do()
}

// startParsing waits until a document may be taken apart. The place is kept until release.
func (r *reader) startParsing() {
	if !r.parsing {
		r.spider.parsing <- struct{}{}
		r.parsing = true
	}
}

func (r *reader) stopParsing() {
	if r.parsing {
		<-r.spider.parsing
		r.parsing = false
	}
}

// release lets other readers have this one's share of memory and of connections.
func (r *reader) release() {
	if r.stopParsing(); r.turn != nil {
		r.turn.End()
	}
}

// ledger reads the source's ledger. A damaged one is empty: the commit reports it.
func (r *reader) ledger() (*ledger.Ledger, error) {
	l, err := ledger.Open(r.store, r.source.key())
	if state.Tolerate(err) != nil {
		return nil, storeError{err}
	}
	return l, nil
}
