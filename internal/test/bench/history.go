//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	// The feeds of an old planet once listed oldPerFeed posts each.
	oldPerFeed = 20 * postsPerFeed
	oldPosts   = feeds * oldPerFeed
)

// youngAndOld makes two planets of the same feeds. The old one has kept the posts that have left them.
func (b *bench) youngAndOld(name string) (s *blogosphere, young, old *planet, err error) {
	s = b.blogosphere(feeds, oldPerFeed, false)
	old, first, err := b.firstRuns(1, name+"-old", s.urls, oldPosts)
	if err != nil {
		return nil, nil, nil, err
	}
	show("A first run of 200,000 posts", first)
	s.publish(postsPerFeed)
	if _, err := old.run(feeds, oldPosts); err != nil {
		return nil, nil, nil, err
	}
	young, _, err = b.firstRuns(1, name+"-young", s.urls, posts)
	return s, young, old, err
}

// longHistory shows what the size of the store costs a run, and the commands.
func longHistory(b *bench) error {
	s, young, old, err := b.youngAndOld("history")
	if err != nil {
		return err
	}
	var short, long []result
	added := 0
	for round := range b.shortRuns() {
		fresh := s.post(100, round)
		added += fresh
		few, err1 := young.run(fresh, posts+added)
		many, err2 := old.run(fresh, oldPosts+added)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		short, long = append(short, few), append(long, many)
	}
	few := show("A run with 1% of the feeds new, at 10,000 posts", median(short))
	many := show("A run with 1% of the feeds new, at 200,000 posts", median(long))
	b.atMost(many, fmt.Sprintf("times as long as at 10,000 (%v)", few.result), many.Wall/few.Wall, 2.5)
	b.atMost(many, "MB", many.MB, 250)
	return errors.Join(old.listAll(oldPosts+added), old.runInCI(oldPosts+added), old.takeDown(many.result))
}

// listAll times the listing of every post. cat of the stored files shows how fast such an output can be made.
func (p *planet) listAll(entries int) error {
	for _, args := range [][]string{{"posts"}, {"posts", "--json"}} {
		r, err := p.command(append(args, "--since", "1990-01-01")...)
		if err != nil {
			return err
		}
		if r.Output.Lines < entries*99/100 { // a few of the seeded posts are taken for duplicates
			return fmt.Errorf("%s printed %d lines for %d posts", args, r.Output.Lines, entries)
		}
		work := fmt.Sprintf("`%s` of all 200,000, which prints %d MB", strings.Join(args, " "), r.Output.Bytes/1e6)
		p.atMost(show(work, r), "MB", r.MB, 250)
	}
	r, err := measure(p.dir, "find", "cache/entries", "-type", "f", "-exec", "cat", "{}", "+")
	show(fmt.Sprintf("    cat of their files, which prints %d MB", r.Output.Bytes/1e6), r)
	return err
}

// runInCI times a run that starts with what git holds of the store.
func (p *planet) runInCI(entries int) error {
	if err := errors.Join(os.RemoveAll(filepath.Join(p.dir, "cache", "index")), os.RemoveAll(filepath.Join(p.dir, "output"))); err != nil {
		return err
	}
	r, err := p.run(0, entries)
	if err == nil {
		p.atMost(show("A run in CI, with 200,000 posts, no index and no site", r), "MB", r.MB, 250)
	}
	return err
}

// takeDown compares the commands that an operator waits for with a routine run. Each round picks another
// blog, and a post from the middle of its history, which has half the archive on either side.
func (p *planet) takeDown(routine result) error {
	post := func(round int) string { return postLink(round, -oldPerFeed/2) }
	for _, c := range []struct {
		command string
		of      func(round int) string
		says    string // only if it has found the post or source
	}{
		{"why", post, "archive/"},
		{"hide", post, "hidden: "},
		{"hide --undo", post, "no longer hidden"},
		{"erase", post, "erased: "},
		{"retire", func(round int) string { return p.urls[round] }, "retired"},
	} {
		r, err := repeat(p.runs, func(round int) (result, error) {
			r, err := p.command(append(strings.Fields(c.command), c.of(round))...)
			if err == nil && !strings.Contains(r.Output.Start, c.says) {
				err = fmt.Errorf("%s does not say %q:\n%s", c.command, c.says, r.Output.Start)
			}
			return r, err
		})
		if err != nil {
			return err
		}
		p.atMost(show("`"+c.command+"` at 200,000 posts", r), "times a run with 1% new", r.Wall/routine.Wall, 3)
	}
	return nil
}
