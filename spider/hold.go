package spider

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// sampleTitles of a held feed are shown to the operator.
const sampleTitles = 3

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

// dueApproval returns the start of the hold that the operator has newly vouched for, if there is one.
func (in *ingest) dueApproval() (since time.Time, due bool) {
	if suspect := in.state.Suspect; suspect != nil {
		return suspect.Since, in.isApproved(suspect.Since)
	}
	return in.state.LeftHeld, !in.state.LeftHeld.IsZero() && in.source.Approved.Equal(in.state.LeftHeld)
}

// approve lets in what has been held since a time on the operator's word, whatever the feed does by now.
func (in *ingest) approve(since time.Time) error {
	if err := in.ledger.RecoverBin(in.now); err != nil { // there is no second approval
		return err
	}
	in.ledger.Align(in.sortedRows())
	in.noteApproval()
	in.state.LeftHeld = time.Time{}
	in.state.Settings = "" // its validators are those of a document that has not been taken
	return in.release(since, func(*atomstore.Entry) bool { return true })
}

// endQuarantine is for a feed that has shown that it is the same blog. What was held stays so,
// unless the blog lists some of it, and so owns what came under the name that it has now.
func (in *ingest) endQuarantine(b *batch.Batch, items []*item) error {
	suspect := in.state.Suspect
	if suspect == nil {
		return nil
	}
	in.state.Suspect, in.state.LeftHeld = nil, suspect.Since
	if slices.ContainsFunc(items, func(it *item) bool { return it.known && in.ledger.Posts[it.key].Status == ledger.Held }) {
		name := clean.Feed(b.Feed)
		return in.release(suspect.Since, func(e *atomstore.Entry) bool { return changeOfIdentity(e.Source.Feed, name).isNone() })
	}
	return nil
}

// release publishes the chosen among the posts that have been held since a time, as those of a new feed.
func (in *ingest) release(since time.Time, chosen func(*atomstore.Entry) bool) error {
	var released []*item
	for _, key := range in.ledger.Keys(func(r *ledger.Record) bool { return r.IsHeldSince(since) }) {
		e, err := in.ledger.ReadBin(key)
		if err != nil { // it is fetched again if it is still listed
			in.report.news(in.state.Shown(in.source.Address), err.Error())
			continue
		}
		if !chosen(e) {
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
	switch r, suspect := in.ledger.Posts[it.key], in.state.Suspect; {
	case !it.known:
	case isFinal(r) && in.refuses(it): // under a new key it would return
		return false, nil
	case !in.cameWhileHeld(r):
		if it.intact {
			return false, nil
		}
		in.giveKey(it, false)
	case r.Digest == it.digest && r.Bin != nil && suspect != nil && !r.Bin.Since.Before(suspect.Since):
		return false, nil // it is held already
	}
	if in.refuses(it) {
		in.note(it)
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
	in.keepReplaced(it)
	in.placeNew(it, in.dropBadDates(it.Entry))
	return true, nil
}
