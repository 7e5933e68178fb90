package site

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// The status page looks for held-back posts among a source's newest few, which are those that an
// author will ask about, and names at most maxHeld.
const (
	heldAmong = 20
	maxHeld   = 5
)

// partial is the state of a source that answers, but of which a part could not be used.
const partial = "partial"

// The states, the most urgent first. In a troubled one, posts may be missing from the planet.
var (
	troubledStates = []string{"suspect", "failing", "gone", partial}
	states         = slices.Concat(troubledStates, []string{"moved", "new", "inactive", "retired", "ok"})
)

func isTrouble(state string) bool { return slices.Contains(troubledStates, state) }

func byUrgency(a, b string) int { return slices.Index(states, a) - slices.Index(states, b) }

func stateOf(source *catalog.Source) string {
	if source.Health == state.OK && len(source.State.Problems) > 0 {
		return partial
	}
	return string(source.Health)
}

// addStatus adds the page on which authors see how their feed is doing. It leaves out the time of
// the last fetch, which would change it on every run.
func (s *Site) addStatus() {
	statuses := make([]view.Status, len(s.sources))
	var sum digest.Sum
	for i, source := range s.sources {
		st := s.trouble(source)
		st.Entries, st.Held = len(source.Items), s.held(source)
		if !source.LastPost.IsZero() {
			st.LastPost = source.LastPost.In(s.options.Zone)
		}
		statuses[i], sum = st, sum.Add(uint64(s.fullDigest(source))).Add(uint64(statusDigest(&st)))
	}
	s.addPage("status.html", "status.html", "status", sum, func(r *rendering, p *view.Page) {
		for i, st := range statuses {
			p.Statuses = append(p.Statuses, *r.status(s.sources[i], st))
		}
		p.Health = summarize(p.Statuses)
	})
}

// trouble returns what is wrong with a source, in English.
func (s *Site) trouble(source *catalog.Source) view.Status {
	st := view.Status{Address: shortAddress(source), Message: publicMessage(source.Message, source)}
	if since := source.State.FailingSince; !since.IsZero() {
		st.FailingSince = since.In(s.options.Zone)
	}
	return st
}

func statusDigest(st *view.Status) digest.Sum {
	sum := digest.Sum(st.Entries).Text(st.Address, st.Message).Add(uint64(st.FailingSince.Unix())).Add(uint64(st.LastPost.UnixMicro()))
	for _, h := range st.Held {
		sum = sum.Text(h.Headline, h.Link, h.Reason)
	}
	return sum
}

// status completes a source's status for a page, in the page's language.
func (r *rendering) status(source *catalog.Source, st view.Status) *view.Status {
	st.Source, st.Message = r.fullSource(source), r.theme.Reason(st.Message)
	st.Held = slices.Clone(st.Held)
	for i := range st.Held {
		st.Held[i].Reason = r.theme.Reason(st.Held[i].Reason)
	}
	return &st
}

// shortAddress tells a source from the others on its host. Where the address is not for the
// public, the end of the source's key does that.
func shortAddress(source *catalog.Source) string {
	if feeds.Address(source) != "" {
		return strings.TrimPrefix(strings.TrimPrefix(source.CurrentAddress(), "https://"), "http://")
	}
	return strings.TrimSpace(address.Site(source.CurrentAddress()) + " (" + string(source.Key[len(source.Key)-6:]) + ")")
}

func summarize(statuses []view.Status) *view.Health {
	h, counts := &view.Health{}, map[string]int{}
	for _, st := range statuses {
		counts[st.Source.State]++
		if isTrouble(st.Source.State) {
			h.Problems = append(h.Problems, st)
		} else {
			h.Others = append(h.Others, st)
		}
	}
	for state, count := range counts {
		h.Totals = append(h.Totals, view.Total{State: state, Count: count})
	}
	slices.SortFunc(h.Totals, func(a, b view.Total) int {
		return cmp.Or(byUrgency(a.State, b.State), strings.Compare(a.State, b.State))
	})
	slices.SortStableFunc(h.Problems, func(a, b view.Status) int { return byUrgency(a.Source.State, b.Source.State) })
	return h
}

// held lists posts that are not in the river. Hidden ones are not named, here or anywhere.
func (s *Site) held(source *catalog.Source) []view.Held {
	var held []view.Held
	for _, h := range source.State.Held {
		if !s.catalog.Hides(h.ID, h.Link) {
			link := source.WithoutKey(h.Link)
			held = append(held, view.Held{Headline: cmp.Or(source.WithoutKey(h.Title), link), Link: link, Reason: publicMessage(h.Reason, source)})
		}
	}
	inRiver, limit := 0, source.ItemsPerFeed
	for i := range source.Items[:min(len(source.Items), limit+heldAmong)] {
		it, reason := &source.Items[i], ""
		switch {
		case it.Hidden:
		case it.Original != nil:
			reason = "a duplicate of the post from " + it.Original.Source.Name
		case it.Marks.Has(atomstore.Backlog):
			reason = "part of a new feed's backlog, so only in the archives"
		case it.Marks.Has(atomstore.CalendarOnly):
		case limit > 0 && inRiver == limit:
			reason = "past this source's share of the front page (items_per_feed), so only in the archives"
		default:
			inRiver++
		}
		if reason != "" {
			held = append(held, view.Held{Headline: cmp.Or(it.Headline(), it.PublicLink()), Link: it.PublicLink(), Reason: reason})
		}
	}
	return held[:min(len(held), maxHeld)]
}
