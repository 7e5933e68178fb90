//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	feeds = 500
	posts = feeds * postsPerFeed
)

// firstRun takes Vesper and sfeed through a planet's first run, in turn, so that both meet the same machine.
func firstRun(b *bench) error {
	if _, err := exec.LookPath("sfeed_update"); err != nil {
		return errors.New("sfeed is not installed (Debian: apt install sfeed curl)")
	}
	s := b.blogosphere(feeds, postsPerFeed, true)
	var ours, peer []result
	for round := range b.runs {
		p, r, err := b.firstRuns(1, fmt.Sprint("first-", round), s.urls, posts)
		if err != nil {
			return err
		}
		other, err := p.runPeer(posts)
		if err != nil {
			return err
		}
		ours, peer = append(ours, r), append(peer, other)
	}
	text := newWriter(0, 0).body(1 << 20)
	fmt.Printf("a feed is about %d KB, and a post has a tag per %d bytes\n", len(blog(1, 0, 100*postsPerFeed))/100_000, len(text)/strings.Count(text, "<"))
	first := show("A first run of 500 feeds", median(ours))
	show("    sfeed", median(peer))
	b.atLeast(first, fmt.Sprintf("times the speed of sfeed (%v)", median(peer)), median(peer).Wall/median(ours).Wall, 2)
	b.atMost(first, "MB", median(ours).MB, 100)
	return nil
}

// latency times routine runs against hosts that are as slow to answer as real ones.
func latency(b *bench) error {
	const roundTrip = 300 * time.Millisecond
	s := b.blogosphere(feeds, postsPerFeed, false)
	p, _, err := b.firstRuns(1, "latency", s.urls, posts)
	if err != nil {
		return err
	}
	b.web.latency.Store(int64(roundTrip))
	idle, err := repeat(b.runs, func(int) (result, error) { return p.run(0, posts) })
	if err != nil {
		return err
	}
	entries := posts
	busy, err := repeat(b.runs, func(round int) (result, error) {
		fresh := s.post(20, round)
		entries += fresh
		return p.run(fresh, entries)
	})
	if err != nil {
		return err
	}
	b.atMost(show("500 feeds on 100 hosts that answer after 300 ms; nothing new", idle), "round trips", idle.Wall/roundTrip.Seconds(), 3)
	b.atMost(show("The same; 5% have a new post", busy), "round trips", busy.Wall/roundTrip.Seconds(), 4)
	return nil
}

func manyFeeds(b *bench) error {
	s := b.blogosphere(10*feeds, postsPerFeed, false)
	_, small, err := b.firstRuns(b.runs, "few", s.urls[:feeds], posts)
	if err != nil {
		return err
	}
	_, large, err := b.firstRuns(min(b.runs, 3), "many", s.urls, 10*posts)
	if err != nil {
		return err
	}
	show("A first run of 500 feeds", small)
	m := show("A first run of 5,000 feeds", large)
	b.atMost(m, "times as long as 500", large.Wall/small.Wall, 12)
	b.atMost(m, "MB", large.MB, 250)
	return nil
}

func calendars(b *bench) error {
	const sources, perSource = 200, 100
	urls := make([]string, sources)
	each(sources, func(id int) {
		path := fmt.Sprintf("/calendar/%d.ics", id)
		b.web.put(path, "text/calendar", calendar(id, perSource), false)
		urls[id] = b.web.url(id, path)
	})
	_, blogs, err := b.firstRuns(min(b.runs, 3), "blogs", b.blogosphere(sources, perSource, false).urls, sources*perSource)
	if err != nil {
		return err
	}
	_, events, err := b.firstRuns(min(b.runs, 3), "calendars", urls, sources*perSource)
	if err != nil {
		return err
	}
	show("A first run of 200 feeds of 100 posts", blogs)
	b.atMost(show("A first run of 200 calendars of 100 events", events), "times as long as so many posts", events.Wall/blogs.Wall, 2)
	return nil
}

func registry(b *bench) error {
	const records = 30_000
	index := []byte("<!DOCTYPE html><title>Registry</title>")
	for id := range records {
		index = fmt.Appendf(index, "<a href=\"%d.xml\"></a>\n", id)
	}
	each(records, func(id int) { b.web.put(fmt.Sprintf("/registry/%d.xml", id), "application/xml", record(id), false) })
	b.web.put("/registry/", "text/html", index, false)
	p, err := b.planet("registry", []string{b.web.url(0, "/registry/")}, "content_type = registry\n")
	if err != nil {
		return err
	}
	first, err := p.run(records+1, records)
	if err != nil {
		return err
	}
	harvested := time.Now()
	again, err := repeat(min(b.runs, 3), func(int) (result, error) { return p.run(0, records) })
	if err != nil {
		return err
	}
	files, _ := filepath.Glob(filepath.Join(p.dir, "cache", "entries", "*", "*"))
	rewritten := slices.DeleteFunc(files, func(file string) bool {
		info, err := os.Stat(file)
		return err == nil && info.ModTime().Before(harvested)
	})
	b.atMost(show("A first harvest of 30,000 records", first), "MB", first.MB, 300)
	m := show("The same, unchanged", again)
	b.atMost(m, "of the first one's time", again.Wall/first.Wall, 0.5)
	b.atMost(m, "entries rewritten", float64(len(rewritten)), 0)
	return nil
}

// huge shows how far one machine goes. It needs about 6 GB of disk and 3 GB of memory.
func huge(b *bench) error {
	const many = 60 * feeds
	s := b.blogosphere(many, postsPerFeed, false)
	p, first, err := b.firstRuns(1, "huge", s.urls, many*postsPerFeed)
	if err != nil {
		return err
	}
	show("30,000 feeds, first run", first)
	again, err := p.run(0, many*postsPerFeed)
	if err != nil {
		return err
	}
	show("30,000 feeds, nothing new", again)
	fresh := s.post(100, 0)
	again, err = p.run(fresh, many*postsPerFeed+fresh)
	if err == nil {
		show("30,000 feeds, 1% of feeds new", again)
	}
	return err
}
