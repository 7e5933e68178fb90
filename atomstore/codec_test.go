package atomstore_test

import (
	"bytes"
	"encoding/xml"
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil { // the command line is parsed later, and wins
			panic(err)
		}
	}
	m.Run()
}

// anyText is made of all that XML or HTML could take for something else.
var anyText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
	"word", " ", "\n", "\r", "\t", "<", ">", "&", `"`, "'", "&amp;", "&lt;", "&nbsp;", "&#39;", "<b>", "]]>", "<![CDATA[", "é", "🌳", "\u0085", "\uFEFF",
}), 0, 4), func(parts []string) string { return strings.Join(parts, "") })

func drawEntry(t *rapid.T) *atomstore.Entry {
	s := func() string { return anyText.Draw(t, "text") }
	few := func() int { return rapid.IntRange(0, 2).Draw(t, "count") }
	text := func() atomstore.Text {
		html := s()
		if !strings.ContainsAny(html, "<\n") { // see TestEscapedQuotesArePlainText
			html = strings.ReplaceAll(html, "&#39;", "'")
		}
		if html != "" {
			return atomstore.Text{HTML: html, Lang: s()}
		}
		return atomstore.Text{}
	}
	date := func() time.Time { return time.UnixMicro(rapid.Int64Range(-1e15, 1e17).Draw(t, "date")).UTC() }
	people := func() (people []atomstore.Person) {
		for range few() {
			people = append(people, atomstore.Person{Name: s(), Email: s(), URI: s()})
		}
		return people
	}
	links := func() (links []atomstore.Link) {
		for range few() {
			links = append(links, atomstore.Link{Rel: "alternate" + s(), Href: s(), Type: s(), Title: s(), Length: int64(few())})
		}
		return links
	}
	e := &atomstore.Entry{
		ID: s(), Title: text(), Summary: text(), Content: text(), Excerpt: text(), Rights: text(),
		Links: links(), Authors: people(), Contributors: people(), Publisher: s(),
		Updated: date(), Record: s(), Origin: s(),
		Marks: atomstore.Marks(rapid.IntRange(0, 15).Draw(t, "marks")),
		Source: atomstore.Source{Address: s(), Name: s(), Feed: atomstore.Feed{
			ID: s(), Title: text(), Subtitle: text(), Rights: text(), Links: links(), Authors: people(), Icon: s(), Logo: s(), Lang: s(),
		}},
	}
	for range few() {
		e.Published, e.Place = date(), date()
		e.Categories, e.Via = append(e.Categories, atomstore.Category{Term: s(), Scheme: s(), Label: s()}), append(e.Via, s())
		e.Replaced = append(e.Replaced, atomstore.Version{
			Title: text(), Summary: text(), Content: text(), Links: links(), Authors: people(), Categories: e.Categories, Until: date(),
		})
	}
	return e
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawEntry(t)
		data := atomstore.Marshal(want)
		lent := bytes.Clone(data)
		got, err := atomstore.Unmarshal(lent)
		if clear(lent); err != nil { // the entry must share no memory with its document
			t.Fatalf("%v\n%s", err, data)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("-want +got:\n%s\n%s", diff, data)
		}
		if again := atomstore.Marshal(got); !bytes.Equal(data, again) {
			t.Fatalf("written again, it is\n%s\nnot\n%s", again, data)
		}
		var other struct {
			ID string `xml:"http://www.w3.org/2005/Atom id"`
		}
		if err := xml.Unmarshal(data, &other); err != nil || other.ID != want.ID {
			t.Fatalf("encoding/xml reads the id %q, and %v\n%s", other.ID, err, data)
		}
	})
}

func TestEscapedQuotesArePlainText(t *testing.T) {
	data := string(atomstore.Marshal(&atomstore.Entry{Title: atomstore.Text{HTML: "It&#39;s &#34;oak&#34; &amp;#39;"}}))
	if want := `<title type="text">It's "oak" &amp;#39;</title>`; !strings.Contains(data, want) {
		t.Errorf("there is no %s in\n%s", want, data)
	}
}

func TestMarshalFillsInWhatAtomDemands(t *testing.T) {
	data := string(atomstore.Marshal(&atomstore.Entry{ID: "1", Source: atomstore.Source{Name: "Alder"}}))
	for _, want := range []string{"<title", "<updated>1970-01-01T00:00:00Z</updated>", "<content", "<name>Alder</name>"} {
		if !strings.Contains(data, want) {
			t.Errorf("there is no %s in\n%s", want, data)
		}
	}
}

func TestUnmarshalRefusesAnyPartOfAFile(t *testing.T) {
	data := bytes.TrimSpace(atomstore.Marshal(post("oak", 1)))
	for n := range len(data) {
		if _, err := atomstore.Unmarshal(data[:n]); err == nil {
			t.Fatalf("no error for\n%s", data[:n])
		}
	}
}
