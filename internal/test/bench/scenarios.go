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

// routine takes both programs through a planet's usual runs, in turn, so that both meet the same machine.
func routine(b *bench) error {
	if _, err := exec.LookPath("sfeed_update"); err != nil {
		return errors.New("sfeed is not installed (Debian: apt install sfeed curl)")
	}
	works := []struct {
		name       string
		goal       float64
		ours, peer []result
	}{{name: "first run", goal: 3}, {name: "nothing new", goal: 40}, {name: "5% of feeds have one new post", goal: 20}}
	for round := range b.runs {
		s := b.blogosphere(feeds, postsPerFeed, true)
		p, err := b.planet(fmt.Sprint("routine-", round), s.urls, "")
		if err != nil {
			return err
		}
		for i := range works {
			documents, entries := []int{feeds, 0, 0}[i], posts
			if i == 2 {
				documents = s.post(20, round)
				entries += documents
			}
			ours, err := p.run(documents, entries)
			if err != nil {
				return err
			}
			peer, err := p.runPeer(entries)
			if err != nil {
				return err
			}
			works[i].ours, works[i].peer = append(works[i].ours, ours), append(works[i].peer, peer)
		}
	}
	text := newWriter(0, 0).body(1 << 20)
	fmt.Printf("a feed is about %d KB, and a post has a tag per %d bytes\n", len(blog(1, 0, 100*postsPerFeed))/100_000, len(text)/strings.Count(text, "<"))
	for _, w := range works {
		ours, peer := median(w.ours), median(w.peer)
		show("500 feeds, "+w.name, ours)
		show("    sfeed", peer)
		b.atLeast("times as fast as sfeed", peer.Wall/ours.Wall, w.goal)
		b.atMost("peak MB", ours.MB, 100)
	}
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
	var short, long []result
	added := 0
	for round := range 2*b.runs - 1 {
		fresh := s.post(100, round)
		added += fresh
		a, err1 := young.run(fresh, posts+added)
		z, err2 := old.run(fresh, 20*posts+added)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		short, long = append(short, a), append(long, z)
	}
	show("10,000 stored posts, 1% of feeds new", median(short))
	show("200,000 stored posts, 1% of feeds new", median(long))
	b.atMost("times as long as 10,000", median(long).Wall/median(short).Wall, 2)
	b.atMost("peak MB", median(long).MB, 250)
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
