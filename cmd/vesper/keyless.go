package main

import (
	"io"
	"os"

	"golang.org/x/term"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
)

// keyless writes whole lines through a function that takes keys out of them.
type keyless struct {
	io.Writer
	hide func(string) string
}

// unlessTerminal hides keys in what goes to a pipe or a file, since CI publishes its logs.
func unlessTerminal(f *os.File, hide func(string) string) io.Writer {
	if term.IsTerminal(int(f.Fd())) {
		return f
	}
	return keyless{f, hide}
}

func (k keyless) Write(lines []byte) (int, error) {
	_, err := io.WriteString(k.Writer, k.hide(string(lines)))
	return len(lines), err
}

// sourceKeys are the keys of the sources that a command deals with. Its answers hide no others,
// since many a post's link ends in a hash.
type sourceKeys struct {
	// unread is a planet whose sources have yet to be added. A routine run prints nothing.
	unread *planet.Planet
	all    []address.Key
}

func (s *sourceKeys) add(addresses ...string) {
	for _, a := range addresses {
		s.all = append(s.all, address.Keys(a)...)
	}
}

func (s *sourceKeys) hide(text string) string {
	if s.unread != nil {
		sources, err := s.unread.Sources()
		if err != nil {
			return address.WithoutKeys(text)
		}
		for _, source := range sources {
			if !source.Public {
				s.add(source.Addresses()...)
			}
		}
		s.unread = nil
	}
	return address.WithoutThese(s.all, text)
}
