package ledger

import (
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
)

// A Hiding says which post of a source a line of the hide list meant: the only one that it named
// when a run first saw it. Later the post may have another address or source, and another post that address.
type Hiding struct {
	Line   Mark               `json:"line"`
	Source Mark               `json:"source"`
	Entry  atomstore.EntryKey `json:"entry"`
	Traits match.Traits       `json:"traits"`
	// Unmeant are the other sources that had just such a post then. What was hidden may be an imitation of theirs.
	Unmeant []Mark `json:"unmeant,omitempty"`
}

// NewHiding says that a line means a stored post.
func NewHiding(line string, source atomstore.SourceKey, row *index.Row) Hiding {
	return Hiding{Line: mark(line), Source: mark(string(source)), Entry: row.Key, Traits: row.Traits()}
}

// IsOf reports whether it is about this line.
func (h *Hiding) IsOf(line string) bool { return h.Line == mark(line) }

// Spares reports whether a post is of the same source, and has nothing but its address in common with the one that was meant.
func (h *Hiding) Spares(source atomstore.SourceKey, row *index.Row) bool {
	return row.Key != h.Entry && row.Keys.Link == h.Traits.Link && h.Source == mark(string(source)) && match.AreUnrelated(new(row.Traits()), &h.Traits)
}

// Follows reports whether a post is the one that was meant, stored anew at another domain.
func (h *Hiding) Follows(source atomstore.SourceKey, row *index.Row) bool {
	if row.Keys.Title != h.Traits.Title || !match.HasOnlyMoved(new(row.Traits()), &h.Traits) {
		return false
	}
	of := mark(string(source))
	return of == h.Source || row.Keys.Link != h.Traits.Link && !slices.Contains(h.Unmeant, of)
}

// Exempt notes that a post was there from the start, so that the hiding does not follow into its source.
func (h *Hiding) Exempt(source atomstore.SourceKey, row *index.Row) {
	if of := mark(string(source)); h.Follows(source, row) && of != h.Source {
		h.Unmeant = append(h.Unmeant, of)
	}
}

// Hidings are hidings by the hashes of their posts' titles and links.
type Hidings map[uint64][]*Hiding

// HidingsOf returns the hidings of those lines that are still on the list.
func (p *Planet) HidingsOf(lines []string) Hidings {
	listed := map[Mark]bool{}
	for _, line := range lines {
		listed[mark(line)] = true
	}
	return NewHidings(slices.DeleteFunc(slices.Clone(p.Hidden), func(h Hiding) bool { return !listed[h.Line] }))
}

// NewHidings makes some hidings quick to find.
func NewHidings(list []Hiding) Hidings {
	all := Hidings{}
	for i := range list {
		for _, key := range []uint64{list[i].Traits.Title, list[i].Traits.Link} {
			all[key] = append(all[key], &list[i])
		}
	}
	return all
}

// Near returns the hidings that may follow or spare a post.
func (all Hidings) Near(row *index.Row) []*Hiding {
	return slices.Concat(all[row.Keys.Title], all[row.Keys.Link])
}
