package lives

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// miss records a miss once, with what happened to the blog around the times when the post was listed.
// A hold has no post.
func (p *planet) miss(m *member, kind Kind, post *post, details ...string) {
	if post != nil && slices.ContainsFunc(p.report.Misses, func(miss Miss) bool { return miss.post == post && miss.Kind == kind }) {
		return
	}
	now := int(p.month.Load())
	first, last, story := now, now, []event(nil)
	if post != nil {
		story = slices.Clone(post.history)
		var form *entry
		for month := range now + 1 {
			f := m.months[month].feed
			if f == nil {
				continue
			}
			var next *entry
			if i := slices.IndexFunc(f.entries, func(e *entry) bool { return e.post == post }); i >= 0 {
				next, first, last = f.entries[i], min(first, month), month
			}
			switch next {
			case form:
			case nil:
				story = append(story, event{p.run(month), "no longer listed"})
			default:
				story = append(story, event{p.run(month), "listed: " + next.String()})
			}
			form = next
		}
	}
	story = append(slices.DeleteFunc(slices.Clone(m.history), func(e event) bool {
		// What lost a post may have come long after it, and a takeover begins with a long lapse.
		return e.at.Before(p.run(first-18)) || kind != Lost && e.at.After(p.run(last+1))
	}), story...)
	slices.SortStableFunc(story, func(a, b event) int { return a.at.Compare(b.at) })

	var text strings.Builder
	fmt.Fprintf(&text, "%s: blog %d, %s; %s\n", strings.ToUpper(string(kind)), m.number, m.genre, m.months[first].style)
	for _, e := range story {
		if !e.at.After(p.now()) {
			fmt.Fprintf(&text, "  %s %s\n", e.at.Format(time.DateOnly), e.what)
		}
	}
	for _, line := range details {
		fmt.Fprintf(&text, "  %s %s\n", p.now().Format(time.DateOnly), line)
	}
	p.report.Misses = append(p.report.Misses, Miss{kind, text.String(), post})
}

// describeLoss names the entries that may have taken a post's place.
func (m *member) describeLoss(lost *post, all []*storedEntry) (details []string) {
	for _, s := range all {
		if !slices.ContainsFunc(lost.listed, func(e *entry) bool {
			return s.ID == e.id || s.ID == e.link || s.Place.Truncate(time.Second).Equal(e.date)
		}) {
			continue
		}
		details = append(details, "with its id or place, "+s.String())
		for post, c := range m.claims {
			if post.name == s.post() {
				details = append(details, "which was listed as: "+c.last.String())
			}
		}
	}
	if details == nil {
		return []string{"no stored entry has its id or place"}
	}
	return details[:min(len(details), 4)]
}

// describeNamesakes names the last few of the blog's other posts that have had the same id, link or title.
func (m *member) describeNamesakes(lost *post) (details []string) {
	first := lost.listed[0]
	for _, other := range m.all {
		i := slices.IndexFunc(other.listed, func(e *entry) bool {
			return e.link == first.link || e.id != "" && e.id == first.id || e.title != "" && e.title == first.title
		})
		if i >= 0 && other != lost && m.claims[other] != nil {
			details = append(details, "its id, link or title was also that of "+other.listed[i].String())
		}
	}
	return details[max(len(details)-3, 0):]
}

// describeRivals names the other blogs' posts about the same article.
func (p *planet) describeRivals(m *member, lost *post) (details []string) {
	if !strings.Contains(lost.link, "://") {
		return nil
	}
	for _, other := range p.members {
		for _, rival := range other.all {
			c := other.claims[rival]
			if other == m || c == nil || rival.link != lost.link {
				continue
			}
			line := "another blog has its link: " + c.last.String()
			if c.takenDown {
				line += ", taken down on " + c.takenDownAt.Format(time.DateOnly)
			}
			details = append(details, line)
		}
	}
	return details
}

// describeHold compares a feed with the one before it.
func (m *member) describeHold(f *feed) (details []string) {
	for _, f := range []*feed{m.listed, f} {
		if f != nil && len(f.entries) > 0 {
			details = append(details, fmt.Sprintf("feed %q at %s lists %d, the first: %v", f.title, f.home, len(f.entries), f.entries[0]))
		}
	}
	return details
}
