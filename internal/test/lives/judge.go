package lives

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A claim is what the planet owes to a post that a run has seen.
type claim struct {
	owed     bool // a run saw it, and no filter stood in the way
	waiting  bool // it has been seen only while its feed was held
	binned   bool // a filter has dropped it, since the month binnedAt
	binnedAt int
	released bool // the operator has given it up

	takenDown, erased bool
	takenDownAt       time.Time
	last              *entry // as it was last listed
}

// due reports whether the post must be in the store now.
func (c *claim) due() bool { return c.owed && !c.waiting && !c.binned && !c.released }

// noteReading updates the claims after a month's run.
func (m *member) noteReading(month int) {
	now := m.months[month]
	if now.feed == nil {
		return
	}
	if now.stolen {
		for _, e := range now.feed.entries {
			if e.post.spam {
				m.claims[e.post] = &claim{last: e}
			}
		}
		return
	}
	m.listed = now.feed
	for _, c := range m.claims {
		c.waiting = c.waiting && m.held
		if c.binned && !m.filtered && !m.held {
			c.binned, c.owed = false, c.owed && month-c.binnedAt <= binMonths
		}
	}
	for _, e := range now.feed.entries {
		c := m.claims[e.post]
		if c == nil {
			c = new(claim)
			m.claims[e.post] = c
		}
		c.last = e
		switch dropped := m.filtered && e.post.aside; {
		case dropped && !c.binned:
			c.binned, c.binnedAt = true, month
		case !dropped && !c.owed:
			c.owed, c.waiting = true, m.held
		}
	}
}

// judge compares the store and the site with the truth. The months in which a member is judged
// must not depend on the others, or it could not be replayed alone.
func (p *planet) judge(members ...*member) error {
	lines, err := p.published()
	if err != nil {
		return err
	}
	for _, m := range members {
		stored, err := p.stored(m)
		if err != nil {
			return err
		}
		copies := map[string][]*storedEntry{}
		for _, s := range stored {
			copies[s.post()] = append(copies[s.post()], s)
		}
		posts := slices.SortedFunc(maps.Keys(m.claims), func(a, b *post) int { return strings.Compare(a.name, b.name) })
		// Where entries look alike in a list, the lines go first to those that should have them.
		for _, wanted := range []bool{true, false} {
			for _, post := range posts {
				c := m.claims[post]
				for _, s := range copies[post.name] {
					if line := lineOf(m, s); wanted == (c.due() && !c.takenDown) && lines[line] > 0 {
						lines[line]--
						s.shown = true
					}
				}
			}
		}
		for _, post := range posts {
			p.judgePost(m, post, copies[post.name], stored)
		}
	}
	for line, n := range lines {
		if n > 0 && len(members) == len(p.members) {
			return fmt.Errorf("the archive has a line that no entry file explains: %s", line)
		}
	}
	return nil
}

// judgePost judges a post by its copies among all of its source's entries.
func (p *planet) judgePost(m *member, post *post, copies, all []*storedEntry) {
	c, shown := m.claims[post], 0
	var details []string
	for _, s := range copies {
		details = append(details, s.String())
		if s.shown {
			shown++
		}
	}
	switch {
	case post.spam:
		if shown > 0 {
			p.miss(m, SpamPublished, post, details...)
		}
	case c.takenDown:
		if shown > 0 || c.erased && len(copies) > 0 {
			p.missUnlessBeyondTelling(m, CameBack, post, details)
		}
	case shown > 1:
		p.missUnlessBeyondTelling(m, Doubled, post, details)
	case !c.due() || p.undoing:
	case len(copies) == 0:
		p.miss(m, Lost, post, slices.Concat(m.describeLoss(post, all), m.describeNamesakes(post), p.describeRivals(m, post))...)
	case shown == 0:
		p.miss(m, Lost, post, slices.Concat(details, []string{"it is stored, but not on the site"}, p.describeRivals(m, post))...)
	case isAYearDown(c.last, copies):
		p.miss(m, Misplaced, post, details...)
	}
}

func (p *planet) missUnlessBeyondTelling(m *member, kind Kind, post *post, details []string) {
	if !m.followable(post) {
		kind = BeyondTelling
	}
	p.miss(m, kind, post, details...)
}

// isAYearDown reports whether a post keeps the place of a mistyped year that its feed has corrected.
func isAYearDown(last *entry, copies []*storedEntry) bool {
	longBefore := last.post.written.AddDate(0, -6, 0)
	return !last.stamped && last.date.After(longBefore) && copies[0].Place.Before(longBefore)
}
