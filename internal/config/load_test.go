package config

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const head = "[Planet]\nname = P\n"

// inFolder moves to a new folder and writes files, given as name and text.
func inFolder(t testing.TB, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		if err := errors.Join(os.MkdirAll(filepath.Dir(files[i]), 0o755), os.WriteFile(files[i], []byte(files[i+1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func mustLoad(t testing.TB, paths ...string) *Config {
	t.Helper()
	c, err := Load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func loadText(t testing.TB, text string) *Config {
	t.Helper()
	inFolder(t, "config.ini", text)
	return mustLoad(t)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestVenusConfig(t *testing.T) {
	c := mustLoad(t, "testdata/venus.ini")
	if len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0].Message, "is repeated") {
		t.Errorf("warnings: %v", c.Warnings)
	}
	p := c.Planet
	equal(t, []string{p.Name, p.Link, p.OwnerName, p.OutputDir, p.CacheDirectory, p.DateFormat, p.Timezone.String()},
		[]string{"Planet Café", "https://planet.example/", "The Café Crew", "site/html", "cache", "%d %B %Y", "Europe/Berlin"})
	equal(t, []bool{p.DateFormatSet, p.NewDateFormatSet}, []bool{true, false})
	equal(t, p.Locales, []string{"de_DE", "de"})
	equal(t, p.LogLevel, slog.LevelDebug)

	if len(c.Sources) != 3 || len(c.Templates) != 2 {
		t.Fatalf("%d sources and %d templates", len(c.Sources), len(c.Templates))
	}
	one, two, list := c.Sources[0], c.Sources[1], c.Sources[2]
	equal(t, []string{one.URL, one.Name, one.Link, one.Face, one.ContentType, one.FutureDates, one.Timezone},
		[]string{"https://one.example/feed?a=%20;b#c", "Gaël & Tom&regina", "", "one.png", "html", "keep", ""})
	equal(t, fmt.Sprint(one.Exclude, two.Exclude), "[(?i)advert lottery] [(?i)advert]")
	equal(t, one.Filters, []Filter{
		{Name: "minhead.py", Args: []Arg{{Key: "min", Value: "4"}}, Pos: Pos{File: c.Files[0], Line: 14}},
		{Name: "excerpt.py", Args: []Arg{{Key: "width", Value: "200"}, {Key: "omit", Value: "img table"}}, Pos: Pos{File: c.Files[0], Line: 35}},
	})
	equal(t, []string{two.Address, two.URL, two.Name, two.FutureDates},
		[]string{"feed://two.example/rss", "http://two.example/rss", "Second name", "ignore_entry"})
	equal(t, []int64{one.MaxFeedSize, two.MaxFeedSize}, []int64{64 << 20, 2_000_000})
	equal(t, two.FeedTimeout, 7500*time.Millisecond)
	equal(t, two.IgnoreInFeed, []string{"updated", "xml:lang"})
	equal(t, list.Kind, KindOPML)
	equal(t, list.Options, map[string]string{
		"name": "The list", "content_type": "OPML", "items_per_feed": "3",
		"banner": "cups.png", "base": "site", "facewidth": "64", "future_dates": "keep",
	})

	index, atom := c.Templates[0], c.Templates[1]
	equal(t, []string{index.Output, atom.Output, atom.Filters[0].Name, atom.Filters[0].Tee}, []string{"index.html", "atom.xml", "tidy.sed", "plain.xml"})
	equal(t, []int{index.ItemsPerPage, atom.ItemsPerPage, len(index.Filters), atom.Pos.Line}, []int{60, 15, 0, 16})
}

func TestInheritance(t *testing.T) {
	c := loadText(t, "[PLANET]\nname = P\nlink = http://p/\nfilter = planet\nnew_feed_items = 1\nitems_per_feed = 1\n"+
		"[DEFAULT]\nfilter = default\nnew_feed_items = 2\nnick = none\nface = %(nick)s.png\nolder_pages = 9\n"+
		"[http://a/]\nnick = a\n[http://b/]\nfilter = own\nnew_feed_items = 3\n")
	var got []string
	for _, s := range c.Sources {
		got = append(got, fmt.Sprintf("%q %q %v %d %d %s", s.Name, s.Link, s.Filter, s.NewFeedItems, s.ItemsPerFeed, s.Face))
	}
	equal(t, got, []string{`"" "" [planet default] 2 1 a.png`, `"" "" [planet own] 3 1 none.png`})
	equal(t, c.Planet.OlderPages, 9)
}

func TestSeveralFiles(t *testing.T) {
	inFolder(t, "a.ini", head+"hide = http://h/1 tag:2\n[http://a/]\nname = A\nface = a.png\n",
		"b.ini", "[Planet]\nname = Q\nhide = tag:2\n \"3 at http://h\"\n[http://u:p@a/]\nname = B\n")
	c := mustLoad(t, "a.ini", "b.ini")
	equal(t, c.Planet.Hide, []string{"http://h/1", "tag:2", "3 at http://h"})
	s := c.Sources[0]
	equal(t, []string{c.Planet.Name, s.Address, s.URL, s.Name, s.Face}, []string{"Q", "http://a/", "http://u:p@a/", "B", "a.png"})
	equal(t, len(c.Sources), 1)
}

func TestLists(t *testing.T) {
	for text, want := range map[string][]string{
		"go rust":                {"go", "rust", "go rust"},
		"go":                     {"go"},
		"machine learning, go,":  {"machine learning", "go"},
		"open data\n  go":        {"open data", "go"},
		`"machine learning" c++`: {"machine learning", "c++"},
		"":                       nil,
	} {
		equal(t, loadText(t, head+"[http://a/]\ncategories = "+text).Sources[0].Categories, want)
	}
	equal(t, loadText(t, head).Planet.EmbedHosts, nil)
	equal(t, loadText(t, head+"embed_hosts =").Planet.EmbedHosts, []string{})
	equal(t, loadText(t, head+"embed_hosts = A.example, https://b.example/v").Planet.EmbedHosts, []string{"a.example", "b.example"})
}

func TestLooseSpellings(t *testing.T) {
	c := loadText(t, head+"timezone = america/new york\nitems_per_page = 30 # a page\nolder_pages =\npoll_interval = 1h 30m\n"+
		"xmpp_server = chat.example\nlocale = pt-br\nspider_threads = 1\nmax_feed_size = 1.5k\n[https://a.example/]")
	p := c.Planet
	equal(t, fmt.Sprintln(p.Timezone, p.ItemsPerPage, p.OlderPages, p.PollInterval, p.XMPPServer, p.Locales, p.SpiderThreads, c.Sources[0].MaxFeedSize),
		"America/New_York 30 4 1h30m0s chat.example:5222 [pt_BR] 512 1536\n")
}

func TestQuotedValues(t *testing.T) {
	c := loadText(t, head+"base = \"my site\"\noutput_dir = \"%(base)s/html\"\ntemplate_files = \"a.tmpl b.tmpl\"\n[http://a/]\nface = 'a.png'")
	equal(t, []string{c.Planet.OutputDir, c.Templates[0].Name, c.Templates[1].Name, c.Sources[0].Face, c.Sources[0].Options["face"]},
		[]string{"my site/html", "a.tmpl", "b.tmpl", "a.png", "a.png"})
}

func TestLocalSources(t *testing.T) {
	inFolder(t, "etc/c.ini", head+"[both.xml]\n[my feed.xml]\n[file:my%20feed.xml]\n[gone.xml]\n",
		"both.xml", "", "etc/both.xml", "", "etc/my feed.xml", "")
	c := mustLoad(t, "etc/c.ini")
	for i, want := range []string{"both.xml", "etc/my feed.xml", "etc/my feed.xml", "gone.xml"} {
		equal(t, c.Sources[i].Path, absolute(want))
	}
	if s := c.Sources[1]; s.Address != "my feed.xml" || !strings.HasPrefix(s.URL, "file:///") || !strings.HasSuffix(s.URL, "/etc/my%20feed.xml") {
		t.Errorf("address %q, URL %q", s.Address, s.URL)
	}
}

func TestThemeFolder(t *testing.T) {
	inFolder(t,
		"etc/c.ini", head+"output_theme = t\nitems_per_page = 5\ntemplate_files = mine/rss.xml.tmpl\nbill_of_materials = images/#{face} a.css\nfilters = f.sed\n",
		"etc/themes/t/config.ini", "[Planet]\nitems_per_page = 9\ndays_per_page = 2\ntemplate_files = index.html.tmpl rss.xml.xslt atom.xml.xslt\n"+
			"template_directories = ../common\nbill_of_materials = a.css\n[index.html.tmpl]\ndays_per_page = 7\n",
		"etc/themes/t/index.html.tmpl", "", "etc/themes/t/f.sed", "", "etc/themes/common/atom.xml.xslt", "", "mine/rss.xml.tmpl", "")
	c := mustLoad(t, "etc/c.ini")
	var got []string
	for _, tm := range c.Templates {
		got = append(got, fmt.Sprint(filepath.ToSlash(tm.Path), " ", tm.ItemsPerPage, tm.DaysPerPage))
	}
	equal(t, got, []string{"etc/themes/t/index.html.tmpl 5 7", "mine/rss.xml.tmpl 5 2", "etc/themes/common/atom.xml.xslt 5 2"})
	equal(t, c.Files, []string{"etc/c.ini", filepath.FromSlash("etc/themes/t/config.ini")})
	equal(t, []string{c.Materials.Files[0].Pattern, c.Materials.Files[1].Pattern}, []string{"a.css", "images/#{face}"})
	equal(t, c.layout.everywhere.Filters[0].Path, absolute("etc/themes/t/f.sed"))
	equal(t, len(c.Warnings)+len(c.Sources), 0)

	equal(t, loadText(t, head+"output_theme = compact").Theme.VenusBundled, false)
	equal(t, loadText(t, head+"output_theme = themes/asf").Theme.VenusBundled, true)
}

func TestPluto(t *testing.T) {
	c := loadText(t, "title = Planet P\nurl = http://p/\n\n[one]\n  title = One\n  link = http://one/\n  feed = http://one/f # new\n  avatar = 1.png\n"+
		"[two]\n  feed = http://two/f\n[planet]\n  title = None\n")
	equal(t, []string{c.Planet.Name, c.Planet.Link, c.Sources[0].URL, c.Sources[0].Name}, []string{"Planet P", "http://p/", "http://one/f", "One"})
	equal(t, c.Sources[0].Options, map[string]string{"title": "One", "name": "One", "link": "http://one/", "avatar": "1.png"})
	equal(t, c.Sources[1].Options, map[string]string{})
	equal(t, c.Warnings[0].Message, "[planet] has no feed, so it is not a source")
}

func BenchmarkLoad(b *testing.B) {
	for _, size := range []struct{ sources, patterns int }{{5000, 0}, {50000, 0}, {900, 500}} {
		b.Run(fmt.Sprintf("sources=%d,patterns=%d", size.sources, size.patterns), func(b *testing.B) {
			var text strings.Builder
			text.WriteString(head + "[DEFAULT]\nexclude =\n")
			for i := range size.patterns {
				fmt.Fprintf(&text, "  (?i)\\bcheap (pills|watches) %d\\b\n", i)
			}
			for i := range size.sources {
				fmt.Fprintf(&text, "\n[https://blog%d.example/feed.xml]\nname = Blog %d\n", i, i)
			}
			inFolder(b, "config.ini", text.String())
			b.ReportAllocs()
			for b.Loop() {
				mustLoad(b)
			}
		})
	}
}
