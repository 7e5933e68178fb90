package feed

import (
	"io"

	"github.com/mmcdole/gofeed/atom"

	"github.com/vesper-planet/vesper/atomstore"
)

var atomFormat = &format{
	atom:  true,
	roots: []string{"feed"},
	entry: "entry",
	headLayout: layout{
		"id":       set("text respelled"),
		"title":    set("text"),
		"subtitle": set("text"),
		"rights":   set("text"),
		"link":     set("many href rel type title length respelled"),
		"author":   set("many parts"),
		"icon":     set("text respelled"),
		"logo":     set("text respelled"),
	},
	entryLayout: layout{
		"id":          set("text respelled"),
		"title":       set("text"),
		"summary":     set("text"),
		"content":     set("text"),
		"rights":      set("text"),
		"link":        set("many href rel type title length respelled"),
		"category":    set("many term scheme label"),
		"author":      set("many parts"),
		"contributor": set("many parts"),
		"published":   set("text"),
		"updated":     set("text"),
	},
	parse: (*Options).fromAtom,
}

var parseAtom = new(atom.Parser).Parse

func (o *Options) fromAtom(doc io.Reader) (head *record, entries []*record, err error) {
	feed, err := parseAtom(doc)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range feed.Entries {
		entries = append(entries, o.atomEntry(entry))
	}
	return &record{
		id: feed.ID, title: feed.Title, summary: feed.Subtitle, rights: feed.Rights,
		links: atomLinks(feed.Links), authors: o.atomPeople(feed.Authors),
		icon: feed.Icon, logo: feed.Logo, more: extensions(feed.Extensions),
	}, entries, nil
}

func (o *Options) atomEntry(entry *atom.Entry) *record {
	r := &record{
		id:           entry.ID,
		permalink:    true,
		title:        entry.Title,
		summary:      entry.Summary,
		rights:       entry.Rights,
		links:        atomLinks(entry.Links),
		authors:      o.atomPeople(entry.Authors),
		contributors: o.atomPeople(entry.Contributors),
		published:    entry.Published,
		updated:      entry.Updated,
		more:         extensions(entry.Extensions),
	}
	if entry.Content != nil {
		r.content = entry.Content.Value
	}
	for _, c := range entry.Categories {
		r.categories = append(r.categories, category(c.Term, "", c.Scheme, c.Label))
	}
	if s := entry.Source; s != nil {
		r.source = &record{
			id: s.ID, title: s.Title, summary: s.Subtitle, rights: s.Rights,
			links: atomLinks(s.Links), authors: o.atomPeople(s.Authors),
			icon: s.Icon, logo: s.Logo, more: extensions(s.Extensions),
		}
	}
	return r
}

func atomLinks(from []*atom.Link) (links []atomstore.Link) {
	for _, l := range from {
		links = append(links, link(l.Rel, l.Href, l.Type, l.Title, l.Length))
	}
	return links
}

func (o *Options) atomPeople(from []*atom.Person) (people []atomstore.Person) {
	for _, p := range from {
		people = append(people, o.person(p.Name, p.Email, p.URI))
	}
	return people
}
