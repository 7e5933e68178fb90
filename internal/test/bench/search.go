//go:build linux

package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// searchReal measures the search on a planet of real posts.
func searchReal(b *bench) error {
	blogs, err := readBlogs(*realPosts)
	if err != nil {
		return err
	}
	var urls, titles []string
	for id, blog := range blogs {
		b.web.put(feedPath(id), "application/feed+json", blog.feed(), false)
		urls = append(urls, b.web.url(id, feedPath(id)))
		for _, post := range blog.Items {
			titles = append(titles, post.Title)
		}
	}
	p, err := b.planet("real", urls, "")
	if err != nil {
		return err
	}
	first, err := p.command()
	if err != nil {
		return err
	}
	built := show(fmt.Sprintf("%d real posts, first run", len(titles)), first)
	err = p.measureIndex(func(round int) {
		post := blogs[0].Items[round%len(blogs[0].Items)]
		post.ID, post.Title, post.Date = fmt.Sprint("new-", round), fmt.Sprint(post.Title, " ", round), now.Add(time.Duration(round-60)*time.Minute)
		post.URL = "https://example.org/" + post.ID
		blogs[0].Items = append(blogs[0].Items, post)
		b.web.put(feedPath(0), "application/feed+json", blogs[0].feed(), false)
	})
	if err != nil {
		return err
	}
	sizes, err := p.searchSizes(queriesFrom(titles))
	if err != nil {
		return err
	}
	b.atMost(built, "kB for a search, at the median", sizes[len(sizes)/2], 90)
	b.atMost(built, "kB at most", sizes[len(sizes)-1], 110)
	return nil
}

// searchLarge measures it on 200,000 made-up posts.
func searchLarge(b *bench) error {
	s := b.blogosphere(feeds, 20*postsPerFeed, false)
	p, first, err := b.firstRuns(1, "searched", s.urls, 20*posts)
	if err != nil {
		return err
	}
	built := show("200,000 posts, first run", first)
	s.publish(postsPerFeed)
	if err := p.measureIndex(func(round int) { s.post(100, round) }); err != nil {
		return err
	}
	var titles []string
	for id := range feeds {
		titles = append(titles, newWriter(id, -id%(20*postsPerFeed)).words(6))
	}
	sizes, err := p.searchSizes(queriesFrom(titles))
	if err != nil {
		return err
	}
	fmt.Printf("    %-48s %7.2f\n", "kB to the first results, at the median", sizes[len(sizes)/2])
	b.atMost(built, "kB to the first results, at most", sizes[len(sizes)-1], 300)
	sizes, err = p.searchSizes([]string{"mississippi"})
	if err != nil {
		return err
	}
	fmt.Printf("    %-48s %7.2f\n", "kB to tell that no post has a word", sizes[0])
	hiding, err := p.rewritten("hide", "https://blog7.example.org/posts/99700/")
	fmt.Printf("    %-48s %s\n", "of the index, hiding an old post rewrites", hiding)
	return err
}

// queriesFrom draws 60 searches of one to three neighbouring words from titles.
func queriesFrom(titles []string) (queries []string) {
	for r := rand.New(rand.NewPCG(1, 2)); len(queries) < 60; {
		if words, n := strings.Fields(titles[r.IntN(len(titles))]), 1+len(queries)%3; len(words) >= n {
			queries = append(queries, strings.Join(words[r.IntN(len(words)-n+1):][:n], " "))
		}
	}
	return queries
}

// A tally is some files of the index.
type tally struct {
	files int
	bytes int64
}

func (t tally) String() string {
	return fmt.Sprintf("%7.2f MB in %d files", float64(t.bytes)/1e6, t.files)
}

func (p *planet) indexDir() string { return filepath.Join(p.dir, "output", "search") }

func (p *planet) indexSince(since time.Time) (t tally, err error) {
	err = filepath.WalkDir(p.indexDir(), func(path string, _ fs.DirEntry, err error) error {
		info, statErr := os.Stat(path)
		if err = cmp.Or(err, statErr); err == nil && !info.IsDir() && info.ModTime().After(since) {
			t.files, t.bytes = t.files+1, t.bytes+info.Size()
		}
		return err
	})
	return t, err
}

// rewritten runs a command, and returns what it wrote of the index.
func (p *planet) rewritten(args ...string) (tally, error) {
	start := time.Now()
	if _, err := p.command(args...); err != nil {
		return tally{}, err
	}
	return p.indexSince(start)
}

// measureIndex prints the index's size, what it adds to a first run, and what a routine run rewrites of it.
func (p *planet) measureIndex(post func(round int)) error {
	whole, err := p.indexSince(time.Time{})
	if err != nil {
		return err
	}
	fmt.Printf("    %-48s %s\n", "the index", whole)
	if err := os.RemoveAll(p.indexDir()); err != nil {
		return err
	}
	alone, err := p.command("splice")
	if err != nil {
		return err
	}
	show("    a build that writes the index alone", alone)
	var rounds []tally
	for round := range p.shortRuns() {
		post(round)
		t, err := p.rewritten()
		if err != nil {
			return err
		}
		rounds = append(rounds, t)
	}
	slices.SortFunc(rounds, func(a, b tally) int { return cmp.Compare(a.bytes, b.bytes) })
	fmt.Printf("    %-48s %s\n", "a routine run rewrites, at the median", rounds[len(rounds)/2])
	fmt.Printf("    %-48s %s\n", "a routine run rewrites, at most", rounds[len(rounds)-1])
	return nil
}
