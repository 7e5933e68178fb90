package agenda

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// A uidIndex knows the UIDs that several sources have.
type uidIndex struct {
	// owners has the source of each UID, or nil if there are several.
	owners map[string]*catalog.Source
	// latest has an occurrence of the best copy of each recurring series.
	latest map[string]*member
}

// joinByUID joins the occurrences with one UID that start together or have the same place in their series.
func (m *merger) joinByUID() uidIndex {
	u := uidIndex{map[string]*catalog.Source{}, map[string]*member{}}
	for _, o := range m.copies {
		if owner, seen := u.owners[o.UID]; !seen {
			u.owners[o.UID] = o.Item.Source
		} else if owner != o.Item.Source {
			u.owners[o.UID] = nil
		}
	}
	type key struct {
		uid, instance string
		start         int64
	}
	seen := map[key][]*member{}
	for i := range m.copies {
		o := &m.copies[i]
		if u.owners[o.UID] != nil || !isUnique(o.UID) {
			continue
		}
		if latest := u.latest[o.UID]; len(o.Entry.Event.Rules) > 0 && (latest == nil || supersedes(o.Occurrence, latest.Occurrence)) {
			u.latest[o.UID] = o
		}
		for _, k := range [...]key{{uid: o.UID, instance: o.Instance}, {uid: o.UID, start: o.Start.Unix()}} {
			for _, other := range seen[k] {
				if o.group == nil && trustsUID(other, o) {
					join(other, o, SameUID, func(_, _ *member) bool { return false })
				}
			}
			if len(seen[k]) < maxCandidates {
				seen[k] = append(seen[k], o)
			}
		}
	}
	return u
}

// madeUID matches the ids that spider makes of a title and a start, which prove no more than those do.
var madeUID = regexp.MustCompile(`^event-(?:[0-9a-f]{24}(?:-\d+)?|\d{8}T\d{6}-[0-9a-f]{16})$`)

func isUnique(uid string) bool { return isGlobal(uid) && !madeUID.MatchString(uid) }

// trustsUID reports whether a shared UID is more than chance. Some sites make theirs of a counter
// or of the date, so it takes a later version to explain a different event under it.
func trustsUID(a, b *member) bool {
	start, places := startTogether(a.Occurrence, b.Occurrence), comparePlaces(a.listing, b.listing).bearing
	if !start && a.Instance != b.Instance {
		return false
	}
	related, renumbered, edited := relatedTitles(a, b), a.Version.Sequence != b.Version.Sequence, a.Version.Edited || b.Version.Edited
	if places <= unlike {
		return related && (renumbered || edited || strings.Contains(a.UID, "@")) || start && renumbered
	}
	// Either of two unrelated events may have had a typo mended.
	return start || related || renumbered || edited && places == samePlace
}

// relatedTitles reports whether one title has all the words of the other.
func relatedTitles(a, b *member) bool {
	x, y := a.listing.title, b.listing.title
	return (len(x) == 0) == (len(y) == 0) && (!slices.Contains(found(x, y), false) || !slices.Contains(found(y, x), false))
}

// outdated reports whether an occurrence is only in an old copy of its series.
func (u uidIndex) outdated(o *member) bool {
	latest := u.latest[o.UID]
	return latest != nil && supersedes(latest.Occurrence, o.Occurrence) && relatedTitles(latest, o) && comparePlaces(latest.listing, o.listing).bearing > unlike
}

// keepIdentitiesApart lets the eldest of different occurrences with one identity keep it.
func (u uidIndex) keepIdentitiesApart(merged []*Occurrence) {
	holders := map[string]int{}
	for i, o := range merged {
		if u.owners[o.first().UID] != nil {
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
