package feed

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	jsonfeed "github.com/mmcdole/gofeed/json"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/problem"
)

var parseJSONFeed = new(jsonfeed.Parser).Parse

func parseJSON(doc string, o Options) (batch.Batch, error) {
	members, items, damage := splitJSON(RepairJSON(doc))
	if errors.Is(damage, errTooMany) {
		return batch.Batch{}, damage
	}
	// Few feeds have a member of the wrong type, and finding those takes a parse of each item.
	rewritten, problems := rewriteJSON(members, items, false)
	feed, err := parseJSONFeed(rewritten)
	if err != nil {
		rewritten, problems = rewriteJSON(members, items, true)
		feed, err = parseJSONFeed(rewritten)
	}
	switch {
	case err != nil:
		return batch.Batch{}, fmt.Errorf("parsing the repaired document: %w", err)
	case !strings.Contains(feed.Version, "jsonfeed.org") && (feed.Title == "" || len(feed.Items)+len(problems) == 0):
		return batch.Batch{}, problem.Errorf("not_json_feed", "%w: JSON without a JSON Feed version", ErrNotFeed)
	}
	s := documentScope(o.URL).onWeb(feed.FeedURL, feed.HomePageURL)
	s.lang = language(feed.Language)
	b := batch.Batch{Feed: bounded(o.jsonFeed(feed, s)), Next: s.resolve(feed.NextURL), Problems: problems}
	for _, item := range feed.Items {
		e := o.jsonEntry(item, s)
		inherit(e, b.Feed, b.Feed)
		b.Entries = append(b.Entries, e)
	}
	if damage != nil {
		b.Problems, b.CutOff = append(b.Problems, damage), errors.Is(damage, xmltree.ErrCutOff)
	}
	o.override(&b)
	return b, nil
}

func (o *Options) jsonFeed(head *jsonfeed.Feed, s scope) atomstore.Feed {
	links := appendLink(nil, "alternate", s.resolve(head.HomePageURL))
	links = appendLink(links, "self", s.resolve(head.FeedURL))
	for hub := range strings.Lines(head.UserComment) { // where rewriteJSON has put them
		links = appendLink(links, "hub", s.resolve(hub))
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
	post := func(value, override string, k kind) atomstore.Text {
		if t := (text{toHTML(value, cmp.Or(kindOf(override), k), body), page}); !t.isBlank() {
			return page.text(t.html)
		}
		return atomstore.Text{}
	}
	e.Summary = post(item.Summary, o.SummaryType, kindText)
	if e.Content = post(item.ContentHTML, o.ContentType, kindHTML); e.Content.HTML == "" {
		e.Content = post(item.ContentText, o.ContentType, kindText)
	}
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
