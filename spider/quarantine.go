package spider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/sanitize"
)

const (
	// A domain takes longer than lapsePeriod to expire and be bought. The planet must have seen half of that.
	lapsePeriod = 56 * 24 * time.Hour
	// severalPosts of its last listing are more than a stranger would copy by chance.
	severalPosts = 3
	sampleTitles = 3
	// For its first probation, a source that was found through a redirect may have been a captive portal's.
	probation = 15 * 24 * time.Hour
)

// isLapse reports whether a failure says that the source is no more. A server that refuses, breaks
// or does not answer is still its owner's.
func isLapse(err error) bool {
	if status, ok := errors.AsType[*fetch.StatusError](err); ok {
		return isGone(status)
	}
	dns, ok := errors.AsType[*net.DNSError](err)
	return ok && dns.IsNotFound || errors.Is(err, feed.ErrHTML)
}

func isGone(status *fetch.StatusError) bool {
	return status.Code == http.StatusNotFound || status.Code == http.StatusGone
}

// noteLapse records that the source was found to be no more.
func noteLapse(s *state.Source, now time.Time) {
	from := now
	if s.Lapse != nil {
		from = earlier(s.Lapse.From, now)
	}
	s.Lapse = &state.Span{From: from, To: now}
}

func (in *ingest) hasLapsed() bool {
	lapse := in.state.Lapse
	return lapse != nil && lapse.To.Sub(lapse.From) >= lapsePeriod/2 && (in.now.Sub(lapse.From) >= lapsePeriod || in.state.Suspect != nil)
}

// isAnotherFeed reports whether the batch that was just got lists none of the source's posts.
func (r *reader) isAnotherFeed() bool {
	b := r.out.batch
	if b == nil || !r.out.contact.Kind.Traits().LooseIDs || r.onProbation() {
		return false
	}
	posts, err := newRecognizer(r.store, r.source.key())
	return err == nil && len(posts.known) > 0 && !slices.Contains(posts.find(b.Entries), true)
}

func (r *reader) onProbation() bool {
	last := &r.out.last
	return last.FoundMoved && r.out.contact.Location == "" && r.now.Sub(last.FirstSuccess) < probation
}

// suspicion returns why the source seems to have become another one, or nil.
func (in *ingest) suspicion(b *batch.Batch, items []*item) problem.Problem {
	s := &in.state
	if !in.kind.LooseIDs && !in.kind.EventsOnly || in.reading.vouched || in.source.AlwaysApproved || in.approved {
		return nil
	}
	if len(items) == 0 && s.Suspect != nil {
		return s.Coded(s.Suspect.Reason)
	}
	had, listed, kept, newest := in.continuity(items)
	lapsed := in.hasLapsed()
	if len(items) == 0 || had == 0 || kept > 0 && (!lapsed || in.kind.EventsOnly || 2*kept >= len(items)) {
		return nil
	}
	change := changeOfIdentity(s.Feed, clean.Feed(b.Feed))
	reason := problem.New("lists_none", "it lists none of its earlier posts")
	if kept > 0 {
		reason = problem.New("lists_few", "it lists few of its earlier posts")
	}
	switch {
	case in.kind.EventsOnly && (change.isNone() || !lapsed && in.reading.last.Kind != state.Feed):
		return nil // a new season may replace all of a calendar, and its name too
	case lapsed && kept >= min(severalPosts, max(listed, 2)) && newest && change.isNone():
		return nil
	case lapsed:
		reason = reason.And(problem.New("was_gone", "it had been gone for months"))
	case change.isAnotherSite(had > 1 && listed == 1 || in.mayHavePosted(len(items))):
		reason = reason.And(change.first())
	default:
		return nil
	}
	if s.Suspect == nil && in.isApproved(in.now) { // in advance
		in.noteApproval()
		return nil
	}
	return reason
}

// mayHavePosted reports whether a source may have posted so much since it was last read, going by its pace.
func (in *ingest) mayHavePosted(posts int) bool {
	const sample, burst, longPause, busy = 10, 6, 14 * 24 * time.Hour, 6 * time.Hour
	rows, pause := in.sortedRows(), in.now.Sub(in.state.LastSuccess)
	if rows = rows[:min(len(rows), sample)]; len(rows) < 2 {
		return pause >= longPause && posts == 1
	}
	pace := rows[0].Place().Sub(rows[len(rows)-1].Place()) / time.Duration(len(rows)-1)
	return (pause >= longPause || time.Second < pace && pace < busy) && pause/time.Duration(posts) >= pace/burst
}

// continuity counts the source's earlier posts, those of its last listing, and those that the items
// still are. Newest says that the first of that listing is among them.
func (in *ingest) continuity(items []*item) (had, listed, kept int, newest bool) {
	for _, r := range in.ledger.Posts {
		if r.Status != ledger.Held {
			had++
		}
		if r.Position > 0 {
			listed++
		}
	}
	for _, it := range items {
		if r := in.ledger.Posts[it.key]; it.intact && r.Status != ledger.Held {
			kept, newest = kept+1, newest || r.Position == 1
		}
	}
	return had, listed, kept, newest
}

// isApproved reports whether the operator has vouched for a feed that was held at a time. An
// approval counts once, so that it cannot let in a later owner of the domain.
func (in *ingest) isApproved(since time.Time) bool {
	at := in.source.Approved
	return in.source.AlwaysApproved || !at.Before(earlier(since, in.now)) && !at.Equal(in.state.Approved)
}

