package feed

import (
	"io"

	"github.com/mmcdole/gofeed/rss"

	"github.com/vesper-planet/vesper/atomstore"
)

var rssFormat = &format{
	roots: []string{"rss", "channel"},
	entry: "item",
	headLayout: layout{
		"title":          set("text"),
		"description":    set("text"),
		"copyright":      set("text"),
		"link":           set("many text"),
		"language":       set("text"),
		"managingeditor": set("text"),
		"image":          set("parts"),
	},
	entryLayout: layout{
		"guid":        set("text " + permalinkAttr),
		"title":       set("text"),
		"description": set("text"),
		"link":        set("many text"),
		"category":    set("many text domain"),
		"enclosure":   set("many url type length"),
		"source":      set("text url"),
		"author":      set("text"),
		"comments":    set("text"),
		"pubdate":     set("text"),
	},
	parse: (*Options).fromRSS,
}

var parseRSS = new(rss.Parser).Parse

func (o *Options) fromRSS(doc io.Reader) (head *record, entries []*record, err error) {
	feed, err := parseRSS(doc)
	if err != nil {
		return nil, nil, err
	}
	head = &record{
		title:    feed.Title,
		summary:  feed.Description,
		rights:   feed.Copyright,
		links:    rssLinks(feed.Links),
		owners:   []atomstore.Person{o.personInText(feed.ManagingEditor)},
		language: feed.Language,
		more:     extensions(feed.Extensions),
	}
	if feed.Image != nil {
		head.image = feed.Image.URL
	}
	for _, item := range feed.Items {
		entries = append(entries, o.rssItem(item))
	}
	return head, entries, nil
}

func (o *Options) rssItem(item *rss.Item) *record {
	r := &record{
		title:   item.Title,
		summary: item.Description,
		content: item.Content,
		links:   append(rssLinks(item.Links), commentsLink(item.Comments)),
		authors: []atomstore.Person{o.personInText(item.Author)},
		pubDate: item.PubDate,
		more:    extensions(item.Extensions),
	}
	if guid := item.GUID; guid != nil {
		r.id, r.permalink = guid.Value, guid.IsPermalink != "false"
	}
	if s := item.Source; s != nil {
		r.links = append(r.links, link("via", s.URL, "", withoutMarkup(s.Title), ""))
	}
	for _, e := range item.Enclosures {
		r.links = append(r.links, link("enclosure", e.URL, e.Type, "", e.Length))
	}
	for _, c := range item.Categories {
		r.categories = append(r.categories, category("", c.Value, c.Domain, ""))
	}
	for _, e := range r.more.all(roleSource) {
		if len(e.Children) > 0 { // an atom:source
			r.source = &record{more: extensions{own: e.Children, notes: e.Children}}
		}
	}
	return r
}

func rssLinks(addresses []string) (links []atomstore.Link) {
	for _, address := range addresses {
		links = append(links, link("alternate", address, "", "", ""))
	}
	return links
}
