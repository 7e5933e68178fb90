//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const postsPerFeed = 20

// A blogosphere is a number of feeds on the web.
type blogosphere struct {
	web    *web
	urls   []string
	newest []int // by feed
	plain  bool  // the peer will read it too
}

func (b *bench) blogosphere(feeds, posts int, forPeer bool) *blogosphere {
	s := &blogosphere{web: b.web, newest: make([]int, feeds), plain: forPeer}
	for id := range feeds {
		s.urls = append(s.urls, b.web.url(id, feedPath(id)))
	}
	s.publish(posts)
	return s
}

func feedPath(id int) string { return fmt.Sprintf("/blog/%d.xml", id) }

// publish serves each feed's newest posts.
func (s *blogosphere) publish(posts int) { each(len(s.urls), func(id int) { s.put(id, posts) }) }

func (s *blogosphere) put(id, posts int) {
	s.web.put(feedPath(id), "application/xml", blog(id, s.newest[id], posts), s.plain)
}

// post adds a post to one feed in every so many. Each round picks other feeds.
func (s *blogosphere) post(every, round int) (posts int) {
	for id := round % every; id < len(s.urls); id += every {
		s.newest[id]++
		s.put(id, postsPerFeed)
		posts++
	}
	return posts
}

// A planet is a folder with a config for Vesper and one for sfeed.
type planet struct {
	*bench
	dir  string
	urls []string
}

// planet makes a planet of sources, each with the given option lines.
func (b *bench) planet(name string, urls []string, options string) (*planet, error) {
	p := &planet{b, filepath.Join(b.dir, name), urls}
	var ini, rc strings.Builder
	fmt.Fprintf(&ini, "[Planet]\nname = Benchmark\nlink = https://planet.example.org/\n")
	fmt.Fprintf(&rc, "sfeedpath=%q\nmaxjobs=16\nfeeds() {\n", filepath.Join(p.dir, "sfeed"))
	for i, url := range urls {
		fmt.Fprintf(&ini, "\n[%s]\n%s", url, options)
		fmt.Fprintf(&rc, "\tfeed blog%d %s\n", i, url)
	}
	rc.WriteString("}\n")
	if err := os.Mkdir(p.dir, 0o777); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(p.dir, "sfeedrc"), []byte(rc.String()), 0o666); err != nil {
		return nil, err
	}
	return p, os.WriteFile(filepath.Join(p.dir, "config.ini"), []byte(ini.String()), 0o666)
}

// commandLine returns what runs Vesper with some arguments, at the benchmark's time.
func (b *bench) commandLine(args ...string) []string {
	return append([]string{b.vesper, "--now", now.Format(time.RFC3339)}, args...)
}

func (p *planet) command(args ...string) (result, error) {
	return measure(p.dir, p.commandLine(args...)...)
}

// run times Vesper, and checks that it was sent so many documents and now has so many entries.
func (p *planet) run(documents, entries int) (result, error) {
	p.web.sent.Store(0)
	r, err := p.command("--strict")
	if err != nil {
		return r, err
	}
	files, err := filepath.Glob(filepath.Join(p.dir, "cache", "entries", "*", "*.atom"))
	if sent := int(p.web.sent.Load()); err == nil && (sent != documents || len(files) != entries) {
		err = fmt.Errorf("vesper fetched %d documents and has %d entries, want %d and %d", sent, len(files), documents, entries)
	}
	return r, err
}

// runPeer times sfeed, and checks that its page has so many entries.
func (p *planet) runPeer(entries int) (result, error) {
	r, err := measure(p.dir, "sh", "-c", "sfeed_update ./sfeedrc >/dev/null 2>&1; sfeed_html sfeed/* >sfeed.html")
	if err != nil {
		return r, err
	}
	page, err := os.ReadFile(filepath.Join(p.dir, "sfeed.html"))
	if found := strings.Count(string(page), ".example.org/posts/"); err == nil && found != entries {
		err = fmt.Errorf("sfeed's page has %d entries, want %d", found, entries)
	}
	return r, err
}

// firstRuns times first runs, each in a new folder, and returns the last planet.
func (b *bench) firstRuns(runs int, name string, urls []string, entries int) (p *planet, r result, err error) {
	r, err = repeat(runs, func(i int) (result, error) {
		if p, err = b.planet(fmt.Sprint(name, "-", i), urls, ""); err != nil {
			return result{}, err
		}
		return p.run(len(urls), entries)
	})
	return p, r, err
}
