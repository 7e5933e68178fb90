package catalog

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

// ReadPublic is Read for an entry that is to be published. A post may repeat its feed's private
// address: in an RSS source element, in its id, or in a relative link that was resolved against it.
func (c *Catalog) ReadPublic(it *Item) *atomstore.Entry {
	stored := c.Read(it)
	if stored == nil || it.Source.Folder != "" {
		return stored
	}
	e, public := *stored, it.Source.withoutKey
	e.ID, e.Links = public(e.ID), slices.Clone(e.Links)
	for i := range e.Links {
		e.Links[i].Href = public(e.Links[i].Href)
	}
	for _, text := range []*atomstore.Text{&e.Summary, &e.Content, &e.Excerpt, &e.Rights} {
		text.HTML = public(text.HTML)
	}
	return &e
}

// PublicLink is the Link of the entry that ReadPublic returns.
func (it *Item) PublicLink() string { return it.Source.withoutKey(it.Link()) }

// withoutKey cuts the source's own address down to its host wherever a text has it, if it is private.
func (s *Source) withoutKey(text string) string {
	for _, own := range [...]string{s.Address, s.Current, s.State.Location} {
		if !s.Private && !strings.Contains(own, "?") {
			continue
		}
		_, rest, remote := strings.Cut(own, "://")
		host, path, _ := strings.Cut(rest, "/")
		if start, _, _ := strings.Cut(rest, "&"); !remote || path == "" || !strings.Contains(text, start) || !s.Private && !address.IsPrivate(own) {
			continue
		}
		// What follows tells /feed from /feedback, and from /feed/post.
		end := `$|[#?"<\s]`
		if strings.Contains(path, "?") {
			end += `|[&/]`
		}
		whole := regexp.MustCompile(`(?:` + regexp.QuoteMeta(rest) + `|` + regexp.QuoteMeta(html.EscapeString(rest)) + `)(` + end + `)`)
		text = whole.ReplaceAllString(text, strings.ReplaceAll(host, "$", "$$")+"/${1}")
	}
	return text
}
