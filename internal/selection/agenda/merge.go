package agenda

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// A Proof says why two sources' occurrences are one.
type Proof string

// The proofs.
const (
	SameUID   Proof = "the same UID"
	SameLink  Proof = "the same link and start"
	SameVenue Proof = "the same title, start and venue"
)

// Merge returns the occurrences with each shown once, crediting all the sources that list it.
// It joins two only on proof: a duplicate is a blemish, but a wrong merge sends people to the wrong
// door. One source's occurrences are never merged, since a festival may have two of a kind at once.
// The order is kept, and the argument is not modified.
func Merge(all []*Occurrence) []*Occurrence {
	m := newMerger(all)
	merged := make([]*Occurrence, 0, len(all))
	for _, g := range m.group(all) {
		if len(g.copies) > 1 {
			merged = append(merged, combine(g.copies, g.proof))
		} else if !m.outdated(g.copies[0]) {
			merged = append(merged, g.copies[0])
		}
	}
	m.keepIdentitiesApart(merged)
	// A copy that has been rescheduled may have taken the place of one that has not.
	slices.SortStableFunc(merged, func(a, b *Occurrence) int { return a.Start.Compare(b.Start) })
	return merged
}

// A merger holds what is worked out once for all the occurrences that share a text.
type merger struct {
	titles, links map[string]string // each in a form for comparing
	venues        map[string]*venue
	// owners has the source of each UID, title and link, or nil once there are several.
	owners map[string]*catalog.Source
	// general marks the links that lead to more than one event.
	general map[string]bool
	// latest has an occurrence of the best copy of each recurring series.
	latest map[string]*Occurrence
	// rivals are the occurrences with one title and start.
	rivals map[key][]*Occurrence
}

type key struct {
	text, instance string
	start          int64
}

// maxCandidates bounds the work for sources that list very many events of one name at one time.
const maxCandidates = 32

func newMerger(all []*Occurrence) *merger {
	m := &merger{
		titles: map[string]string{}, links: map[string]string{}, venues: map[string]*venue{}, owners: map[string]*catalog.Source{},
		general: map[string]bool{}, latest: map[string]*Occurrence{}, rivals: map[key][]*Occurrence{},
	}
	type use struct {
		link   string
		source *catalog.Source
	}
	titleAt := map[use]string{}
	for _, o := range all {
		title := memoized(m.titles, o.Name, func(name string) string { return strings.Join(words(name), " ") })
		link, source := memoized(m.links, o.Link, address.Canonical), o.Item.Source
		for _, text := range [...]string{o.UID, title, link} {
			if owner, seen := m.owners[text]; !seen {
				m.owners[text] = source
			} else if owner != nil && owner != source {
				m.owners[text] = nil
			}
		}
		if first, seen := titleAt[use{link, source}]; !seen {
			titleAt[use{link, source}] = title
		} else if first != title {
			m.general[link] = true
		}
	}
	for _, o := range all {
		if title := m.titles[o.Name]; m.owners[title] == nil {
			if k := (key{text: title, start: o.Start.Unix()}); len(m.rivals[k]) < maxCandidates {
				m.rivals[k] = append(m.rivals[k], o)
			}
		}
		if m.owners[o.UID] == nil && len(o.Entry.Event.Rules) > 0 && (m.latest[o.UID] == nil || supersedes(o, m.latest[o.UID])) {
			m.latest[o.UID] = o
		}
	}
	return m
}

func memoized[T any](memo map[string]T, text string, convert func(string) T) T {
	v, ok := memo[text]
	if !ok {
		v = convert(text)
		memo[text] = v
	}
	return v
}

// A group is the copies of one occurrence.
type group struct {
	copies []*Occurrence
	proof  Proof // that of the last to join
}

func (m *merger) group(all []*Occurrence) []group {
	groups := make([]group, 0, len(all))
	seen := map[key][]int{}
	for i, o := range all {
		keys, at := m.keys(o), -1
		for _, k := range keys {
			for _, candidate := range seen[k] {
				if g := &groups[candidate]; at < 0 {
					if proof := m.belongs(o, g.copies); proof != "" {
						at, g.copies, g.proof = candidate, append(g.copies, o), proof
					}
				}
			}
		}
		if at < 0 {
			at, groups = len(groups), append(groups, group{copies: all[i : i+1 : i+1]})
		}
		for _, k := range keys {
			if len(seen[k]) < maxCandidates && !slices.Contains(seen[k], at) {
				seen[k] = append(seen[k], at)
			}
		}
	}
	return groups
}

