package view

import "github.com/vesper-planet/vesper/splice/internal/display"

// In lines of prose. The themes fold a long post at less than half of longLines, so that a guess
// of its height that is far off still leaves something to unfold.
const (
	longLines  = 75
	shortLines = 26 // a few paragraphs and a picture
)

// Long reports whether the post's content would fill several screens.
func (p *Post) Long() bool { return display.IsTaller(string(p.Content), longLines) }

// Short reports whether the post is a note with no title, as on a microblog.
func (p *Post) Short() bool { return p.Title == "" && !display.IsTaller(string(p.Content), shortLines) }

// Image is the post's first picture, or empty. A post behind a content warning has none.
func (p *Post) Image() string {
	if p.Warning != "" {
		return ""
	}
	if src := display.FirstPicture(string(p.Content)); src != "" {
		return src
	}
	for _, e := range p.Enclosures {
		if e.Kind == "image" {
			return e.Link
		}
	}
	return ""
}
