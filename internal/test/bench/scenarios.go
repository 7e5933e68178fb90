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
	show("500 feeds, first run", median(ours))
	show("    sfeed", median(peer))
	b.atLeast("times as fast as sfeed", median(peer).Wall/median(ours).Wall, 3)
	b.atMost("peak MB", median(ours).MB, 100)
	return nil
}

// routine compares a young planet's usual runs with the floor.
func routine(b *bench) error {
	s := b.blogosphere(feeds, postsPerFeed, false)
	p, _, err := b.firstRuns(1, "routine", s.urls, posts)
	if err != nil {
		return err
	}
	var idle, busy series
	entries := posts
	for round := range b.shortRuns() {
		if err := idle.add(p, 0, entries); err != nil {
			return err
		}
		fresh := s.post(20, round)
		entries += fresh
		if err := busy.add(p, fresh, entries); err != nil {
			return err
		}
	}
	_, ratio := idle.show("10,000 stored posts, nothing new")
	b.atMost("times the floor", ratio, 1.5)
	r, ratio := busy.show("10,000 stored posts, 5% of feeds new")
	b.atMost("times the floor", ratio, 3.5)
	b.atMost("peak MB", r.MB, 100)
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
	show("500 feeds, first run", small)
	show("5,000 feeds, first run", large)
	b.atMost("times as long as 500", large.Wall/small.Wall, 12)
	b.atMost("peak MB", large.MB, 250)
	return nil
}

// longHistory compares a planet whose feeds once listed 400 posts each with one that has seen only 20.
func longHistory(b *bench) error {
	s := b.blogosphere(feeds, 20*postsPerFeed, false)
	old, _, err := b.firstRuns(1, "old", s.urls, 20*posts)
	if err != nil {
		return err
	}
	s.publish(postsPerFeed)
	if _, err := old.run(feeds, 20*posts); err != nil {
		return err
	}
	young, _, err := b.firstRuns(1, "young", s.urls, posts)
	if err != nil {
		return err
	}
	var idle, short, long series
	added := 0
	for round := range b.shortRuns() {
		if err := idle.add(old, 0, 20*posts+added); err != nil {
			return err
		}
		fresh := s.post(100, round)
		added += fresh
		if err := errors.Join(short.add(young, fresh, posts+added), long.add(old, fresh, 20*posts+added)); err != nil {
			return err
		}
	}
	_, ratio := idle.show("200,000 stored posts, nothing new")
	b.atMost("times the floor", ratio, 1.8)
	few, _ := short.show("10,000 stored posts, 1% of feeds new")
	many, _ := long.show("200,000 stored posts, 1% of feeds new")
	b.atMost("times as long as 10,000", many.Wall/few.Wall, 1.3)
	b.atMost("peak MB", many.MB, 250)

	// A CI job starts with what git holds of the store.
	cold, err := repeat(min(b.runs, 3), func(int) (result, error) {
		if err := errors.Join(os.RemoveAll(filepath.Join(old.dir, "cache", "index")), os.RemoveAll(filepath.Join(old.dir, "output"))); err != nil {
			return result{}, err
		}
		return old.run(0, 20*posts+added)
	})
	if err != nil {
		return err
	}
	show("200,000 stored posts, no index and no site", cold)
	b.atMost("peak MB", cold.MB, 250)
	return nil
}

func latency(b *bench) error {
	const delay, connections = 200 * time.Millisecond, 64
	p, _, err := b.firstRuns(1, "latency", b.blogosphere(feeds, postsPerFeed, false).urls, posts)
	if err != nil {
		return err
	}
	b.web.latency.Store(int64(delay))
	r, err := repeat(b.runs, func(int) (result, error) { return p.run(0, posts) })
	if err != nil {
		return err
	}
	show("500 feeds, 200 ms of latency, nothing new", r)
	b.atMost("times what 64 connections allow", r.Wall/((feeds+connections-1)/connections*delay).Seconds(), 1.5)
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
	show("200 feeds, 20,000 posts, first run", blogs)
	show("200 calendars, 20,000 events, first run", events)
	b.atMost("times as long as the posts", events.Wall/blogs.Wall, 2)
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
	show("30,000 records, first harvest", first)
	show("30,000 records, unchanged", again)
	b.atMost("share of the first harvest's time", again.Wall/first.Wall, 0.5)
	b.atMost("entries rewritten", float64(len(rewritten)), 0)
	b.atMost("peak MB", max(first.MB, again.MB), 300)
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