// keys returns what an occurrence may have in common with another source's, the surest first.
func (m *merger) keys(o *Occurrence) (keys []key) {
	if m.owners[o.UID] == nil {
		keys = append(keys, key{text: o.UID, instance: o.Instance}, key{text: o.UID, start: o.Start.Unix()})
	}
	for _, text := range [...]string{m.links[o.Link], m.titles[o.Name]} {
		if text != "" && m.owners[text] == nil {
			keys = append(keys, key{text: text, start: o.Start.Unix()})
		}
	}
	return keys
}

// belongs returns the proof that an occurrence is one more of some copies, or "".
func (m *merger) belongs(o *Occurrence, copies []*Occurrence) (proof Proof) {
	elsewhere := false
	for _, other := range copies {
		if other.Item.Source == o.Item.Source {
			return ""
		}
		places := m.compare(o, other)
		elsewhere = elsewhere || places == otherVenue
		if found := m.prove(o, other, places); proof == "" || found == SameUID {
			proof = found
		}
	}
	if elsewhere && proof != SameUID {
		return ""
	}
	return proof
}

func (m *merger) compare(a, b *Occurrence) likeness {
	return memoized(m.venues, a.Location, parseVenue).compare(memoized(m.venues, b.Location, parseVenue))
}

func (m *merger) prove(a, b *Occurrence, places likeness) Proof {
	start, title := a.Start.Equal(b.Start) && a.AllDay == b.AllDay, m.titles[a.Name]
	switch {
	case a.UID == b.UID && m.trustsUID(a, b, start, places):
		return SameUID
	case !start:
	case m.links[a.Link] == m.links[b.Link] && m.hasOwnLink(a) && m.hasOwnLink(b):
		return SameLink
	case title != "" && title == m.titles[b.Name] && places == sameVenue && !m.ambiguous(a) && !m.ambiguous(b):
		return SameVenue
	}
	return ""
}

// madeUID matches the ids that spider makes of a title and a start, which prove no more than those do.
var madeUID = regexp.MustCompile(`^event-(?:[0-9a-f]{24}(?:-\d+)?|\d{8}T\d{6}-[0-9a-f]{16})$`)

func isUnique(uid string) bool { return isGlobal(uid) && !madeUID.MatchString(uid) }

// trustsUID reports whether a shared UID is more than chance. Some sites make theirs of a counter
// or of the date, so it takes a later version to explain a different event under it.
func (m *merger) trustsUID(a, b *Occurrence, start bool, places likeness) bool {
	if !isUnique(a.UID) || !start && a.Instance != b.Instance {
		return false
	}
	related, renumbered, edited := m.relatedTitles(a, b), a.Version.Sequence != b.Version.Sequence, a.Version.Edited || b.Version.Edited
	if places == otherVenue {
		return related && (renumbered || edited || strings.Contains(a.UID, "@")) || start && renumbered
	}
	// Either of two unrelated events may have had a typo mended.
	return start || related || renumbered || edited && places == sameVenue
}

// relatedTitles reports whether one title has all the words of the other.
func (m *merger) relatedTitles(a, b *Occurrence) bool {
	short, long := m.titles[a.Name], m.titles[b.Name]
	if len(short) > len(long) {
		short, long = long, short
	}
	return strings.Contains(" "+long+" ", " "+short+" ")
}

// hasOwnLink reports whether an occurrence links to a page about itself, not its group's site or list.
func (m *merger) hasOwnLink(o *Occurrence) bool {
	link, s := m.links[o.Link], o.Item.Source
	return link != "" && !m.general[link] && !isFrontPage(o.Link) && link != address.Canonical(s.Link) && link != address.Canonical(s.Address)
}

// ambiguous reports whether a location fits two that differ, as "The Red Lion" does those of two towns.
func (m *merger) ambiguous(o *Occurrence) bool {
	var first *Occurrence
	for _, other := range m.rivals[key{text: m.titles[o.Name], start: o.Start.Unix()}] {
		switch {
		case other.Location == o.Location || m.compare(o, other) != sameVenue:
		case first == nil:
			first = other
		case m.compare(first, other) == otherVenue:
			return true
		}
	}
	return false
}

// outdated reports whether an occurrence is only in an old copy of its series.
func (m *merger) outdated(o *Occurrence) bool {
	latest := m.latest[o.UID]
	return latest != nil && isUnique(o.UID) && supersedes(latest, o) && m.relatedTitles(latest, o) && m.compare(latest, o) != otherVenue
}

// keepIdentitiesApart lets the eldest of different occurrences with one identity keep it.
func (m *merger) keepIdentitiesApart(merged []*Occurrence) {
	holders := map[string]int{}
	for i, o := range merged {
		if m.owners[o.first().UID] != nil {
			continue
		}
		identity := o.Identity()
		holder, taken := holders[identity]
		if !taken || o.first().knownBefore(merged[holder].first()) {
			holders[identity], i = i, holder
		}
		if taken {
			younger := *merged[i]
			younger.namesake, merged[i] = true, &younger
		}
	}
}
