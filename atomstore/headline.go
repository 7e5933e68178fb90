package atomstore

import (
	"cmp"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/sanitize"
)

// Headline returns the title as plain text or, for an untitled entry, its first words.
func (e *Entry) Headline() string {
	if title := sanitize.Text(e.Title.HTML); title != "" {
		return shorten(title, 300)
	}
	return shorten(sanitize.Text(e.Body().HTML), 80)
}

// Byline returns the names of the authors, less any that is an e-mail address.
func (e *Entry) Byline() string {
	var names []string
	for _, p := range e.Authors {
		if p.Name != "" && !address.HasEmail(p.Name) {
			names = append(names, p.Name)
		}
	}
	return shorten(strings.Join(names, ", "), 200)
}

// Name returns the label, or else the term.
func (c Category) Name() string { return cmp.Or(c.Label, c.Term) }

// shorten cuts s to at most limit characters, at a space if there is one nearby.
func shorten(s string, limit int) string {
	count := 0
	for i := range s {
		if count++; count > limit {
			if space := strings.LastIndexByte(s[:i], ' '); space > i*2/3 {
				i = space
			}
			return s[:i] + "…"
		}
	}
	return s
}
