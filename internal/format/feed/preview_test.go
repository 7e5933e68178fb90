package feed

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestPreviewLinks(t *testing.T) {
	const (
		built    = `<link>http://localhost:4000/</link><item><guid>http://localhost:4000/a</guid><link>http://localhost:4000/a</link>`
		public   = `<link>https://blog.example/</link><item><link>https://blog.example/a</link>`
		loopback = "http://127.0.0.1:8000/feed"
	)
	for _, c := range []struct {
		name, head, body string
		options          Options
		has              []string
		problem          string
	}{
		{"the link option", built, `<a href="http://localhost:4000/b">b</a> <img src="c.png" srcset="http://localhost:4000/c.png 1x, http://localhost:4000/d.png 2x">`,
			Options{URL: loopback, Site: "https://site.example/"}, []string{
				"ID = http://localhost:4000/a", "Entries[0].Links[0].Href = https://site.example/a", "Feed.Links[0].Href = https://site.example/\n",
				"Base = https://site.example/a", `href="https://site.example/b"`, "https://site.example/c.png 1x, https://site.example/d.png 2x",
			}, ""},
		{"the feed's host", built, "", Options{URL: feedURL}, []string{"Href = https://blog.example/a"}, "now lead to blog.example"},
		{"no site", built, "", Options{URL: loopback}, []string{"Href = http://localhost:4000/a"}, "links lead to localhost:4000"},
		{"served there", built, "", Options{URL: "http://localhost:4000/feed", Site: "https://site.example/"}, []string{"Href = http://localhost:4000/a"}, ""},
		{"a picture", public, `<img src='http://127.0.0.1:2368/p.png'>`, Options{URL: feedURL}, []string{"src='https://blog.example/p.png'"}, ""},
		{"a picture beside a local feed", public, `<img src="http://localhost:81/p.png">`, Options{URL: loopback}, []string{"localhost:81/p.png"}, ""},
		{"a tutorial", public, `<a href="http://localhost:3000/">localhost:3000</a> <code>&lt;img src="http://localhost:3000/x"&gt;</code>`,
			Options{URL: feedURL}, []string{`href="http://localhost:3000/"`, `src="http://localhost:3000/x"`}, ""},
		{"a doubtful link", public, `<a href="http://localhost:1313/b/">my last post</a>`, Options{URL: feedURL}, []string{"localhost:1313/b/"}, "links lead to localhost:1313"},
		{"a doubtful link in a local copy", public, `<a href="http://localhost:1313/b/">my last post</a>`, Options{URL: loopback}, []string{"localhost:1313/b/"}, "links lead to localhost:1313"},
		{"no scheme", `<link>//localhost:1313/</link><item><link>//localhost:1313/a</link>`, `<a href=//localhost:1313/b>b</a><iframe src="//localhost:1313/c"></iframe>`,
			Options{URL: feedURL, Site: "https://site.example/"}, []string{"Href = https://site.example/a", "href=https://site.example/b>", `src="https://site.example/c"`}, ""},
		{"a lookalike", public, `<img src="https://localhost.example/p.png">`, Options{URL: feedURL}, []string{"https://localhost.example/p.png"}, ""},
	} {
		b, err := Parse("<rss><channel>"+c.head+"<description><![CDATA["+c.body+"]]></description></item></channel></rss>", c.options)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		describe(&got, "", reflect.ValueOf(b))
		for _, want := range c.has {
			if !strings.Contains(got.String(), want) {
				t.Errorf("%s: no %q in:\n%s", c.name, want, &got)
			}
		}
		if (c.problem == "") != (len(b.Problems) == 0) || !strings.Contains(fmt.Sprint(b.Problems), c.problem) {
			t.Errorf("%s: got problems %q, want %q", c.name, b.Problems, c.problem)
		}
	}
}
