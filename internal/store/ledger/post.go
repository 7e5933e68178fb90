package ledger

import (
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
)

// A Post is an entry or a stored post, as it is held against what must be kept out.
type Post struct {
	// Key is the one under which it is stored, or would be. ListedAs, unless zero, is that of the id that its source gives.
	Key, ListedAs atomstore.EntryKey
	// Link is sanitized, and Title is its headline.
	Link, Title string
	Traits      match.Traits
	// SharedLink says that the link is its source's front page, or another of its posts' too.
	SharedLink bool
}

// OfRow describes a stored post.
func OfRow(r *index.Row) Post {
	return Post{Key: r.Key, Link: r.Link(), Title: r.Headline(), Traits: r.Traits()}
}

// NameOf returns the name that an address or an id is.
func NameOf(text string) match.Name { return match.NameOf(uint64(atomstore.KeyOfEntry(text)), text) }

// IsSubjectOf reports whether one of a source's problems is about the post. The first thing that
// such a line quotes is the post's id or title, which may be cut short.
func (p *Post) IsSubjectOf(problem string) bool {
	const shortestCut = 80
	_, rest, _ := strings.Cut(problem, `"`)
	quoted, _ := strconv.QuotedPrefix(`"` + rest)
	name, _ := strconv.Unquote(quoted) // it is empty if nothing is quoted
	names := func(text string) bool {
		return text == name || len(name) >= shortestCut && strings.HasPrefix(text, name)
	}
	key := atomstore.KeyOfEntry(name)
	return name != "" && (key == p.Key || key == p.ListedAs || names(p.Title) || names(p.Link))
}
