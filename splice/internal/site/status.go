package site

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/problem"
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
	statuses := make([]status, len(s.sources))
	var sum digest.Sum
	for i, source := range s.sources {
		st := s.trouble(source)
		st.Entries, st.held = len(source.Items), s.held(source)
		if !source.LastPost.IsZero() {
			st.LastPost = source.LastPost.In(s.options.Timezone)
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

// A status is a source's, with its messages not yet in any language.
type status struct {
	view.Status
	trouble problem.Problem
	held    []heldPost
}

type heldPost struct {
	headline, link string
	reason         problem.Problem
}

// trouble returns what is wrong with a source.
func (s *Site) trouble(source *catalog.Source) status {
	st := status{Status: view.Status{Address: shortAddress(source)}, trouble: publicProblem(source.Trouble, source)}
	if since := source.State.FailingSince; !since.IsZero() {
		st.FailingSince = since.In(s.options.Timezone)
	}
	return st
}

func statusDigest(st *status) digest.Sum {
	sum := digest.Sum(st.Entries).Text(st.Address, st.trouble.In(codeAndText)).Add(uint64(st.FailingSince.Unix())).Add(uint64(st.LastPost.UnixMicro()))
	for _, h := range st.held {
		sum = sum.Text(h.headline, h.link, h.reason.In(codeAndText))
	}
	return sum
}

func codeAndText(c problem.Clause) string { return c.Code + " " + c.Text }

// status completes a source's status for a page, in the page's language.
func (r *rendering) status(source *catalog.Source, st status) *view.Status {
	st.Source, st.Message = r.fullSource(source), r.theme.Reason(st.trouble)
	for _, h := range st.held {
		st.Held = append(st.Held, view.Held{Headline: h.headline, Link: h.link, Reason: r.theme.Reason(h.reason)})
	}
	return &st.Status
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
func (s *Site) held(source *catalog.Source) []heldPost {
	var held []heldPost
	for _, h := range source.State.Held {
		if !s.catalog.Hides(h.ID, h.Link) {
			link := source.WithoutKey(h.Link)
			held = append(held, heldPost{cmp.Or(source.WithoutKey(h.Title), link), link, publicProblem(source.State.Coded(h.Reason), source)})
		}
	}
	inRiver, limit := 0, source.ItemsPerFeed
	for i := range source.Items[:min(len(source.Items), limit+heldAmong)] {
		it, reason := &source.Items[i], problem.Problem(nil)
		switch {
		case it.Hidden:
		case it.Original != nil:
			reason = problem.New("duplicate", "a duplicate of the post from %s", it.Original.Source.Name)
		case it.Marks.Has(atomstore.Backlog):
			reason = problem.New("backlog", "part of a new feed's backlog, so only in the archives")
		case it.Marks.Has(atomstore.CalendarOnly):
		case limit > 0 && inRiver == limit:
			reason = problem.New("share", "past this source's share of the front page (items_per_feed), so only in the archives")
		default:
			inRiver++
		}
		if reason != nil {
			held = append(held, heldPost{cmp.Or(it.Headline(), it.PublicLink()), it.PublicLink(), reason})
		}
	}
	return held[:min(len(held), maxHeld)]
}
