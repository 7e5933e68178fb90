package faulttest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// Large feeds that are each below the limit take turns, so that together they fit in memory too.
func largeFeeds(t *testing.T, vesper string) {
	testenv.Need(t, "sh") // for ulimit
	workIn(t)
	var packed bytes.Buffer
	z, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	fmt.Fprint(z, "<rss><channel>", numbered("<item><guid>%d</guid><title>Post</title></item><!--"+strings.Repeat("filler ", 1<<20/7)+"-->", 30), "</channel></rss>")
	check(t, z.Close())
	w, config := newWeb(t), "[Planet]\nname = Large\nhost_connections = 8\n"
	for i := range 8 {
		w.setFault(fmt.Sprint("/", i), document(packed.String()))
		config += fmt.Sprintf("[%s/%d]\n", w.URL, i)
	}
	tree{"config.ini": config}.restore(t)
	out, err := capped(vesper).CombinedOutput()
	if stored, _ := filepath.Glob("cache/entries/*/*.atom"); err != nil || len(out) > 0 || len(stored) != 8*30 {
		t.Errorf("%v, with %d entries stored:\n%.500s", err, len(stored), out)
	}
}

// A source that is below the limits must not swell the store or the site.
func TestLargeInputsStaySmall(t *testing.T) {
	megabyte := strings.Repeat("word ", 1e6/5)
	posts := func(n int, body string, tags ...string) (posts []post) {
		for i := range n {
			p := dated(i, time.Duration(i+1)*time.Hour, tags...)
			p.body = body
			posts = append(posts, p)
		}
		return posts
	}
	head := "<subtitle>" + megabyte[:1e5] + "</subtitle>" + numbered("<author><name>%d "+megabyte[:500]+"</name></author>", 200)
	for name, c := range map[string]struct {
		feed, folder string
		entries, max int
	}{
		"a large head":   {strings.Replace(atomFeed("Head", posts(200, "")...), "<entry>", head+"<entry>", 1), "cache/", 200, 200 * 8e3},
		"60 tags":        {atomFeed("Tags", posts(4, megabyte, strings.Fields(numbered("tag%d ", 60))...)...), "output/", 4, 20e6},
		"large posts":    {atomFeed("Posts", posts(12, megabyte)...), "output/index.html", 12, 9e6},
		"a long address": {strings.Replace(atomFeed("Link", posts(1, "")...), `href="`, `href="https://example.org/`+strings.Repeat("x", 1e6), 1), "cache/", 1, 1e4},
	} {
		t.Run(name, func(t *testing.T) {
			workIn(t)
			tree{"config.ini": "[Planet]\nname = Large\n[feed.xml]\n", "feed.xml": c.feed}.restore(t)
			report, err := run(start, both)
			if check(t, err); report.Spider.Added != c.entries || len(report.News) > 0 {
				t.Fatalf("%d entries were added, with the news %q", report.Spider.Added, report.News)
			}
			files, size := readTree(t, "."), 0
			for name, data := range files {
				if strings.HasPrefix(name, c.folder) {
					size += len(data)
				}
			}
			if size > c.max {
				t.Errorf("%s has %d bytes, want at most %d", c.folder, size, c.max)
			}
			if shown := strings.Count(files["output/index.html"], "Revision 0."); shown != min(c.entries, 60) {
				t.Errorf("the front page has the start of %d posts", shown)
			}
		})
	}
}
