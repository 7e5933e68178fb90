package trace

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// ErasedFile, in the state, holds the marks of every post that has been erased.
const ErasedFile = "erased.json"

// Erased is a sorted set of marks. A post that bears one is never stored.
type Erased []Mark

// Marks returns those that a post bears. The first is of its id. The others know it again when
// that has changed: by its link or by its title and time in its own source, and by link and title in any.
func (p Post) Marks() []Mark {
	source, link, title := string(p.Source), address.Canonical(p.Link), strings.ToLower(p.Title)
	marks := []Mark{mark("id", source, p.Key.String())}
	if link != "" {
		marks = append(marks, mark("link", source, link), mark("copy", link, title))
	}
	if title != "" && !p.Date.IsZero() {
		marks = append(marks, mark("time", source, title, strconv.FormatInt(p.Date.Unix(), 10)))
	}
	return marks
}

// ReadErased reads ErasedFile, as state.Read does.
func ReadErased(store *atomstore.Store) (Erased, error) {
	erased, err := state.Read[Erased](store, ErasedFile)
	return erased.With(nil), err
}

// With returns the set with more marks.
func (e Erased) With(marks []Mark) Erased {
	all := slices.Concat([]Mark(e), marks)
	slices.Sort(all)
	return slices.Compact(all)
}

// Has reports whether a post has been erased.
func (e Erased) Has(p Post) bool { return len(e) > 0 && slices.ContainsFunc(p.Marks(), e.has) }

// HasSource reports whether the source at an address has been erased while a reading list named it.
func (e Erased) HasSource(at string) bool { return len(e) > 0 && e.has(SourceMark(at)) }

// SourceMark returns the mark of the source at an address.
func SourceMark(at string) Mark { return mark("source", address.Canonical(at)) }

func (e Erased) has(m Mark) bool {
	_, found := slices.BinarySearch(e, m)
	return found
}

// linePrefix starts a line of a config's hide list that holds marks.
const linePrefix = "erased:"

// Line returns the marks as a line for a config's hide list.
func (e Erased) Line() string {
	digits := make([]string, len(e))
	for i, m := range e {
		digits[i] = m.String()
	}
	return linePrefix + strings.Join(digits, "-")
}

// ParseLine returns the marks in a line of a hide list, or nil if it is an ordinary one.
func ParseLine(line string) (marks []Mark) {
	rest, ok := strings.CutPrefix(line, linePrefix)
	if !ok {
		return nil
	}
	for digits := range strings.SplitSeq(rest, "-") {
		var m Mark
		if m.UnmarshalText([]byte(digits)) == nil {
			marks = append(marks, m)
		}
	}
	return marks
}
