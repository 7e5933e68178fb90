package site

import (
	"bytes"
	"slices"
)

// markExtras marks the routes that the default theme has added to a Venus planet. Its config
// does not name them, so their paths may hold the operator's own files.
func (s *Site) markExtras(routes []*Route) {
	for _, r := range routes {
		r.Extra = s.options.Venus.Alone
	}
}

// signatures are what the theme's pages, the feeds and the calendars have near their start.
var signatures = []string{
	`<meta name="generator" content="Vesper"`,
	`>Vesper</generator>`,
	`<div class="v-embed `,
	`{"version":"https://jsonfeed.org/version/1.1","title":`,
	"vesperSearch([",
	"vesperCalendar(",
	"PRODID:-//Vesper//",
}

// Signed reports whether a file shows that Vesper wrote it, for when the record of that is lost.
func Signed(data []byte) bool {
	head := data[:min(len(data), 4<<10)]
	return slices.ContainsFunc(signatures, func(s string) bool { return bytes.Contains(head, []byte(s)) })
}
