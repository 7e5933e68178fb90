package faulttest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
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

// realLargeFeeds are the kinds that people really have. Each must be stored whole, and published.
func realLargeFeeds(t *testing.T, vesper string) {
	testenv.Need(t, "sh") // for ulimit
	photo := func(size int) string {
		return `<img alt="A photo" src="data:image/jpeg;base64,/9j/` + strings.Repeat("AAAA", size/4) + `">`
	}
	notes := strings.Repeat("<p>"+strings.Repeat("word ", 200)+"</p>", 36)
	code := strings.Repeat(`<span class="k">return</span> `, 920)
	for name, c := range map[string]struct {
		feed, message   string
		entries, photos int
	}{
		"a podcast of 37 MB": {"<rss><channel>" + numbered("<item><guid>%d</guid><title>Episode %[1]d</title><description><![CDATA["+notes+"]]></description></item>", 1020) + "</channel></rss>", "", 1020, 0},
		"16.5 MB of XHTML":   {"<feed>" + numbered(`<entry><id>%d</id><title>Post %[1]d</title><content type="xhtml"><div><pre>`+code+"</pre></div></content></entry>", 600) + "</feed>", "", 600, 0},
		"two phone photos":   {atomFeed("Photos", post{id: 1, body: photo(4.25e6) + photo(4.25e6)}), "", 1, 2},
		"a photo of 60 MB":   {atomFeed("Photos", post{id: 1, body: photo(60e6) + photo(1e5)}), "a picture is left out", 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			workIn(t)
			w := newWeb(t)
			w.setFault("/feed", document(c.feed))
			tree{"config.ini": "[Planet]\nname = Large\n[" + w.URL + "/feed]\n"}.restore(t)
			out, err := capped(vesper).CombinedOutput()
			stored, _ := filepath.Glob("cache/entries/*/*.atom")
			if err != nil || len(stored) != c.entries || !bytes.Contains(out, []byte(c.message)) || c.message == "" && len(out) > 0 {
				t.Fatalf("%v, with %d entries stored:\n%.500s", err, len(stored), out)
			}
			page, err := os.ReadFile("output/index.html")
			if check(t, err); bytes.Count(page, []byte("data:image/jpeg")) != c.photos {
				t.Errorf("the front page does not have %d photos", c.photos)
			}
		})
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
