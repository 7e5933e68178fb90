package feed

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata")

const feedURL = "https://blog.example/feeds/all"

func fixtures(tb testing.TB) map[string]string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.*")
	if err != nil || len(paths) == 0 {
		tb.Fatal("no fixtures:", err)
	}
	docs := map[string]string{}
	for _, path := range paths {
		if name, ext, _ := strings.Cut(filepath.Base(path), "."); ext != "want" {
			docs[name] = readFile(tb, path)
		}
	}
	return docs
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// describe lists every field that is set, one a line.
func describe(b *strings.Builder, path string, v reflect.Value) {
	if v.IsZero() {
		return
	}
	if t, ok := v.Interface().(time.Time); ok {
		fmt.Fprintf(b, "%s = %s\n", path, t.Format(time.RFC3339Nano))
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		describe(b, path, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			describe(b, strings.TrimPrefix(path+"."+v.Type().Field(i).Name, "."), v.Field(i))
		}
	case reflect.Slice:
		for i := range v.Len() {
			describe(b, fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
	default:
		if value := fmt.Sprint(v); !strings.HasSuffix(path, ".Base") || value != feedURL {
			fmt.Fprintf(b, "%s = %s\n", path, strings.ReplaceAll(value, "\n", `\n`))
		}
	}
}

func outcome(doc string) string {
	d, err := Parse(doc, Options{URL: feedURL})
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	for _, e := range d.Entries {
		if cmp.Equal(e.Source.Feed, d.Feed) {
			e.Source.Feed = atomstore.Feed{}
		}
	}
	var b strings.Builder
	describe(&b, "", reflect.ValueOf(d))
	return b.String()
}

func TestFixtures(t *testing.T) {
	for name, doc := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			got, path := outcome(doc), filepath.Join("testdata", name+".want")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(readFile(t, path), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if diff := cmp.Diff(got, outcome("\uFEFF"+strings.ReplaceAll(doc, "\n", "\r\n"))); diff != "" {
				t.Errorf("with a BOM and CRLF:\n%s", diff)
			}
		})
	}
}

func TestOptions(t *testing.T) {
	doc := readFile(t, "testdata/options/feed.xml")
	for _, c := range []struct {
		options     Options
		has, hasNot string
	}{
		{Options{Ignore: []string{"id"}}, "Updated", "ID"},
		{Options{Ignore: []string{"author"}}, "ID", "Authors"},
		{Options{Ignore: []string{"updated"}}, "Published", "Updated"},
		{Options{Ignore: []string{"published"}}, "Updated", "Published"},
		{Options{Ignore: []string{"xml:lang"}}, "ID", "Lang"},
		{Options{TitleType: "html"}, "Title.HTML = <b>t</b>", "<b>s"},
		{Options{SummaryType: "text/html"}, "Summary.HTML = <b>s</b>", "<b>t"},
		{Options{ContentType: "text"}, "Content.HTML = &lt;b&gt;c", "<b>c"},
		{Options{NameType: "html"}, "Name = René", "eacute"},
		{Options{XMLBase: "feed_alternate"}, "Content.Base = https://site.example/\n", "wrong"},
		{Options{XMLBase: "entry_alternate"}, "Content.Base = https://site.example/1\n", "wrong"},
		{Options{XMLBase: "/x/", URL: "https://me:secret@blog.example/"}, "Content.Base = https://blog.example/x/\n", "secret"},
		{Options{URL: "file:///feed.xml"}, "URI = https://site.example/me\n", "file:"},
	} {
		d, err := Parse(doc, c.options)
		if err != nil {
			t.Fatal(err)
		}
		var b strings.Builder
		describe(&b, "", reflect.ValueOf(d.Entries[0]))
		if got := b.String(); !strings.Contains(got, c.has) || strings.Contains(got, c.hasNot) {
			t.Errorf("%+v: want %q and no %q in:\n%s", c.options, c.has, c.hasNot, got)
		}
	}
}

