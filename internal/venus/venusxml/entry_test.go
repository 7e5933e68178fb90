package venusxml

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
)

func sample() *atomstore.Entry {
	return &atomstore.Entry{
		ID:      "tag:kiln.example,2024:1",
		Title:   atomstore.Text{HTML: "Q&amp;A"},
		Summary: atomstore.Text{HTML: "1 &lt; 2"},
		Content: atomstore.Text{HTML: `<p>a<br><a id="x"></a>b</p><svg viewBox="0 0 1 1"><g></g></svg>`, Lang: "en", Base: "https://kiln.example/"},
		Updated: time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC),
		Source:  atomstore.Source{Name: "Kiln", Feed: atomstore.Feed{Title: atomstore.Text{HTML: "<em>Kiln</em>"}}},
	}
}

func TestEntryIsLaidOutAsInVenus(t *testing.T) {
	e := sample()
	e.Links = []atomstore.Link{{Rel: "alternate", Href: "https://kiln.example/1"}}
	e.Authors, e.Categories = []atomstore.Person{{Name: "Jo"}}, []atomstore.Category{{Term: "clay", Label: "Clay"}}
	e.Published, e.Updated = e.Updated.Add(time.Millisecond), time.Time{}
	e.Source.Address, e.Source.Name, e.Source.Lang = "https://kiln.example/feed", "The Kiln", "en"
	e.Source.Links = []atomstore.Link{{Rel: "alternate", Href: "https://kiln.example/"}}
	got, err := Entry(e, Settings{Options: map[string]string{"name": "Other", "nick": "k&\x01n", "no name": "x", "face": ""}})
	const (
		div  = `<div xmlns="http://www.w3.org/1999/xhtml">`
		date = ` planet:format="May 01, 2024 12:00 PM">2024-05-01T12:00:00Z<`
	)
	want := `<entry xml:lang="en" xmlns="` + xmlns.Atom + `" xmlns:planet="` + xmlns.Planet + `" xmlns:vesper="` + xmlns.Vesper + `">` +
		`<id>tag:kiln.example,2024:1</id><link href="https://kiln.example/1" rel="alternate" type="text/html"/>` +
		`<title>Q&amp;A</title><summary>1 &lt; 2</summary>` +
		`<content type="xhtml" xml:base="https://kiln.example/" xml:lang="en">` + div +
		`<p>a<br/><a id="x"/>b</p><svg viewBox="0 0 1 1" xmlns="http://www.w3.org/2000/svg"><g/></svg></div></content>` +
		`<updated` + date + `/updated><published` + date + `/published>` +
		`<category label="Clay" term="clay"/><author><name>Jo</name></author>` +
		`<source xml:lang="en"><id>https://kiln.example/</id><link href="https://kiln.example/" rel="alternate" type="text/html"/>` +
		`<link href="https://kiln.example/feed" rel="self" type="application/atom+xml"/>` +
		`<title type="xhtml">` + div + `<em>Kiln</em></div></title><updated` + date + `/updated>` +
		`<planet:name>The Kiln</planet:name><vesper:address>https://kiln.example/feed</vesper:address>` +
		`<planet:css-id>the-kiln</planet:css-id><planet:nick>k&amp;n</planet:nick></source></entry>`
	if err != nil || got != want {
		t.Errorf("%v\n got %s\nwant %s", err, got, want)
	}
}

func TestUndatedEntryIsAsNewAsTheRun(t *testing.T) {
	doc, err := Entry(&atomstore.Entry{ID: "a"}, Settings{
		Now: sample().Updated, FormatDate: func(t time.Time) string { return t.Format(`Jan 2 "06`) },
	})
	if want := `<id>a</id><title/><updated planet:format="May 1 &quot;24">2024-05-01T12:00:00Z<`; err != nil || !strings.Contains(doc, want) {
		t.Errorf("%v: no %s in\n%s", err, want, doc)
	}
	if strings.Contains(doc, "<author") {
		t.Errorf("an author without a name is made up:\n%s", doc)
	}
}

func TestRoundTrip(t *testing.T) {
	doc, err := Entry(sample(), Settings{})
	if err != nil {
		t.Fatal(err)
	}
	got, err := Parse(doc)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(sample(), got); diff != "" {
		t.Error(diff)
	}
}

func TestParse(t *testing.T) {
	const start = `<a:entry xmlns:a="http://www.w3.org/2005/Atom" xmlns:h="http://www.w3.org/1999/xhtml">`
	e, err := Parse(start + `<a:content type="xhtml"> <h:div><h:b/>x</h:div> </a:content></a:entry>`)
	if err != nil || e.Content.HTML != "<b></b>x" {
		t.Errorf("got %+v, %v", e, err)
	}
	for _, doc := range []string{"ok", "<entry/>", start, start + "<a:updated>today</a:updated></a:entry>"} {
		if _, err := Parse(doc); err == nil {
			t.Errorf("%s was accepted", doc)
		}
	}
}
