package ledger

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
)

// A Hiding says which post of a source a line of the hide list meant: the only one that it named
// when a run first saw it. Later the post may have another address, and another post that one.
type Hiding struct {
	Line   Mark               `json:"line"`
	Source Mark               `json:"source"`
	Entry  atomstore.EntryKey `json:"entry"`
	Traits match.Traits       `json:"traits"`
}

// NewHiding says that a line means a stored post.
func NewHiding(line string, source atomstore.SourceKey, row *index.Row) Hiding {
	return Hiding{mark(line), mark(string(source)), row.Key, row.Traits()}
}

// IsOf reports whether it is about this line.
func (h *Hiding) IsOf(line string) bool { return h.Line == mark(line) }

// Spares reports whether a post of its source has nothing but its address in common with the one that was meant.
func (h *Hiding) Spares(row *index.Row) bool {
	return row.Key != h.Entry && row.Keys.Link == h.Traits.Link && match.AreUnrelated(new(row.Traits()), &h.Traits)
}

// Follows reports whether a post of its source is the one that was meant, stored anew at another domain.
func (h *Hiding) Follows(row *index.Row) bool {
	return row.Keys.Title == h.Traits.Title && match.HasOnlyMoved(new(row.Traits()), &h.Traits)
}

// HidingsOf returns a function that gives a source's hidings, of those lines that are still on the list.
func (p *Planet) HidingsOf(lines []string) func(atomstore.SourceKey) []Hiding {
	listed, bySource := map[Mark]bool{}, map[Mark][]Hiding{}
	for _, line := range lines {
		listed[mark(line)] = true
	}
	for _, h := range p.Hidden {
		if listed[h.Line] {
			bySource[h.Source] = append(bySource[h.Source], h)
		}
	}
	return func(source atomstore.SourceKey) []Hiding { return bySource[mark(string(source))] }
}
