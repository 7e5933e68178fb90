package ledger

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
)

// A Hiding says which post of a source a line of the hide list meant: the only one that it named
// when a run first saw it. The source may give that post's address to another later.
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

// Spares reports whether a stored post has nothing but its source and its address in common with the one that was meant.
func (h *Hiding) Spares(source atomstore.SourceKey, row *index.Row) bool {
	if row.Key == h.Entry || h.Source != mark(string(source)) {
		return false
	}
	traits := row.Traits()
	return match.AreUnrelated(&traits, &h.Traits)
}
