package site

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/format/ical"
)

func TestLocationLink(t *testing.T) {
	for location, want := range map[string]string{
		"Zoom: https://zoom.example/j/1?pwd=a.": "https://zoom.example/j/1?pwd=a",
		"Https://meet.example/Wood":             "https://meet.example/Wood",
		"Online at meet.example.org/wood":       "https://meet.example.org/wood",
		"www.example.org":                       "https://www.example.org",
		"St.Mary/Hall":                          "",
		"javascript://x/%0aalert(1)":            "",
	} {
		if got := locationLink(location); got != want {
			t.Errorf("%q leads to %q, want %q", location, got, want)
		}
	}
}

func TestExcerptKeepsTheAddresses(t *testing.T) {
	words, meeting := strings.Repeat("word ", 38), "https://meet.example.org/j/123?pwd=abc"
	var many string
	for i := range 100 {
		many += fmt.Sprintf(" https://example.org/sponsor/%d", i)
	}
	for name, text := range map[string]string{
		"at the end":     words + words + "Join: " + meeting + ".",
		"across the cut": words + meeting + " " + words,
		"without spaces": strings.Repeat("語", 60) + meeting,
		"after many":     words + words + many + " " + meeting,
		"before many":    words + words + meeting + many,
	} {
		got := excerptWithLinks(text)
		if !slices.Contains(strings.Split(got, "\n"), meeting) || len(got) > ical.Excerpt+ical.ExcerptLinks*11/10 {
			t.Errorf("%s: %q", name, got)
		}
	}
}
