// Package feeds writes the planet's feeds and its list of subscriptions. What they hold is valid
// whatever the posts do, and includes no e-mail address from a feed.
package feeds

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
)

// A Feed is one of the planet's feeds.
type Feed struct {
	// ID is a URI. Link leads to the page that the feed mirrors, and Self to the feed itself;
	// both are empty if the planet has no link.
	ID, Link, Self  string
	Title, Subtitle string
	Lang, Owner     string
	Hub             string
	// Entries come from Public.
	Entries []*atomstore.Entry
}

// updated is the time of the latest change. It is never the clock's, so that a feed with nothing
// new keeps its bytes.
func (f *Feed) updated() time.Time {
	latest := time.Unix(0, 0).UTC()
	for _, e := range f.Entries {
		if e.Updated.After(latest) {
			latest = e.Updated
		}
	}
	return latest
}

// Public returns a stored entry as the planet passes it on: dated by its place, credited to its
// source, and without e-mail addresses or the store's bookkeeping. Page is the address of the
// entry's own page, or empty.
func Public(stored *atomstore.Entry, source *catalog.Source, page string) *atomstore.Entry {
	e := *stored
	if isMailbox(e.ID) || !address.IsURI(e.ID) && !e.Marks.Has(atomstore.Imported) {
		e.ID = ScopedID(source.Key, e.ID)
	}
	e.Published = e.Place.Truncate(time.Second)
	if e.Updated.Before(e.Published) {
		e.Updated = e.Published
	}
	if e.Link() == "" && page != "" {
		e.Links = append([]atomstore.Link{{Rel: "alternate", Href: page}}, e.Links...)
	}
	for _, text := range []*atomstore.Text{&e.Title, &e.Summary, &e.Content} {
		if text.HTML != "" {
			text.Lang = cmp.Or(source.Language, text.Lang)
		}
	}
	e.Links, e.Categories = publicLinks(e.Links), publicCategories(e.Categories)
	e.Authors, e.Contributors = publicPeople(e.Authors), publicPeople(e.Contributors)
	e.Place, e.Marks, e.Origin, e.Record, e.FormerLinks = time.Time{}, 0, "", "", nil

	s := &e.Source
	for _, text := range []*string{&e.Rights.HTML, &e.Publisher, &s.Rights.HTML, &s.Title.HTML, &s.Subtitle.HTML} {
		*text = address.WithoutEmail(*text)
	}
	s.Address, s.Name, s.Authors = "", source.Name, publicPeople(s.Authors)
	if s.Title.HTML == "" {
		s.Title.HTML = html.EscapeString(source.Name)
	}
	s.Links = slices.DeleteFunc(publicLinks(s.Links), func(l atomstore.Link) bool { return l.Rel != "alternate" || source.Publishable(l.Href) == "" })
	s.Icon, s.Logo = source.Publishable(s.Icon), source.Publishable(s.Logo)
	if feed := Address(source); feed != "" {
		s.Links = append(s.Links, atomstore.Link{Rel: "self", Href: feed})
	}
	if !address.IsURI(source.Publishable(s.ID)) || isMailbox(s.ID) {
		s.ID = "urn:vesper:" + string(source.Key)
	}
	return &e
}

// isMailbox reports whether a URI is built on an e-mail address, as mailto: and some tag: URIs are.
func isMailbox(id string) bool {
	return address.IsURI(id) && !address.IsWeb(id) && (address.HasEmail(id) || strings.HasPrefix(strings.ToLower(id), "mailto:"))
}

// ScopedID returns a URI for an id that is unique only within its source.
func ScopedID(source atomstore.SourceKey, id string) string {
	return "urn:vesper:" + string(source) + ":" + atomstore.KeyOfEntry(id).String()
}

// Address returns where others can subscribe to a source, or "" for a file, a calendar or a private feed.
func Address(s *catalog.Source) string {
	if s.Disowned() || s.IsUnlisted() {
		return ""
	}
	location := s.State.Location
	if s.State.Shown(s.Address) != s.CurrentAddress() { // it was learned at a former address
		location = ""
	}
	return sanitize.URL(cmp.Or(location, s.CurrentAddress()), "")
}

// publicLinks drops mailto links, and those that RFC 4287 forbids: a second alternate of one type.
func publicLinks(links []atomstore.Link) []atomstore.Link {
	var kept []atomstore.Link
	for _, l := range links {
		repeats := func(k atomstore.Link) bool { return l.Rel == "alternate" && k.Rel == l.Rel && k.Type == l.Type }
		if !strings.HasPrefix(l.Href, "mailto:") && !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, l)
		}
	}
	return kept
}

// publicCategories drops the schemes that RFC 4287 forbids: in RSS, where they come from, any text will do.
func publicCategories(categories []atomstore.Category) []atomstore.Category {
	categories = slices.Clone(categories)
	for i := range categories {
		if c := &categories[i]; c.Scheme != "" && !address.IsURI(c.Scheme) {
			c.Scheme = ""
		}
	}
	return categories
}

func publicPeople(people []atomstore.Person) []atomstore.Person {
	var kept []atomstore.Person
	for _, p := range people {
		if p.Name != "" && !address.HasEmail(p.Name) {
			if p.Email = ""; isMailbox(p.URI) {
				p.URI = ""
			}
			kept = append(kept, p)
		}
	}
	return kept
}

func enclosures(e *atomstore.Entry) []atomstore.Link {
	return slices.DeleteFunc(slices.Clone(e.Links), func(l atomstore.Link) bool { return l.Rel != "enclosure" })
}

// credits returns the names of an entry's authors, or else that of its source.
func credits(e *atomstore.Entry) []atomstore.Person {
	if len(e.Authors) > 0 {
		return e.Authors
	}
	return []atomstore.Person{{Name: e.Source.Name, URI: e.Source.Link()}}
}
