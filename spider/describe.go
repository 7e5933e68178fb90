package spider

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// maxProblems is as many lines as a source's status can usefully show.
const maxProblems = 10

// updateState records what the batch says of its source.
func (in *ingest) updateState(b *batch.Batch) {
	s := &in.state
	s.Stored = len(in.stored)+in.report.Added > in.report.Deleted
	in.ledger.Members = in.reading.members
	// An empty feed under another name may be a parked domain's. Its first posts will tell.
	switch parked := in.kind.LooseIDs && len(b.Entries) == 0 && s.Stored && changeOfIdentity(s.Feed, clean.Feed(b.Feed)) != ""; {
	case in.reading.pushed:
	case parked && !in.reading.vouched:
		s.Contact = in.reading.last.Contact
		s.Validators, s.WaitUntil = state.Validators{}, in.reading.contact.WaitUntil
	case describes(b.Feed) && !parked:
		in.describe(b.Feed)
	}
	problems := slices.Concat(in.problems, b.Problems, keepsNothing(in.source.Filters, b, s.Stored))
	if b.Partial {
		problems = append(problems, s.Problems...)
	} else {
		if s.Held = in.held; in.kind.Mirrored {
			s.Held = in.allHeld()
		}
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
		s.FullFetchBy = in.clock.now.Add(fullFetchEvery)
	}
}

// allHeld names held-back entries whether or not this batch had them.
func (in *ingest) allHeld() []state.Held {
	var held []state.Held
	for _, listing := range in.listed {
		if listing.Held != nil {
			held = append(held, *listing.Held)
		}
	}
	slices.SortFunc(held, func(a, b state.Held) int { return strings.Compare(a.ID, b.ID) })
	return slices.Clone(held[:min(len(held), maxHeld)])
}

// noteProblems records what the last reading could not use.
func (in *ingest) noteProblems(problems []string) {
	problems = slices.Compact(slices.Sorted(slices.Values(problems)))
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	for i := range problems {
		problems[i] = clean.Line(in.reading.mask.text(problems[i]))
	}
	in.state.Problems = problems
}

func describes(f atomstore.Feed) bool { return f.Title.HTML != "" || len(f.Links) > 0 }

// describe records what the source says of itself.
func (in *ingest) describe(f atomstore.Feed) {
	s := &in.state
	was := state.Identity{Title: sanitize.Text(s.Feed.Title.HTML), Link: s.Feed.Link(), Until: in.clock.now}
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
