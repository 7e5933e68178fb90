// Package reports answers questions about a planet: how its sources are, which posts and events it
// has, and why a post is or is not on it. It fetches nothing.
package reports

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Status is one source's health. Its JSON is promised to scripts.
type Status struct {
	URL          string       `json:"url"`
	Name         string       `json:"name"`
	State        state.Health `json:"state"`
	Message      string       `json:"message"`
	Entries      int          `json:"entries"`
	LastSuccess  *time.Time   `json:"last_success"`
	FailingSince *time.Time   `json:"failing_since"`
	LastPost     *time.Time   `json:"last_post"`
	// DeadLinks are the links of a registry that lead nowhere.
	DeadLinks []string `json:"dead_links,omitempty"`
	// SeemDeleted are the posts on the planet that their author seems to have deleted.
	SeemDeleted []Post `json:"seem_deleted,omitempty"`
	// List is the reading list that names the source, if one does.
	List string `json:"list,omitempty"`
	// Postponed says that it was not asked when it was last due, since its host is in trouble.
	Postponed bool `json:"postponed,omitempty"`
	// Held are the posts that an approval would let in.
	Held []atomstore.EntryKey `json:"-"`
}

// HasProblem reports whether there is anything to say of a source that is still followed.
func (s Status) HasProblem() bool { return s.Message != "" && s.State != state.Retired }

// A Total is how many sources are in one state.
type Total struct {
	State   state.Health
	Sources int
}

var byUrgency = []state.Health{state.Suspected, state.Failing, state.Gone, state.Moved, state.OK, state.New, state.Inactive, state.Retired}

// Urgency is less for a state that needs the operator sooner.
func Urgency(h state.Health) int { return slices.Index(byUrgency, h) }

// Totals counts the sources by state, the most urgent first.
func Totals(statuses []Status) (totals []Total) {
	for _, s := range statuses {
		i := slices.IndexFunc(totals, func(t Total) bool { return t.State == s.State })
		if i < 0 {
			i, totals = len(totals), append(totals, Total{State: s.State})
		}
		totals[i].Sources++
	}
	slices.SortFunc(totals, func(a, b Total) int { return Urgency(a.State) - Urgency(b.State) })
	return totals
}

// Statuses returns every source's health, in the order of the config.
func Statuses(ctx context.Context, p *planet.Planet) ([]Status, error) {
	c, err := p.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	return statusesOf(p, c)
}

func statusesOf(p *planet.Planet, c *catalog.Catalog) ([]Status, error) {
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	known, statuses, feeds := planet.ByAddress(c), []Status{}, map[string]*catalog.Source{}
	for _, source := range sources {
		s := known[source.Address]
		if s == nil { // a run has changed a reading list in between
			continue
		}
		notes := []string{s.Message, deadLinks(s.State.DeadLinks)}
		held, err := HeldPosts(p, s)
		if err != nil {
			return nil, err
		}
		if s.Health == state.Suspected {
			notes = append(notes, s.State.Suspect.Evidence())
		} else if s.State.Suspect == nil && len(held) > 0 {
			notes = append(notes, fmt.Sprintf("%d of its posts came while it was held, and stay unpublished unless you approve it", len(held)))
		}
		if twin := duplicateOf(s, feeds); twin != nil {
			notes = append(notes, "duplicate of "+twin.CurrentAddress())
		} else if twin := sameBlog(c.Sources[:s.Rank], s); twin != nil {
			notes = append(notes, "the same blog as "+twin.CurrentAddress())
		}
		emptied, err := keepsNothing(p, s)
		if err != nil {
			return nil, err
		}
		notes = append(notes, emptied, inNoEdition(c, s), ranDry(c, s, p.Zone()))
		deleted, err := seemDeleted(p, c, s)
		if err != nil {
			return nil, err
		}
		if len(deleted) == 1 {
			notes = append(notes, "its author seems to have deleted a post")
		} else if len(deleted) > 1 {
			notes = append(notes, fmt.Sprintf("its author seems to have deleted %d posts", len(deleted)))
		}
		statuses = append(statuses, Status{
			URL: s.CurrentAddress(), Name: s.Name, State: s.Health,
			Message:      strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; "),
			Entries:      len(s.Items),
			LastPost:     timeOrNil(s.LastPost),
			LastSuccess:  timeOrNil(s.State.LastSuccess),
			FailingSince: timeOrNil(s.State.FailingSince),
			DeadLinks:    s.State.DeadLinks,
			SeemDeleted:  deleted,
			List:         source.List,
			Postponed:    s.State.Postponed != "",
			Held:         held,
		})
	}
	return statuses, nil
}

// HeldPosts returns the posts that an approval would let in: those of a source's hold, or else of the last that has ended.
func HeldPosts(p *planet.Planet, s *catalog.Source) (held []atomstore.EntryKey, _ error) {
	since := s.State.LeftHeld
	if s.State.Suspect != nil {
		since = s.State.Suspect.Since
	} else if since.IsZero() {
		return nil, nil
	}
	l, err := ledger.Open(p.Store, s.Key)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	for key, record := range l.Posts {
		if record.IsHeldSince(since) {
			held = append(held, key)
		}
	}
	slices.Sort(held)
	return held, nil
}

// DeadLinksNamed is how many dead links a status message names.
const DeadLinksNamed = 3

func deadLinks(links []string) string {
	switch {
	case len(links) == 0:
		return ""
	case len(links) > DeadLinksNamed:
		return fmt.Sprintf("dead links: %s and %d more", strings.Join(links[:DeadLinksNamed], " "), len(links)-DeadLinksNamed)
	}
	return "dead links: " + strings.Join(links, " ")
}

func timeOrNil(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	t = t.UTC().Truncate(time.Second)
	return &t
}

// sameBlog is sameFeed in both directions, since a filter or a shorter feed may leave either with fewer posts.
func sameBlog(earlier []*catalog.Source, s *catalog.Source) *catalog.Source {
	for _, other := range earlier {
		if SameFeed([]*catalog.Source{other}, s) != nil || SameFeed([]*catalog.Source{s}, other) != nil {
			return other
		}
	}
	return nil
}

// seemDeleted returns the posts that have left a feed which still lists older ones, and that the
// planet shows because their pages have not been found gone.
func seemDeleted(p *planet.Planet, c *catalog.Catalog, s *catalog.Source) (posts []Post, err error) {
	if s.Retired || s.Folder != "" || !s.State.Kind.Traits().LooseIDs { // the other kinds delete for themselves
		return nil, nil
	}
	l, err := ledger.Open(p.Store, s.Key)
	for i := range s.Items {
		if it, r := &s.Items[i], l.Posts[s.Items[i].Key]; r != nil && r.Probe != nil && !it.Hidden {
			posts = append(posts, namedPost(p, c, it))
		}
	}
	return posts, state.Tolerate(err)
}
