package feeds

import (
	"bytes"
	"cmp"
	"encoding/json"
	"time"

	"github.com/vesper-planet/vesper/sanitize"
)

type jsonFeed struct {
	Version     string       `json:"version"`
	Title       string       `json:"title"`
	HomePageURL string       `json:"home_page_url,omitempty"`
	FeedURL     string       `json:"feed_url,omitempty"`
	Description string       `json:"description,omitempty"`
	Language    string       `json:"language,omitempty"`
	Authors     []jsonAuthor `json:"authors,omitempty"`
	Hubs        []jsonHub    `json:"hubs,omitempty"`
	Items       []jsonItem   `json:"items"`
}

type jsonAuthor struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

type jsonHub struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

type jsonItem struct {
	ID          string           `json:"id"`
	URL         string           `json:"url,omitempty"`
	Title       string           `json:"title,omitempty"`
	ContentHTML string           `json:"content_html"`
	Published   time.Time        `json:"date_published,omitzero"`
	Modified    time.Time        `json:"date_modified,omitzero"`
	Authors     []jsonAuthor     `json:"authors"`
	Tags        []string         `json:"tags,omitempty"`
	Language    string           `json:"language,omitempty"`
	Attachments []jsonAttachment `json:"attachments,omitempty"`
}

type jsonAttachment struct {
	URL      string `json:"url"`
	MIMEType string `json:"mime_type"`
	Title    string `json:"title,omitempty"`
	Size     int64  `json:"size_in_bytes,omitempty"`
}

// JSON returns the feed as JSON Feed 1.1.
func JSON(f *Feed) ([]byte, error) {
	out := jsonFeed{
		Version:     "https://jsonfeed.org/version/1.1",
		Title:       f.Title,
		HomePageURL: f.Link,
		FeedURL:     f.Self,
		Description: f.Subtitle,
		Language:    f.Lang,
		Items:       []jsonItem{},
	}
	if f.Owner != "" {
		out.Authors = []jsonAuthor{{Name: f.Owner}}
	}
	if f.Hub != "" {
		out.Hubs = []jsonHub{{"WebSub", f.Hub}}
	}
	for _, e := range f.Entries {
		item := jsonItem{
			ID:          e.ID,
			URL:         e.Link(),
			Title:       sanitize.Text(e.Title.HTML),
			ContentHTML: e.Body().HTML,
			Published:   e.Published,
			Language:    e.Body().Lang,
		}
		if !e.Published.IsZero() && e.Updated.After(e.Published) {
			item.Modified = e.Updated
		}
		for _, p := range credits(e) {
			item.Authors = append(item.Authors, jsonAuthor{p.Name, p.URI})
		}
		for _, c := range e.Categories {
			item.Tags = append(item.Tags, c.Name())
		}
		for _, l := range enclosures(e) {
			item.Attachments = append(item.Attachments, jsonAttachment{l.Href, cmp.Or(l.Type, unknownType), l.Title, l.Length})
		}
		out.Items = append(out.Items, item)
	}
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(out)
	return b.Bytes(), err
}
