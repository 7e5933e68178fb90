package feeds

import (
	"cmp"
	"html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/excerpt"
	"github.com/vesper-planet/vesper/sanitize"
)

const (
	abridgedWidth      = 1000
	abridgedCategories = 20
)

// Abridge leaves of a copy of an entry what is needed to recognize it and find the whole.
func Abridge(e *atomstore.Entry) {
	start := cmp.Or(e.Summary, e.Content)
	// Only the text is kept, since a picture's data or a drawing can be as large as the post.
	text := sanitize.Text(excerpt.Cut(start.HTML, excerpt.Options{Width: abridgedWidth, Ellipsis: "…"}))
	e.Title.HTML = html.EscapeString(e.Headline())
	e.Summary = atomstore.Text{HTML: html.EscapeString(text), Lang: start.Lang}
	e.Content, e.Excerpt = atomstore.Text{}, atomstore.Text{}
	if e.Link() == "" { // Atom asks for one or the other
		e.Summary, e.Content = e.Content, e.Summary
	}
	e.Categories = e.Categories[:min(len(e.Categories), abridgedCategories)]
}
