package feeds

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

const awkward = "a < b & \"c\" ]]> \x00\x0b\uffff\xff z"

func sourceAt(address string) *catalog.Source {
	return &catalog.Source{Settings: catalog.Settings{Address: address, Name: awkward}, Key: atomstore.KeyOfSource(address)}
}

func TestEveryFormatParsesWhateverAPostHolds(t *testing.T) {
	source := sourceAt("https://jo.example/feed?a=1&b=2")
	e := Public(&atomstore.Entry{
		ID: awkward, Content: atomstore.Text{HTML: awkward}, Place: time.Date(2025, 6, 1, 0, 0, 0, 5, time.UTC),
		Authors: []atomstore.Person{{Name: awkward}}, Categories: []atomstore.Category{{Term: awkward}},
		Links: []atomstore.Link{{Rel: "enclosure", Href: "https://jo.example/a.mp3?x&y", Title: awkward}},
	}, source, "https://planet.example/posts/1.html")
	f := &Feed{ID: "urn:x:planet", Title: awkward, Entries: []*atomstore.Entry{e}}

	var got struct {
		AtomID  string `xml:"entry>id"`
		RSSID   string `xml:"channel>item>guid"`
		RSSLink string `xml:"channel>item>link"`
		Outline struct {
			Feed string `xml:"xmlUrl,attr"`
		} `xml:"body>outline"`
		Items []struct{ ID string }
	}
	for _, doc := range [][]byte{Atom(f), RSS(f), OPML(awkward, awkward, []*catalog.Source{source})} {
		if err := xml.Unmarshal(doc, &got); err != nil {
			t.Fatalf("%v in\n%s", err, doc)
		}
	}
	doc, err := JSON(f)
	if err != nil || json.Unmarshal(doc, &got) != nil || len(got.Items) != 1 {
		t.Fatalf("%v in\n%s", err, doc)
	}
	if !strings.HasPrefix(got.AtomID, "urn:vesper:") || got.RSSID != got.AtomID || got.Items[0].ID != got.AtomID {
		t.Errorf("the ids are not one URI: %+v", got)
	}
	if got.RSSLink != "https://planet.example/posts/1.html" || got.Outline.Feed != source.Address {
		t.Errorf("wrong links: %+v", got)
	}
}

func TestWhatAFormatForbidsIsMended(t *testing.T) {
	source := sourceAt("feed.xml")
	source.Name = "Jo"
	stored := &atomstore.Entry{
		ID:         "1",
		Links:      []atomstore.Link{{Rel: "alternate", Href: "https://bücher.example/ü%20b?é"}},
		Categories: []atomstore.Category{{Term: "a", Scheme: "my tags"}, {Term: "b", Scheme: "https://jo.example/tags"}},
	}
	f := &Feed{Entries: []*atomstore.Entry{Public(stored, source, "")}}
	docs := string(Atom(f)) + string(RSS(f))
	for _, want := range []string{
		`<category term="a"/>`, `<category term="b" scheme="https://jo.example/tags"/>`,
		"<title>Jo</title>\n<link>https://xn--bcher-kva.example/%C3%BC%20b?%C3%A9</link>",
	} {
		if !strings.Contains(docs, want) {
			t.Errorf("no %s in\n%s", want, docs)
		}
	}
	if stored.Categories[0].Scheme == "" {
		t.Error("the stored entry was changed")
	}
}

func TestAnIDIsPassedOnIfItIsAURIAndNoMailbox(t *testing.T) {
	for id, want := range map[string]bool{
		"https://social.example/@jo.b/1": true,
		"tag:jo.example,2025:1":          true,
		"1":                              false,
		"MAILTO:jo%40example.org":        false,
		"tag:jo@example.org,2025:1":      false,
	} {
		if got := Public(&atomstore.Entry{ID: id}, sourceAt("feed.xml"), "").ID; (got == id) != want {
			t.Errorf("%s became %s", id, got)
		}
	}
}

func TestOPMLHasNoFileAndNoKey(t *testing.T) {
	doc := string(OPML("Planet", "", []*catalog.Source{
		sourceAt("/home/jo/feed.xml"), sourceAt("file:///home/jo/feed.xml"), sourceAt("https://jo.example/feed?key=1"),
	}))
	if strings.Contains(doc, "xmlUrl") || strings.Count(doc, "<outline") != 3 {
		t.Errorf("want three outlines without an address:\n%s", doc)
	}
}
