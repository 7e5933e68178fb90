package catalog

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
)

// ReadPublic is ReadShown for an entry that is to be published. A post may repeat its feed's private
// address: in an RSS source element, in its id, or in a relative link that was resolved against it.
func (c *Catalog) ReadPublic(it *Item) *atomstore.Entry {
	stored := c.ReadShown(it)
	if stored == nil || !it.Source.HasKey() {
		return stored
	}
	e, public := *stored, it.Source.WithoutKey
	e.ID, e.Links, e.Authors, e.Contributors = public(e.ID), slices.Clone(e.Links), slices.Clone(e.Authors), slices.Clone(e.Contributors)
	for i := range e.Links {
		e.Links[i].Href = public(e.Links[i].Href)
	}
	for _, people := range [...][]atomstore.Person{e.Authors, e.Contributors} {
		for i := range people {
			people[i].URI = public(people[i].URI)
		}
	}
	for _, text := range []*atomstore.Text{&e.Summary, &e.Content, &e.Excerpt, &e.Rights} {
		text.HTML = public(text.HTML)
	}
	if e.Event != nil {
		event := *e.Event
		e.Event, event.Location, event.Overrides = &event, public(event.Location), slices.Clone(event.Overrides)
		for i := range event.Overrides {
			o := &event.Overrides[i]
			o.Link, o.Location, o.Content.HTML = public(o.Link), public(o.Location), public(o.Content.HTML)
		}
	}
	return &e
}

// PublicLink is the Link of the entry that ReadPublic returns.
func (it *Item) PublicLink() string { return it.Source.WithoutKey(it.Link()) }

// A privateAddress is one of a source's own that holds a key.
type privateAddress struct {
	// text has no scheme. Its start is the same in HTML.
	text, start, host string
	pattern           func() *regexp.Regexp
}

func (s *Source) findPrivateAddresses() {
	for _, own := range slices.Compact([]string{s.Address, s.Current, s.State.Location}) {
		_, text, remote := strings.Cut(own, "://")
		host, path, _ := strings.Cut(text, "/")
		if !remote || path == "" || !s.Private && !address.IsPrivate(own) {
			continue
		}
		// What follows tells /feed from /feedback, and from /feed/post.
		end := `$|[#?"<\s]`
		if strings.Contains(path, "?") {
			end += `|[&/]`
		}
		start, _, _ := strings.Cut(text, "&")
		s.private = append(s.private, privateAddress{text, start, host, sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(`(?:` + regexp.QuoteMeta(text) + `|` + regexp.QuoteMeta(html.EscapeString(text)) + `)(` + end + `)`)
		})})
	}
}

// HasKey reports whether one of the source's addresses is private.
func (s *Source) HasKey() bool { return s.private != nil }

// KeyDigest changes with what WithoutKey takes out.
func (s *Source) KeyDigest() (sum digest.Sum) {
	for _, own := range s.private {
		sum = sum.Text(own.text)
	}
	return sum
}

// WithoutKey cuts the source's private addresses down to their hosts, wherever a text has them.
func (s *Source) WithoutKey(text string) string {
	for _, own := range s.private {
		if strings.Contains(text, own.start) {
			text = own.pattern().ReplaceAllString(text, strings.ReplaceAll(own.host, "$", "$$")+"/${1}")
		}
	}
	return text
}
