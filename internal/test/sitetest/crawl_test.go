package sitetest

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// A crawl is what a reader can reach from the front page, with no script.
type crawl struct {
	files fs.FS
	// ids holds the ids of each file that was reached.
	ids map[string]map[string]bool
	// outside holds the links that leave the site.
	outside map[string]bool
}

func crawlSite(t *testing.T, s site) *crawl {
	c := &crawl{files: os.DirFS(s.dir), ids: map[string]map[string]bool{}, outside: map[string]bool{}}
	c.visit(t, "the start", "index.html")
	return c
}

func (c *crawl) visit(t *testing.T, from, name string) {
	if c.ids[name] != nil {
		return
	}
	c.ids[name] = map[string]bool{}
	data, err := fs.ReadFile(c.files, name)
	if err != nil {
		t.Errorf("%s has a dead link: %v", from, err)
	}
	if path.Ext(name) != ".html" {
		return
	}
	document, err := html.Parse(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var links []string
	for node := range document.Descendants() {
		for _, attr := range node.Attr {
			switch {
			case attr.Key == "href" || attr.Key == "src":
				links = append(links, attr.Val)
			case attr.Key == "id" && c.ids[name][attr.Val]:
				t.Errorf("%s repeats the id %q", name, attr.Val)
			case attr.Key == "id":
				c.ids[name][attr.Val] = true
			}
		}
	}
	for _, link := range links {
		c.follow(t, name, link)
	}
}

func (c *crawl) follow(t *testing.T, from, link string) {
	u, err := url.Parse(link)
	if err != nil || link == "" || strings.HasPrefix(link, "/") {
		t.Errorf("%s has the link %q, which would not work from disk", from, link)
		return
	}
	if u.IsAbs() {
		c.outside[link] = true
		return
	}
	target := from
	if u.Path != "" {
		target = path.Join(path.Dir(from), u.Path)
	}
	c.visit(t, from, target)
	if u.Fragment != "" && !c.ids[target][u.Fragment] {
		t.Errorf("%s links to %s, which has no such id", from, link)
	}
}

func TestCrawl(t *testing.T) {
	eachTheme(t, func(t *testing.T, s site) {
		c := crawlSite(t, s)
		for _, pattern := range []string{"*.html", "*/*.html"} {
			pages, _ := fs.Glob(c.files, pattern)
			for _, page := range pages {
				if c.ids[page] == nil && page != "404.html" && path.Dir(page) != "embed" {
					t.Errorf("nothing leads to %s", page)
				}
			}
		}
		for _, link := range postLinks(t) {
			if !c.outside[link] {
				t.Errorf("nothing leads to the post %s", link)
			}
		}
	})
}

// postLinks returns the address of every post in the example's feeds and the backlog.
func postLinks(t *testing.T) []string {
	var links []string
	ids := regexp.MustCompile(`(?:<id>|<guid>|"id": ")(https://\w+\.example\.org/[\w-]+)`)
	feeds, _ := filepath.Glob(root + "/examples/planet/*")
	for _, feed := range feeds {
		data, _ := os.ReadFile(feed)
		for _, match := range ids.FindAllSubmatch(data, -1) {
			links = append(links, string(match[1]))
		}
	}
	if len(links) < 10 {
		t.Fatalf("found only these posts in the example: %v", links)
	}
	for i := range backlog {
		links = append(links, fmt.Sprint("https://log.example.org/", i))
	}
	return links
}

func TestCrawlSparsePlanets(t *testing.T) {
	for name, c := range map[string]struct{ source, front string }{
		"no sources":      {"", "No posts yet"},
		"calendars alone": {"[" + absolute(t, root+"/examples/planet/club-nights.ics") + "]", "Observing on the heath"},
		"posts alone":     {"[backlog.rss]", "Night 129"},
	} {
		t.Run(name, func(t *testing.T) {
			s := build(t, "[Planet]\nname = Sparse\n"+c.source+"\n")
			front, _ := fs.ReadFile(crawlSite(t, s).files, "index.html")
			if !bytes.Contains(front, []byte(c.front)) {
				t.Errorf("the front page lacks %q:\n%s", c.front, front)
			}
		})
	}
}
