// Package trace remembers posts that are gone by hashes alone, so that none of their words is kept:
// Erased has those that must never return, and Gone what became of the others.
package trace

import (
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

// A Post is what a post is known by. Link is sanitized, and Title is its headline.
type Post struct {
	Source      atomstore.SourceKey
	Key         atomstore.EntryKey
	Link, Title string
	Date        time.Time
}

// OfRow describes a stored entry.
func OfRow(source atomstore.SourceKey, r *atomstore.Row) Post {
	return Post{source, r.Key, r.Link(), r.Headline(), r.Place()}
}

// IsSubjectOf reports whether one of a source's problems is about the post. The first thing that
// such a line quotes is the post's id or title, which may be cut short.
func (p Post) IsSubjectOf(problem string) bool {
	const shortestCut = 80
	_, rest, _ := strings.Cut(problem, `"`)
	quoted, _ := strconv.QuotedPrefix(`"` + rest)
	name, _ := strconv.Unquote(quoted) // it is empty if nothing is quoted
	names := func(text string) bool {
		return text == name || len(name) >= shortestCut && strings.HasPrefix(text, name)
	}
	return name != "" && (atomstore.KeyOfEntry(name) == p.Key || names(p.Title) || names(p.Link))
}

// A Mark is a hash of some of what a post is known by. Marks are kept in configs, so the way they
// are made never changes.
type Mark = atomstore.EntryKey

func mark(parts ...string) Mark { return atomstore.KeyOfEntry(strings.Join(parts, "\n")) }

// Page returns one spelling of an address, without its fragment.
func Page(link string) string {
	page, _, _ := strings.Cut(link, "#")
	return address.Canonical(page)
}
