package feed

import (
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
)

// override applies ignore_in_feed and xml_base.
func (o *Options) override(b *batch.Batch) {
	for _, name := range o.Ignore {
		name = strings.ToLower(name)
		ignoreInFeed(&b.Feed, name)
		for _, e := range b.Entries {
			ignoreInFeed(&e.Source.Feed, name)
			ignoreInEntry(e, name)
		}
	}
	if o.XMLBase == "" {
		return
	}
	for _, e := range b.Entries {
		base := documentScope(o.URL).resolve(o.XMLBase)
		switch o.XMLBase {
		case "feed_alternate":
			base = b.Feed.Link()
		case "entry_alternate":
			base = e.Link()
		}
		for _, t := range entryTexts(e) {
			if t.HTML != "" && isBase(base) {
				t.Base = base
			}
		}
	}
}

func entryTexts(e *atomstore.Entry) []*atomstore.Text {
	return []*atomstore.Text{&e.Title, &e.Summary, &e.Content, &e.Excerpt, &e.Rights}
}

func ignoreInFeed(f *atomstore.Feed, name string) {
	switch name {
	case "id", "guid":
		f.ID = ""
	case "author":
		f.Authors = nil
	case "rights":
		f.Rights = atomstore.Text{}
	case "xml:lang", "lang", "language":
		f.Lang, f.Title.Lang, f.Subtitle.Lang, f.Rights.Lang = "", "", "", ""
	}
}

func ignoreInEntry(e *atomstore.Entry, name string) {
	switch name {
	case "id", "guid":
		e.ID = ""
	case "author":
		e.Authors = nil
	case "updated":
		e.Updated = time.Time{}
	case "published":
		e.Published = time.Time{}
	case "title":
		e.Title = atomstore.Text{}
	case "summary":
		e.Summary = atomstore.Text{}
	case "content":
		e.Content = atomstore.Text{}
	case "rights":
		e.Rights = atomstore.Text{}
	case "category", "tags":
		e.Categories = nil
	case "xml:lang", "lang", "language":
		for _, t := range entryTexts(e) {
			t.Lang = ""
		}
	}
}
