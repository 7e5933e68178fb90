package spider

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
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

// A source's status can usefully show so many problems, and name so many entries that are left out.
const (
	maxProblems = 10
	maxLeftOut  = 5
)

// updateState records what the batch says of its source.
func (in *ingest) updateState(b *batch.Batch) {
	s := &in.state
	s.Stored = slices.ContainsFunc(slices.Collect(maps.Values(in.ledger.Posts)), func(r *ledger.Record) bool { return r.Status.IsStored() })
	s.Held = in.leftOut()
	in.ledger.Members = in.reading.members
	// An empty feed under another name, or after a lapse, may be a parked domain's. Its first posts will tell.
	switch parked := in.kind.LooseIDs && len(b.Entries) == 0 && s.Stored && (in.hasLapsed() || !changeOfIdentity(s.Feed, clean.Feed(b.Feed)).isNone()); {
	case in.reading.pushed:
	case parked && !in.reading.vouched:
		s.Contact, in.parked = in.reading.last.Contact, true
		s.Validators, s.WaitUntil = state.Validators{}, in.reading.contact.WaitUntil
	case describes(b.Feed) && !parked:
		in.describe(b.Feed)
	}
	problems := slices.Concat(in.problems, b.Problems, keepsNothing(in.source.Filters, b, s.Stored))
	if b.Partial {
		for _, message := range s.Problems {
			problems = append(problems, s.Coded(message))
		}
	} else {
		s.Dated = in.medianDate(b)
		if in.reading.full || !in.kind.Mirrored {
			in.markRead()
		}
	}
	in.noteProblems(problems)
	if !in.recheck.IsZero() && in.recheck.Before(s.FullFetchBy) {
		s.FullFetchBy = in.recheck
	}
}

// markRead records that the source has been read in full, under today's settings.
func (in *ingest) markRead() {
	s := &in.state
	s.Settings = in.reading.settings
	// A busy feed is read in full all the time, and must still come round to its configured address.
	if in.reading.weekly || in.reading.force || s.Location == "" {
		s.FullFetchBy = in.now.Add(fullFetchEvery)
	}
}

// leftOut names the first few of the listed entries that an option keeps off the planet.
func (in *ingest) leftOut() (held []state.Held) {
	keys := in.ledger.Keys((*ledger.Record).IsLeftOut)
	slices.SortFunc(keys, func(a, b atomstore.EntryKey) int {
		first, second := in.ledger.Posts[a], in.ledger.Posts[b]
		return cmp.Or(first.Position-second.Position, strings.Compare(first.ID, second.ID))
	})
	for _, key := range keys[:min(len(keys), maxLeftOut)] {
		r := in.ledger.Posts[key]
		in.state.Say(r.Reason)
		held = append(held, r.Describe())
	}
	return held
}

// medianDate returns a time that has surely passed, by the dates of a feed's posts.
func (in *ingest) medianDate(b *batch.Batch) time.Time {
	var dates []time.Time
	for _, e := range b.Entries {
		if date := dateOf(e); in.kind.Posts && !date.IsZero() && !date.After(in.now) {
			dates = append(dates, seconds(date))
		}
	}
	if slices.SortFunc(dates, time.Time.Compare); len(dates) == 0 {
		return time.Time{}
	}
	return dates[(len(dates)-1)/2]
}

// noteProblems records what the last reading could not use.
func (in *ingest) noteProblems(errs []error) {
	var problems []problem.Problem
	for _, err := range errs {
		problems = append(problems, problem.Of(err))
	}
	slices.SortStableFunc(problems, problem.Compare)
	problems = slices.CompactFunc(problems, func(a, b problem.Problem) bool { return problem.Compare(a, b) == 0 })
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], problem.New("and_more", "and %d more", more))
	}
	in.state.Problems = nil
	for _, p := range problems {
		in.state.Problems = append(in.state.Problems, in.state.Say(in.reading.storable(p)))
	}
}

// storable returns a problem on one line, and without the source's secrets.
func (r *Reading) storable(p problem.Problem) problem.Problem {
	return p.Map(func(text string) string { return clean.Line(r.mask.text(text)) })
}

func describes(f atomstore.Feed) bool { return f.Title.HTML != "" || len(f.Links) > 0 }

// describe records what the source says of itself.
func (in *ingest) describe(f atomstore.Feed) {
	s := &in.state
	was := state.Identity{Title: sanitize.Text(s.Feed.Title.HTML), Link: s.Feed.Link(), Until: in.now}
	s.Feed = detach(clean.Feed(f))
	title, link := sanitize.Text(s.Feed.Title.HTML), s.Feed.Link()
	differs := func(id *state.Identity) bool {
		return !strings.EqualFold(id.Title, title) && address.Canonical(id.Link) != address.Canonical(link)
	}
	switch {
	case in.reading.vouched, s.Was != nil && !differs(s.Was):
		s.Was = nil
	case was.Title != "" && was.Link != "" && title != "" && link != "" && differs(&was):
		s.Was = &was
	}
}

// detach returns a copy of f whose strings are its own. A parser's are parts of the whole
// document, which they would keep in memory for the rest of the run.
func detach(f atomstore.Feed) (copied atomstore.Feed) {
	if data, err := json.Marshal(f); err != nil || json.Unmarshal(data, &copied) != nil {
		return f
	}
	return copied
}