func TestPageOrFeed(t *testing.T) {
	const item = "<channel><title>T</title><item><title>One</title></item></channel></rss>"
	for _, c := range []struct {
		doc, mediaType string
		want           error
	}{
		{`<section><link rel="alternate" href="/feed"></section>`, "text/html; charset=utf-8", ErrHTML},
		{`<main>Hello</main>`, "TEXT/HTML", ErrHTML},
		{`<feed class="posts"></feed>`, "text/html", ErrHTML},
		{`Welcome`, "text/html", ErrHTML},
		{`<div><textarea><rss version="2.0">` + item + `</textarea><br></div>`, "text/html", ErrHTML},
		{`<p>Like so:<pre><code><rss version="2.0">` + item + `</code></pre>`, "text/html", ErrHTML},
		{`<p><!-- <rss version="2.0">` + item + ` -->`, "text/html", ErrHTML},
		{`<main>Hello</main>`, "application/xml", ErrNotFeed},
		{`<opml/>`, "text/html", errList},
		{`<rss>` + item, "text/html", nil},
		{`<pre>Notice: x<br><rss>` + item, "text/html", nil},
		{`<rss><channel><title>Nothing yet</title></channel></rss>`, "text/html", nil},
		{`<html><body><rss><channel><title>Nothing yet</title></channel></rss></body></html>`, "text/html", nil},
		{`{"version":"https://jsonfeed.org/version/1","items":[]}`, "text/html", nil},
	} {
		if _, err := Parse(c.doc, Options{MediaType: c.mediaType}); !errors.Is(err, c.want) {
			t.Errorf("%s as %s: got %v, want %v", c.doc, c.mediaType, err, c.want)
		}
	}
}

func TestLocalFileResolvesAgainstSelf(t *testing.T) {
	for _, doc := range []string{
		`<feed><link href="https://site.example/"/><link rel="self" href="https://blog.example/notes/feed"/><entry><link href="1"/></entry></feed>`,
		`<rss><channel><link>/</link><item><link>1</link></item><atom:link rel="self" href="https://blog.example/notes/feed"/></channel></rss>`,
		`{"title":"t","home_page_url":"https://site.example/","feed_url":"https://blog.example/notes/feed","items":[{"url":"1"}]}`,
	} {
		d, err := Parse(doc, Options{URL: "file:///srv/feed"})
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Entries[0].Link(); got != "https://blog.example/notes/1" {
			t.Errorf("%s: got %s", doc, got)
		}
	}
}

