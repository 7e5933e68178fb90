//go:build linux

package main

import (
	"fmt"
	"strings"
)

// waits times, once each, all else that an operator or a reader waits for, on a young planet and an old one.
func waits(b *bench) error {
	s, young, old, err := b.youngAndOld("waits")
	if err != nil {
		return err
	}
	const newcomer = feeds // a blog that neither planet has
	b.web.put(feedPath(newcomer), "application/xml", blog(newcomer, 0, postsPerFeed), false)
	address := b.web.url(newcomer, feedPath(newcomer))

	var columns [2][]measurement
	for i, p := range []*planet{young, old} {
		commands, err := p.otherCommands(address)
		if err != nil {
			return err
		}
		served, err := p.serve(s.urls[1], address)
		if err != nil {
			return err
		}
		columns[i] = append(commands, served...)
	}
	fmt.Print("\n| Work | 10,000 posts | 200,000 posts |\n|---|---|---|\n")
	for i, m := range columns[0] {
		fmt.Printf("| %s | %v | %v |\n", m.work, m.result, columns[1][i].result)
	}
	return nil
}

// otherCommands leaves the planet with the sources and posts that it had.
func (p *planet) otherCommands(newcomer string) (all []measurement, err error) {
	addresses := strings.NewReplacer("URL", newcomer, "NEW", newcomer+"?moved")
	for _, line := range []string{
		"check", "status", "status --json", "events", "verify", "splice", "splice --force",
		"add URL", "move URL NEW", "remove NEW", "expunge --dry-run", "expunge", "expunge --undo", "splice",
	} {
		r, err := p.command(strings.Fields(addresses.Replace(line))...)
		if err != nil {
			return nil, err
		}
		all = append(all, show("`"+line+"`", r))
	}
	all[len(all)-1].work += " after that"
	return all, nil
}
