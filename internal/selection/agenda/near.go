package agenda

import (
	"slices"
	"strings"
	"time"
)

// maxLead is how long before a show its doors may open.
const maxLead = time.Hour

// joinByDay joins the copies that have one title and place, where one gives the doors' hour and the other
// the show's, or one gives only the day. If a source has that title twice on the day, they may be sessions.
func (m *merger) joinByDay() {
	type key struct {
		year, day int
		title     string
	}
	on, names := map[key][]candidate{}, map[string]string{}
	var keys []key
	for i := range m.copies {
		o := &m.copies[i]
		k := key{o.Start.Year(), o.Start.YearDay(), memoized(names, o.Name, func(string) string { return strings.Join(o.listing.title, " ") })}
		if on[k] = append(on[k], candidate{o, o.listing, o.Start, false}); len(on[k]) == 2 {
			keys = append(keys, k)
		}
	}
	for _, k := range keys {
		if list := on[k]; len(list) <= maxCandidates {
			m.pair(list, m.nearTies(list))
		}
	}
}

func (m *merger) nearTies(list []candidate) (ties []tie) {
	for i, a := range list {
		for k, b := range list[:i] {
			if a.Item.Source == b.Item.Source {
				return nil
			}
			if startTogether(a.Occurrence, b.Occurrence) || !near(a.Occurrence, b.Occurrence) || a.disputed() || b.disputed() {
				continue
			}
			if v := m.judged(b, a); v.score >= enough && v.places == samePlace && compareLinks(a.as, b.as) != twoPages {
				v.proof = SameDay
				ties = append(ties, tie{[2]int{k, i}, v})
			}
		}
	}
	return ties
}

// disputed reports whether a member has fellows with another start, of which the earlier may be stale.
func (o *member) disputed() bool {
	return slices.ContainsFunc(o.fellows(), func(other *member) bool { return !startTogether(o.Occurrence, other.Occurrence) })
}

func startTogether(a, b *Occurrence) bool { return a.Start.Equal(b.Start) && a.AllDay == b.AllDay }

// near reports whether two occurrences can be one by their times: the later starts while the earlier is
// under way, and soon after it unless that is one whole day.
func near(a, b *Occurrence) bool {
	if b.Start.Before(a.Start) || b.Start.Equal(a.Start) && b.AllDay {
		a, b = b, a
	}
	if a.AllDay && !b.AllDay {
		return b.Start.Before(a.End) && !a.End.After(Day(a.Start, 1))
	}
	return startTogether(a, b) || a.AllDay == b.AllDay && b.Start.Before(a.End) && b.Start.Sub(a.Start) <= maxLead
}

// byHour is positive if, of two copies that are near, a has the safer start: an hour, and one at which nobody is late.
func byHour(a, b *Occurrence) int {
	switch {
	case a.AllDay == b.AllDay:
		return b.Start.Compare(a.Start)
	case b.AllDay:
		return 1
	}
	return -1
}