func TestEventSurvivesAnotherPlanet(t *testing.T) {
	sent := &atomstore.Entry{ID: "urn:x", Marks: atomstore.Backlog, Event: &atomstore.Event{
		Start: atomstore.EventTime{Wall: time.Date(2025, 7, 1, 18, 0, 0, 0, time.UTC), Zone: "Europe/Oslo"},
		Rules: []string{"FREQ=WEEKLY"},
	}}
	d, err := Parse(string(atomstore.Marshal(sent)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := d.Entries[0]; !cmp.Equal(got.Event, sent.Event) || got.Marks != 0 {
		t.Errorf("got event %+v and marks %v", got.Event, got.Marks)
	}
}

func TestLimits(t *testing.T) {
	rss := func(items string) string {
		return "<rss><channel>" + items + "<item><guid>ok</guid></item></channel></rss>"
	}
	json := func(items string) string { return `{"title":"t","items":[` + items + `{"id":"ok"}]}` }
	large := strings.Repeat("x", batch.MaxEntrySize+1)
	for _, c := range []struct{ doc, problem string }{
		{rss("<item><title>" + large + "</title></item>"), "8 MiB"},
		{json(`{"title":"` + large + `"},`), "8 MiB"},
		{rss("<item>" + strings.Repeat("<b>", 100_000) + "</item>"), "512"},
	} {
		d, err := Parse(c.doc, Options{})
		if err != nil || len(d.Entries) != 1 || d.Entries[0].ID != "ok" || !strings.Contains(fmt.Sprint(d.Problems), c.problem) {
			t.Errorf("%.30s: want one entry and a problem with %q, got error %v", c.doc, c.problem, err)
		}
	}
	for _, doc := range []string{rss(strings.Repeat("<item/>", maxEntries)), json(strings.Repeat("{},", maxEntries))} {
		if _, err := Parse(doc, Options{}); !errors.Is(err, errTooMany) {
			t.Errorf("%.30s: got %v", doc, err)
		}
	}
}

func TestPictureThatIsTooLargeCostsOnlyItself(t *testing.T) {
	photo := func(size int) string {
		return `<img alt="A photo" src="data:image/png;base64,` + strings.Repeat("A", size) + `"/>`
	}
	post := "<p>Before</p>" + photo(batch.MaxPictures) + photo(100) + "<p>After</p>"
	for _, doc := range []string{
		`<rss><channel><item><description><![CDATA[` + post + `]]></description></item></channel></rss>`,
		`<feed><entry><content type="xhtml"><div>` + post + `</div></content></entry></feed>`,
		`{"title":"t","items":[{"content_html":"` + strings.ReplaceAll(post, `"`, `\"`) + `"}]}`,
	} {
		d, err := Parse(doc, Options{})
		if err != nil || len(d.Entries) != 1 {
			t.Fatalf("%.20s: %v, %v", doc, err, d.Problems)
		}
		want := `<p>Before</p><img alt="A photo" src="">` + strings.Replace(photo(100), "/>", ">", 1) + "<p>After</p>"
		if got := strings.ReplaceAll(d.Entries[0].Body().HTML, "/>", ">"); got != want || !strings.Contains(fmt.Sprint(d.Problems), "entry 1: a picture is left out") {
			t.Errorf("%.20s: got %.300s, with problems %v", doc, got, d.Problems)
		}
	}
}

// A long document is held one entry at a time, and must come out as a short one does.
func TestLongDocumentReadsTheSame(t *testing.T) {
	padding := strings.Repeat(" ", 1<<20)
	for name, doc := range fixtures(t) {
		if strings.HasPrefix(doc, "<") {
			if diff := cmp.Diff(outcome(doc), outcome(strings.Replace(doc, ">", ">"+padding, 1))); diff != "" {
				t.Errorf("%s (-short +long):\n%s", name, diff)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, doc := range fixtures(f) {
		f.Add(doc)
	}
	f.Fuzz(func(t *testing.T, doc string) {
		d, err := Parse(doc, Options{URL: feedURL})
		if err != nil {
			if !errors.Is(err, ErrHTML) && !errors.Is(err, ErrNotFeed) && !errors.Is(err, xmltree.ErrCutOff) {
				t.Fatalf("a feed was lost: %v", err)
			}
			return
		}
		for _, e := range d.Entries {
			for _, l := range e.Links {
				if l.Rel == "" || l.Href == "" {
					t.Errorf("incomplete link %+v", l)
				}
			}
		}
	})
}

// BenchmarkParse reads a feed of 20 posts, of about 82 kB.
func BenchmarkParse(b *testing.B) {
	post := strings.Repeat(`&lt;p&gt;Some words about the week’s work, with &lt;a href="/x"&gt;a link&lt;/a&gt; to fill the line.&lt;/p&gt;`+"\n", 33)
	for _, format := range []string{"rss", "atom"} {
		parts := strings.Split(readFile(b, "testdata/benchmark/"+format+".xml"), "<!-- repeat -->")
		doc := parts[0] + strings.Repeat(strings.Replace(parts[1], "BODY", post, 1), 20) + parts[2]
		b.Run(format, func(b *testing.B) {
			b.SetBytes(int64(len(doc)))
			b.ReportAllocs()
			for b.Loop() {
				if d, err := Parse(doc, Options{URL: feedURL}); err != nil || len(d.Entries) != 20 {
					b.Fatal(err)
				}
			}
		})
	}
}
