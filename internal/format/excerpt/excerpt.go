// Package excerpt shortens HTML.
package excerpt

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
)

// Options say how to shorten.
type Options struct {
	// Width is the most characters of text to keep. A run of white space is one.
	Width int
	// Ellipsis marks the cut.
	Ellipsis string
	// Omit names the elements that give way to their content. A picture that is left out takes its caption along.
	Omit []string
}

// Cut returns the start of a balanced fragment, cut where a line could break, then the ellipsis
// and the end tags that are due. A fragment that is short enough keeps all its text. Only the
// part that is kept is read.
func Cut(fragment string, o Options) string {
	return cutter{room: o.Width, ellipsis: o.Ellipsis, omit: o.Omit}.cut(fragment)
}

// A cutter shortens balanced HTML.
type cutter struct {
	room     int // characters still to take
	ellipsis string
	omit     []string

	out         []byte
	open        []string
	gap         bool // white space has followed the last word
	lostPicture bool // one has been left out since the last word
	// The cut falls after the last word, so that no empty paragraph or list item comes before it.
	wordEnd  int
	wordOpen []string
}

func (c cutter) cut(fragment string) string {
	z := html.NewTokenizer(strings.NewReader(fragment))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		raw := string(z.Raw())
		if kind != html.TextToken {
			c.tag(z, kind, raw)
		} else if !c.text(raw, string(z.Text())) {
			c.out, c.open = append(c.out[:c.wordEnd], c.ellipsis...), c.wordOpen
			break
		}
	}
	for _, name := range slices.Backward(c.open) {
		c.out = append(c.out, "</"+name+">"...)
	}
	return string(c.out)
}

func (c *cutter) tag(z *html.Tokenizer, kind html.TokenType, raw string) {
	t := z.Token()
	name := t.Data
	if kind == html.StartTagToken && (name == "script" || name == "style" || c.lostPicture && isCaption(t)) {
		skip(z, name)
		return
	}
	z.NextIsNotRawText()
	switch {
	case slices.Contains(c.omit, name):
		c.lostPicture = c.lostPicture || name == "img" || name == "video" || name == "iframe"
		if name == "p" || name == "br" || name == "div" || name == "li" {
			c.out, c.gap = append(c.out, ' '), true // or the words on either side would join
		}
		return
	case kind == html.StartTagToken && !htmltext.IsVoid(name):
		c.open = append(c.open, name)
	case kind == html.EndTagToken:
		if len(c.open) == 0 || c.open[len(c.open)-1] != name {
			return
		}
		c.open = c.open[:len(c.open)-1]
	}
	c.out = append(c.out, raw...)
}

// isCaption knows HTML's captions, and those of WordPress's classic editor.
func isCaption(t html.Token) bool {
	return t.Data == "figcaption" || !htmltext.IsVoid(t.Data) && slices.Contains(strings.Fields(htmltext.Attr(t.Attr, "class")), "wp-caption-text")
}

// skip reads on to the end of the element that has just started.
func skip(z *html.Tokenizer, name string) {
	for depth := 1; depth > 0 && z.Next() != html.ErrorToken; {
		switch t := z.Token(); {
		case t.Type == html.StartTagToken && t.Data == name:
			depth++
		case t.Type == html.EndTagToken && t.Data == name:
			depth--
		}
	}
}

// text takes as much of a run of text as there is room for, and reports whether that was all.
func (c *cutter) text(raw, text string) bool {
	end, whole := c.take(text)
	if end > 0 {
		c.wordOpen, c.lostPicture = append(c.wordOpen[:0], c.open...), false
	}
	if !whole {
		raw = htmltext.Escape(text[:end])
	}
	if end > 0 {
		c.wordEnd = len(c.out) + len(strings.TrimRightFunc(raw, unicode.IsSpace))
	}
	c.out = append(c.out, raw...)
	return whole
}

// take returns the end of the last word of text that there is room for.
func (c *cutter) take(text string) (end int, whole bool) {
	for rest, state := text, -1; rest != ""; {
		start := len(text) - len(rest)
		var segment string
		segment, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		if word := strings.TrimRightFunc(segment, unicode.IsSpace); word != "" {
			first := end == 0 && c.wordEnd == 0
			size := utf8.RuneCountInString(word)
			if c.gap && !first {
				size++
			}
			if size > c.room && first {
				return start + clusters(word, c.room), false
			} else if size > c.room {
				return end, false
			}
			c.room, end = c.room-size, start+len(word)
		}
		c.gap = end != start+len(segment)
	}
	return end, true
}

// clusters returns the length of the first n characters of a word that has to be split, as in
// Thai, which has no spaces. An accent stays with its letter.
func clusters(word string, n int) int {
	rest := word
	for state := -1; n > 0 && rest != ""; n-- {
		_, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	return len(word) - len(rest)
}
