package readinglist

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	base    = "https://me:secret@lists.example/all/list"
	oneFeed = "https://one.example/feed?a=1&copy=2"
)

type options = map[string]string

var (
	one = Member{oneFeed, options{"name": "Café, Bar", "link": "https://one.example/"}}
	two = Member{"https://lists.example/all/feeds/two.xml", options{"name": "Two"}}
)

func sample(t testing.TB, kind string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/list." + kind)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expect(t *testing.T, kind, text string, want ...Member) {
	t.Helper()
	got, err := Parse(kind, []byte(text), "", base)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%q: %v; -want +got:\n%s", text, err, diff)
	}
}

func TestOPML(t *testing.T) {
	text := sample(t, "opml")
	for _, text := range []string{text, strings.ReplaceAll(text, "&amp;", "&"), strings.ReplaceAll(text, "é", "\xe9")} {
		expect(t, "opml", text, one, two,
			Member{"https://lists.example/more", options{"name": "More", "content_type": "opml"}},
			Member{"https://far.example/all.opml", options{"content_type": "opml"}})
	}
}

func TestFOAF(t *testing.T) {
	expect(t, "foaf", sample(t, "foaf"), one, two,
		Member{"https://three.example/rss", options{"name": "three", "link": "https://three.example/"}},
		Member{"https://four.example/", options{"link": "https://four.example/"}})
}

func TestCSV(t *testing.T) {
	text := sample(t, "csv")
	_, rows, _ := strings.Cut(text, "\n")
	semicolons := "URL; Name ;LINK\n" + oneFeed + ";Café, Bar;https://one.example/\n;;\n\nfeeds/two.xml;Two\n"
	for _, text := range []string{
		text, rows, strings.TrimSpace(text), semicolons,
		"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"Our feeds, this year\n\n" + strings.ReplaceAll(semicolons, ";", "\t") + "2 in all\n",
		"link,url,name\nhttps://one.example/," + oneFeed + ",\"Café,\nBar\x00\"\n,feeds/two.xml,Two\n",
		"name,link,feed\n\"Café, Bar\",https://one.example/," + oneFeed + "\nTwo,,feeds/two.xml\n",
	} {
		expect(t, "csv", text, one, two)
	}
	expect(t, "csv", "xmpp:h?;node=a\n# off\nwww.h.example/feed", Member{Address: "xmpp:h?;node=a"}, Member{Address: "http://www.h.example/feed"})
	expect(t, "csv", "url,name\nhttp://h/,The \"H\" blog\n", Member{"http://h/", options{"name": `The "H" blog`}})
}

func TestConfig(t *testing.T) {
	expect(t, "config", "[Planet]\nname = P\nfilters = f.py?a=1\n[f.py]\nb = 2\n[DEFAULT]\nface = %(nick)s.png\n[http://a/]\nnick = a\n[http://a/]\nname: A\n",
		Member{"http://a/", options{"name": "A", "nick": "a", "face": "a.png"}})
	expect(t, "config", "title = P\n[two]\n  title = Two\n  feed = feeds/two.xml\n", two)
}

func TestBrokenListsAreErrors(t *testing.T) {
	for kind := range readers {
		for text, want := range map[string]string{
			" \n": "empty",
			"<!DOCTYPE html>\n<a href=\"http://h/\">Sign in</a>": "HTML page",
			"Service unavailable":                                kind,
			"<rss><channel/></rss>":                              kind,
		} {
			if got, err := Parse(kind, []byte(text), "", base); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s %q: got %v, %v", kind, text, got, err)
			}
		}
	}
	for _, c := range [][2]string{
		{"opml", "<opml><body/></opml>"},
		{"csv", "url,name\n"},
		{"csv", "url,name\nhttp://a/,A\nhttp://b"},
		{"csv", "url,name\nhttp://a/,A\nhttp://b/,\"B"},
		{"csv", "url,name\nhttp://a/,\"A\nhttp://b/,B\n"},
		{"config", "[http://a/]\nname = A\n[http://b"},
		{"yaml", "a"},
	} {
		if got, err := Parse(c[0], []byte(c[1]), "", base); err == nil {
			t.Errorf("%q: got %v", c, got)
		}
	}
}

func TestEveryCutOfXMLIsAnError(t *testing.T) {
	for _, kind := range []string{"opml", "foaf"} {
		text := strings.TrimSpace(sample(t, kind))
		for n := range len(text) {
			if got, err := Parse(kind, []byte(text[:n]), "", base); err == nil {
				t.Fatalf("%s cut at %d of %d: got %v", kind, n, len(text), got)
			}
		}
	}
}

func TestStrayQuoteNeverShortensTheList(t *testing.T) {
	for _, name := range []string{`text="12" records"`, `text="The "H" blog"`, `text="open`, `text='open`} {
		text := `<opml><body><outline ` + name + ` xmlUrl="http://a/"/><outline xmlUrl="http://b/"/></body></opml>`
		if got, err := Parse("opml", []byte(text), "", base); err == nil && len(got) != 2 {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, kind := range []string{"opml", "csv", "foaf"} {
		f.Add([]byte(sample(f, kind)))
	}
	f.Add([]byte("[DEFAULT]\na = %(b)s\n[feed.xml]\nb = 1\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for kind := range readers {
			members, err := Parse(kind, data, "", base)
			if (err == nil) != (len(members) > 0) {
				t.Fatalf("%s: %v, %v", kind, members, err)
			}
			seen := map[string]bool{"": true}
			for _, m := range members {
				if seen[m.Address] {
					t.Fatalf("%s: empty or repeated address %q", kind, m.Address)
				}
				seen[m.Address] = true
			}
		}
	})
}
