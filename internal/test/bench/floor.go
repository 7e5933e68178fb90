//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// runFloor times the program in floor/, which makes a run's conditional requests and nothing else.
// It must come before Vesper's run, whose validators it shares, and be sent as many documents.
func (p *planet) runFloor(documents int) (result, error) {
	var requests strings.Builder
	for _, url := range p.urls {
		fmt.Fprintln(&requests, url, p.etags[url])
	}
	if err := os.WriteFile(filepath.Join(p.dir, "requests"), []byte(requests.String()), 0o666); err != nil {
		return result{}, err
	}
	p.web.sent.Store(0)
	r, err := measure(p.dir, p.floor, "requests")
	if sent := int(p.web.sent.Load()); err == nil && sent != documents {
		err = fmt.Errorf("the floor fetched %d documents, want %d", sent, documents)
	}
	return r, err
}

// A series is one kind of run, several times, each just after the floor's.
type series struct{ ours, floor []result }

func (s *series) add(p *planet, documents, entries int) error {
	floor, err := p.runFloor(documents)
	if err != nil {
		return err
	}
	ours, err := p.run(documents, entries)
	s.ours, s.floor = append(s.ours, ours), append(s.floor, floor)
	return err
}

// show prints the medians, and returns Vesper's and its ratio to the floor's.
func (s *series) show(work string) (ours result, ratio float64) {
	ours, floor := median(s.ours), median(s.floor)
	show(work, ours)
	show("    the floor", floor)
	return ours, ours.Wall / floor.Wall
}
