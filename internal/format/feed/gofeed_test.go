package feed

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mmcdole/gofeed/atom"
	"github.com/mmcdole/gofeed/rss"
)

// intercept lets a test change what one of gofeed's parsers returns.
func intercept[T any](t *testing.T, parser *func(io.Reader) (T, error), change func(T)) {
	t.Helper()
	parse := *parser
	t.Cleanup(func() { *parser = parse })
	*parser = func(r io.Reader) (T, error) {
		feed, err := parse(r)
		if err == nil {
			change(feed)
		}
		return feed, err
	}
}

func wantInFirstEntry(t *testing.T, path string, lines ...string) {
	t.Helper()
	d, err := Parse(readFile(t, path), Options{URL: feedURL})
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	describe(&b, "", reflect.ValueOf(d.Entries[0]))
	for _, line := range lines {
		if !strings.Contains("\n"+b.String(), "\n"+line+"\n") {
			t.Errorf("no %q in:\n%s", line, &b)
		}
	}
}

func TestRSSComesFromGofeed(t *testing.T) {
	intercept(t, &parseRSS, func(f *rss.Feed) {
		item := f.Items[0]
		f.Links[0], item.Links[0] = "https://changed.example/", "https://changed.example/1"
		item.GUID.Value, item.Title, item.Description, item.Content = "changed", "Changed title", "Changed summary", "Changed text"
		item.Author, item.PubDate = "Changed", "3 Feb 2001 04:05 JST"
		item.Categories[0].Value = "changed"
		item.Enclosures[0].URL = "https://changed.example/1.mp3"
		item.Extensions["dc"]["creator"][0].Value = "Changed Too"
		item.Extensions["ev"]["location"][0].Value = "Changed Hall"
	})
	wantInFirstEntry(t, "testdata/every-rss-field.xml",
		"ID = changed", "Title.HTML = Changed title", "Summary.HTML = Changed summary", "Content.HTML = Changed text",
		"Source.Feed.Links[0].Href = https://changed.example/", "Links[0].Href = https://changed.example/1",
		"Authors[0].Name = Changed", "Authors[1].Name = Changed Too", "Published = 2001-02-02T19:05:00Z",
		"Categories[0].Term = changed", "Links[1].Href = https://changed.example/1.mp3", "Event.Location = Changed Hall")
}

func TestAtomComesFromGofeed(t *testing.T) {
	intercept(t, &parseAtom, func(f *atom.Feed) {
		entry := f.Entries[0]
		entry.Title, entry.Source.Title = "Changed title", "Changed home"
		links := entry.Extensions[own]["link"] // gofeed would respell the first
		links[0].Attrs["address"], links[1].Attrs["length"] = "https://changed.example/1", "77"
		entry.Authors[0].Name, entry.Contributors[0].Email = "Changed", "changed@example.org"
		entry.Published, entry.Updated = "2001-02-03T04:05:06Z", "2002-02-03T04:05:06Z"
		entry.Categories[0].Label = "Changed"
		entry.Source.Links[0].Href = "https://changed.example/"
		entry.Extensions["dc"]["publisher"][0].Value = "Changed Press"
	})
	wantInFirstEntry(t, "testdata/every-atom-field.xml",
		"Title.HTML = Changed title", "Source.Feed.Title.HTML = Changed home",
		"Links[0].Href = https://changed.example/1", "Links[1].Length = 77",
		"Authors[0].Name = Changed", "Contributors[0].Email = changed@example.org",
		"Published = 2001-02-03T04:05:06Z", "Updated = 2002-02-03T04:05:06Z", "Categories[0].Label = Changed",
		"Source.Feed.Links[0].Href = https://changed.example/", "Publisher = Changed Press")
}

// misread makes one of gofeed's parsers read one word for another.
func misread[T any](t *testing.T, parser *func(io.Reader) (T, error), words *strings.Replacer) {
	parse := *parser
	t.Cleanup(func() { *parser = parse })
	*parser = func(r io.Reader) (T, error) {
		doc, err := io.ReadAll(r)
		if err != nil {
			t.Error(err)
		}
		return parse(strings.NewReader(words.Replace(string(doc))))
	}
}

// Anything that went round gofeed would keep the word that gofeed misreads.
func TestEverythingPassesThroughGofeed(t *testing.T) {
	words := strings.NewReplacer("heron", "stork")
	for file, fields := range map[string]string{
		"rss.xml":   "Feed.Subtitle.HTML Entries[0].Excerpt.HTML Entries[0].Content.Base Entries[0].Event.Location Entries[0].Via[0] Entries[0].Source.Feed.Title.HTML",
		"atom.xml":  "Feed.ID Entries[0].Rights.HTML Entries[0].Title.Lang Entries[1].ID Entries[1].Links[0].Href Drafts[0] Deleted[0]",
		"feed.json": "Feed.Links[0].Href Entries[0].Categories[0].Term",
	} {
		t.Run(file, func(t *testing.T) {
			doc := readFile(t, "testdata/through-gofeed/"+file)
			before := outcome(doc)
			for field := range strings.FieldsSeq(fields + " Feed.Title.HTML Entries[0].ID Entries[0].Title.HTML Entries[0].Summary.HTML Entries[0].Content.HTML") {
				if !regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(field) + ` = .*heron`).MatchString(before) {
					t.Errorf("%s lacks the word in:\n%s", field, before)
				}
			}
			misread(t, &parseRSS, words)
			misread(t, &parseAtom, words)
			misread(t, &parseJSONFeed, words)
			if diff := cmp.Diff(words.Replace(before), outcome(doc)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestElementLimit(t *testing.T) {
	doc := fmt.Sprintf("<feed><entry>%s</entry></feed>", strings.Repeat("<author><name/><email/><uri/></author>", maxElements/4+1))
	if _, err := Parse(doc, Options{}); !errors.Is(err, errElements) {
		t.Errorf("got %v", err)
	}
}
