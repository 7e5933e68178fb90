package venusxml

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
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

func TestEntry(t *testing.T) {
	doc, err := Entry(sample(), func(t time.Time) string { return t.Format(`Jan 2 "06`) })
	if err != nil {
		t.Fatal(err)
	}
	const div = `<div xmlns="http://www.w3.org/1999/xhtml">`
	for _, want := range []string{
		"<title>Q&amp;A</title>",
		`<summary type="xhtml">` + div + "1 &lt; 2</div>",
		`<title type="xhtml">` + div + "<em>Kiln</em>",
		"<p>a<br/>",
		`<updated planet:format="May 1 &quot;24">2024-05-01T12:00:00Z<`,
	} {
		if !strings.Contains(doc, want) || !strings.HasPrefix(doc, "<entry") {
			t.Errorf("no %s in\n%s", want, doc)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	doc, err := Entry(sample(), nil)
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
