package agenda

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// Merge returns the occurrences with each shown once, crediting all the sources that list it.
// One source's occurrences are never merged: a festival may have two of a kind at once.
// The order is kept, and the argument is not modified.
func Merge(all []*Occurrence) []*Occurrence {
	// Only an occurrence whose UID or name another source has too can be a duplicate.
	names := map[string]string{}
	owners := map[string]*catalog.Source{} // nil once there are several
	for _, o := range all {
		name, known := names[o.Name]
		if !known {
			name = strings.Join(words(o.Name), " ")
			names[o.Name] = name
		}
		for _, text := range [...]string{o.UID, name} {
			if owner, seen := owners[text]; !seen {
				owners[text] = o.Item.Source
			} else if owner != nil && owner != o.Item.Source {
				owners[text] = nil
			}
		}
	}

	type key struct {
		text, instance string
		start          int64
	}
	merged := make([]*Occurrence, 0, len(all))
	seen := map[key][]int{}
	for _, o := range all {
		var keys []key
		if owners[o.UID] == nil {
			keys = append(keys, key{text: o.UID, instance: o.Instance}, key{text: o.UID, start: o.Start.Unix()})
		}
		if name := names[o.Name]; name != "" && owners[name] == nil {
			keys = append(keys, key{text: name, start: o.Start.Unix()})
		}
		at := -1
		for _, k := range keys {
			candidates := seen[k][:min(len(seen[k]), maxCandidates)]
			if i := slices.IndexFunc(candidates, func(i int) bool { return same(merged[i], o, names) }); i >= 0 && at < 0 {
				at = candidates[i]
			}
		}
		if at < 0 {
			at, merged = len(merged), append(merged, o)
		} else {
			merged[at] = combine(merged[at], o)
		}
		for _, k := range keys {
			seen[k] = append(seen[k], at)
		}
	}
	// A copy that has been rescheduled may have taken the place of one that has not.
	slices.SortStableFunc(merged, func(a, b *Occurrence) int { return a.Start.Compare(b.Start) })
	return merged
}

// maxCandidates bounds the work for sources that list very many events of one name at one time.
const maxCandidates = 32

func same(a, b *Occurrence, names map[string]string) bool {
	if a.Item.Source == b.Item.Source || slices.Contains(a.Also, b.Item.Source) {
		return false
	}
	name, start := names[a.Name] == names[b.Name], a.Start.Equal(b.Start) && a.AllDay == b.AllDay
	if a.UID == b.UID && isGlobal(a.UID) {
		return start || name && a.Instance == b.Instance
	}
	return name && start && mayBeOnePlace(a.Location, b.Location)
}

// isGlobal reports whether a UID can be taken to be unique beyond its calendar, as "1" cannot.
func isGlobal(uid string) bool { return len(uid) >= 8 || strings.Contains(uid, "@") }

// mayBeOnePlace tells the "Monthly meeting" of one town from that of the next.
func mayBeOnePlace(a, b string) bool {
	const enough = 3 // "Town Hall" and "High Street" are everywhere
	first, second := words(a[:min(len(a), maxPlace)]), words(b[:min(len(b), maxPlace)])
	if len(first) > len(second) {
		first, second = second, first
	}
	shared := 0
	for _, word := range first {
		if slices.Contains(second, word) {
			shared++
		}
	}
	return shared >= min(len(first), enough)
}

// maxPlace is how many bytes of a location are compared.
const maxPlace = 200

func words(text string) []string {
	return strings.FieldsFunc(catalog.Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
}

// combine returns the better of two copies, crediting the sources of both: the one from the
// event's own site, which nobody else can move or call off, or else the later version.
func combine(a, b *Occurrence) *Occurrence {
	differ := !a.Start.Equal(b.Start) || !a.End.Equal(b.End) || a.Cancelled != b.Cancelled
	nearA, nearB := a.Item.Nearness(), b.Item.Nearness()
	swap, settled := nearB > nearA, nearA != nearB && max(nearA, nearB) >= catalog.OwnSite
	if !settled && a.UID == b.UID && differ && !a.Entry.Updated.Equal(b.Entry.Updated) {
		swap = b.Entry.Updated.After(a.Entry.Updated)
	}
	if swap {
		a, b = b, a
	}
	best := *a
	if b.first().knownBefore(a.first()) {
		best.elder = b.first()
	}
	best.Also = slices.Concat(a.Also, b.Sources())
	// Missing a cancellation sends people to a locked door.
	best.Cancelled = a.Cancelled || !settled && b.Cancelled && a.Start.Equal(b.Start)
	if best.Location == "" {
		best.Location = b.Location
	}
	if best.Link == "" {
		best.Link = b.Link
	}
	if best.Content.HTML == "" {
		best.Content = b.Content
	}
	return &best
}