func (in *ingest) noteApproval() {
	s := &in.state
	s.Suspect, s.Lapse, s.Was, s.Feed, in.approved = nil, nil, nil, atomstore.Feed{}, true
	if !in.source.AlwaysApproved {
		s.Approved = in.source.Approved
	}
}

// approve ends a quarantine on the operator's word, whatever the feed does by now.
func (in *ingest) approve() error {
	since := in.state.Suspect.Since
	in.noteApproval()
	in.state.Settings = "" // its validators are those of a document that has not been taken
	return in.release(since)
}

// endQuarantine is for a feed that has shown that it is the same blog. What was held stays so,
// unless the blog lists some of it, and so owns it.
func (in *ingest) endQuarantine(items []*item) error {
	suspect := in.state.Suspect
	in.state.Suspect = nil
	if suspect != nil && slices.ContainsFunc(items, func(it *item) bool { return it.known && in.ledger.Posts[it.key].Status == ledger.Held }) {
		return in.release(suspect.Since)
	}
	return nil
}

// release publishes what has been held since a time, as the posts of a new feed.
func (in *ingest) release(since time.Time) error {
	var released []*item
	for _, key := range in.ledger.Keys(func(r *ledger.Record) bool {
		return r.Status == ledger.Held && r.Bin != nil && !r.Bin.Since.Before(since)
	}) {
		e, err := in.ledger.ReadBin(key)
		if err != nil { // it is fetched again if it is still listed
			in.report.news(in.state.Shown(in.source.Address), err.Error())
			continue
		}
		if e.Place.After(in.now) && in.source.FutureDates != "keep" {
			e.Place = time.Unix(in.ledger.Of(key).Seen, int64(e.Place.Nanosecond())).UTC()
		}
		released = append(released, &item{Entry: e, key: key})
	}
	in.markBacklog(released)
	for _, it := range released {
		r := in.ledger.Of(it.key)
		r.SetStored()
		if r.Digest, r.Arrived = "", r.Seen; in.approved && !describes(in.state.Feed) {
			in.state.Feed = it.Source.Feed
		}
		if err := cmp.Or(in.keep(it.Entry, &in.report.Added), in.ledger.Discard(in.change, it.key)); err != nil {
			return err
		}
		in.state.Stored = true
	}
	return nil
}

// hold keeps what a suspect feed lists in the bin, unpublished and for as long as it takes. The source
// stays as it was known, at the address where it was known.
func (in *ingest) hold(ctx context.Context, b *batch.Batch, items []*item, reason problem.Problem) error {
	s, r := &in.state, in.reading
	suspect := state.Suspect{Since: in.now, Reason: s.Say(reason), Title: fmt.Sprintf("%.80s", clean.Line(sanitize.Text(b.Feed.Title.HTML)))}
	if s.Suspect != nil {
		suspect.Since, suspect.Reason = earlier(s.Suspect.Since, in.now), s.Suspect.Reason
	}
	in.bans.watch(in, items)
	var held []*item
	for _, it := range items {
		title := fmt.Sprintf("%.80s", clean.Line(it.Headline()))
		ok, err := in.admitHeld(ctx, it)
		if err != nil {
			return err
		}
		if ok {
			held = append(held, it)
		}
		if record := in.ledger.Posts[it.key]; len(suspect.Sample) < sampleTitles && (record == nil || record.Status != ledger.Erased) {
			suspect.Sample = append(suspect.Sample, title)
		}
	}
	in.rank(held)
	for _, it := range held {
		if _, err := in.ledger.PutInBin(in.change, it.Entry, ledger.Held, ledger.Stay{Since: in.now}); err != nil {
			return storeError{err}
		}
	}
	if shown := s.Shown(r.Address()); s.Suspect == nil {
		in.report.news(shown, fmt.Sprintf("%s; %s\nhint: if it is genuine, run vesper approve %s; if not, vesper retire %[3]s", suspect.Notice(), suspect.Evidence(), address.ForShell(shown)))
	}
	s.Suspect, s.Contact = &suspect, r.last.Contact
	s.Validators, s.WaitUntil, s.Hub, s.Topic = r.contact.Validators, r.contact.WaitUntil, "", ""
	if r.contact.Location != s.Location { // they are of another document than the one that is asked for next
		s.Validators = state.Validators{}
	}
	in.markRead()
	return nil
}

// admitHeld is admit for a suspect feed, which may change no post that it did not bring.
func (in *ingest) admitHeld(ctx context.Context, it *item) (bool, error) {
	if r := in.ledger.Posts[it.key]; it.known && r.Status != ledger.Held {
		if it.intact {
			return false, nil
		}
		in.giveKey(it, false)
	} else if suspect := in.state.Suspect; it.known && r.Digest == it.digest && r.Bin != nil && suspect != nil && !r.Bin.Since.Before(suspect.Since) {
		return false, nil // it is held already
	}
	if in.refuses(it) {
		return false, nil
	}
	if kept, _, err := in.filter(ctx, it); !kept {
		return false, err
	}
	if it.known {
		it.stored, _ = in.ledger.ReadBin(it.key) // a damaged copy is replaced
	}
	if !in.sanitize(it) {
		return false, nil
	}
	in.note(it).Digest = it.digest
	in.placeNew(it, in.dropBadDates(it.Entry))
	return true, nil
}
