package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

func parseJSON(doc string, o Options) (batch.Batch, error) {
	members, items, damage := splitJSON(MendJSON(doc))
	if errors.Is(damage, errTooMany) {
		return batch.Batch{}, damage
	}
	head := salvage(members, func(data []byte) (*jsonfeed.Feed, error) {
		return new(jsonfeed.Parser).Parse(bytes.NewReader(data))
	})
	if !strings.Contains(head.Version, "jsonfeed.org") && (head.Title == "" || len(items) == 0) {
		return batch.Batch{}, fmt.Errorf("%w: JSON without a JSON Feed version", ErrNotFeed)
	}
	s := documentScope(o.URL).onWeb(head.FeedURL, head.HomePageURL)
	s.lang = language(head.Language)
	b := batch.Batch{Feed: bounded(o.jsonFeed(head, members["hubs"], s)), Next: s.resolve(head.NextURL)}
	for i, raw := range items {
		item, err := jsonItem(raw)
		if err != nil {
			b.Problems = skip(b.Problems, i, err)
			continue
		}
		e := o.jsonEntry(item, s)
		inherit(e, b.Feed, b.Feed)
		b.Entries = append(b.Entries, e)
	}
	if damage != nil {
		b.Problems, b.CutOff = append(b.Problems, damage.Error()), errors.Is(damage, xmltree.ErrCutOff)
	}
	o.override(&b)
	return b, nil
}

func jsonItem(raw json.RawMessage) (*jsonfeed.Item, error) {
	if len(raw) > maxEntrySize {
		return nil, errTooLarge
	}
	parse := func(data []byte) (*jsonfeed.Item, error) {
		item := new(jsonfeed.Item)
		return item, item.UnmarshalJSON(data)
	}
	if item, err := parse(raw); err == nil && raw[0] == '{' {
		return item, nil
	}
	var members jsonObject
	if json.Unmarshal(raw, &members) != nil || members == nil {
		return nil, errors.New("not a JSON object")
	}
	return salvage(members, parse), nil
}

func (o *Options) jsonFeed(head *jsonfeed.Feed, rawHubs json.RawMessage, s scope) atomstore.Feed {
	links := appendLink(nil, "alternate", s.resolve(head.HomePageURL))
	links = appendLink(links, "self", s.resolve(head.FeedURL))
	var hubs []struct{ Type, URL string }
	if json.Unmarshal(rawHubs, &hubs) == nil {
		for _, hub := range hubs {
			if !strings.EqualFold(hub.Type, "rssCloud") {
				links = appendLink(links, "hub", s.resolve(hub.URL))
			}
		}
	}
	return atomstore.Feed{
		ID:       strings.TrimSpace(head.FeedURL),
		Title:    s.text(toHTML(head.Title, cmp.Or(kindOf(o.TitleType), kindText), line)),
		Subtitle: s.text(toHTML(head.Description, kindText, line)),
		Links:    links,
		Authors:  o.jsonAuthors(head.Authors, head.Author, s),
		Icon:     s.resolve(head.Favicon),
		Logo:     s.resolve(head.Icon),
		Lang:     s.lang,
	}
}

func (o *Options) jsonEntry(item *jsonfeed.Item, s scope) *atomstore.Entry {
	s.lang = cmp.Or(language(item.Language), s.lang)
	e := &atomstore.Entry{
		ID:        strings.TrimSpace(item.ID),
		Title:     s.text(toHTML(item.Title, cmp.Or(kindOf(o.TitleType), kindText), line)),
		Authors:   o.jsonAuthors(item.Authors, item.Author, s),
		Published: date(item.DatePublished),
		Updated:   date(item.DateModified),
	}
	link, external := s.resolve(item.URL), s.resolve(item.ExternalURL)
	if link == "" && address.IsHTTP(e.ID) {
		link = e.ID
	}
	e.Links = appendLink(appendLink(nil, "alternate", link), "related", external)
	if item.Attachments != nil {
		for _, a := range *item.Attachments {
			if href := s.resolve(a.URL); href != "" {
				e.Links = append(e.Links, atomstore.Link{Rel: "enclosure", Href: href, Type: a.MimeType, Title: a.Title, Length: max(a.SizeInBytes, 0)})
			}
		}
	}
	for _, tag := range item.Tags {
		if tag = collapse(tag); tag != "" {
			e.Categories = append(e.Categories, atomstore.Category{Term: tag})
		}
	}

	page := s.forBody(link)
	e.Summary = page.text(toHTML(item.Summary, cmp.Or(kindOf(o.SummaryType), kindText), body))
	e.Content = page.text(cmp.Or(
		toHTML(item.ContentHTML, cmp.Or(kindOf(o.ContentType), kindHTML), body),
		toHTML(item.ContentText, cmp.Or(kindOf(o.ContentType), kindText), body)))
	if item.Image != "" && (e.Title.HTML == "" || e.Body().HTML == "") && !hasPicture(e.Body().HTML) {
		addPictures(e, []picture{{src: s.resolve(item.Image)}}, page)
	}
	return e
}

// jsonAuthors prefers the list of version 1.1 to the single author of version 1.
func (o *Options) jsonAuthors(list []*jsonfeed.Author, single *jsonfeed.Author, s scope) []atomstore.Person {
	if len(list) == 0 {
		list = []*jsonfeed.Author{single}
	}
	var people []atomstore.Person
	for _, a := range list {
		if a != nil && a.Name+a.URL != "" {
			people = append(people, atomstore.Person{Name: o.name(a.Name, collapse), URI: s.resolve(a.URL)})
		}
	}
	return people
}

func appendLink(links []atomstore.Link, rel, href string) []atomstore.Link {
	if href == "" {
		return links
	}
	return append(links, atomstore.Link{Rel: rel, Href: href})
}
