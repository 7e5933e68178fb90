package sanitize

import (
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// maxOpen bounds the elements that a line tracks, and so the work for each end tag.
const maxOpen = 32

// Inline reduces a fragment to one line of HTML for a title or subtitle: text and balanced
// phrasing elements without attributes, safe inside a link or a heading. An image becomes its
// alt text. No address survives, so the result is the same for every base.
func Inline(fragment, base string) string {
	l := line{markup: true}
	return inlineGate().Sanitize(l.read(fragment))
}

// Text returns what a reader would see of a fragment, as one line of plain text.
// The result is not HTML: escape it before putting it on a page.
func Text(fragment string) string {
	if isTidyLine(fragment) {
		return fragment
	}
	var l line
	l.out.Grow(min(len(fragment), 16<<10)) // the result keeps this room, and a long fragment may have little text
	return l.read(fragment)
}

// TextStart returns the first size bytes of what [Text] would, and reads no further than it must.
func TextStart(fragment string, size int) string {
	l := line{enough: size}
	l.out.Grow(min(len(fragment), 2*size))
	text := l.read(fragment)
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

// isTidyLine reports whether s is one line of text already, with no markup and single spaces.
func isTidyLine(s string) bool {
	blank := true
	for i := range len(s) {
		c := s[i]
		if c < ' ' || c == '<' || c == '&' || c == ' ' && blank {
			return false
		}
		blank = c == ' '
	}
	return !blank && cleanChars(s) == s
}

// A line collects the words of a fragment. It works on tokens, as Inline and Text have no way
// to refuse a tree that is too deep.
type line struct {
	markup bool
	enough int // bytes, if not zero
	out    strings.Builder
	words  bool     // a word has been written
	gap    bool     // a space is due before the next one
	open   []string // phrasing elements
	shown  int      // how many of them are written: that waits for a word

	skip      string // the element whose content is being left out
	skipDepth int
}

func (l *line) read(s string) string {
	if !strings.Contains(s, "<") {
		l.text(html.UnescapeString(s))
		return l.out.String()
	}
	z := tokenize(s)
	for kind, worn := z.Next(), false; kind != html.ErrorToken; kind = z.Next() {
		size := len(z.Raw())
		text := s[:size]
		if s = s[size:]; kind == html.TextToken {
			if decoded := z.Text(); string(decoded) != text { // most needs no copy
				text = string(decoded)
			}
			if l.text(text); l.enough > 0 && l.out.Len() >= l.enough {
				return l.out.String()
			}
			continue
		}
		t := z.Token()
		switch kind {
		case html.StartTagToken, html.SelfClosingTagToken:
			if !rawText[t.Data] || kind == html.SelfClosingTagToken {
				z.NextIsNotRawText()
			}
			l.start(t)
		case html.EndTagToken:
			l.end(t.Data)
		}
		// After a tag with a great many attributes, the tokenizer pays for them at every tag.
		if worn = worn || size > 4096; worn && (kind == html.EndTagToken || !rawText[t.Data]) {
			z, worn = tokenize(s), false
		}
	}
	// A tag that never ends is text, as in "a<b", unless it looks like markup that was cut short.
	if !strings.HasPrefix(s, "</") && !strings.Contains(s, `="`) {
		l.text(html.UnescapeString(s))
	}
	l.closeTo(0)
	return l.out.String()
}

func tokenize(s string) *html.Tokenizer {
	z := html.NewTokenizer(strings.NewReader(s))
	z.AllowCDATA(true) // as in SVG, and in titles that were escaped once too often
	return z
}

// endIsOptional lists elements whose end cannot be found without a tree.
var endIsOptional = set("p li dd dt tr td th thead tbody tfoot caption colgroup option rt rp html head body")

func (l *line) start(t html.Token) {
	name := t.Data
	empty := voids[name] || t.Type == html.SelfClosingTagToken
	switch {
	case l.skip != "":
		if name == l.skip && !empty {
			l.skipDepth++
		}
	case unseen[name] || name == "iframe" || name == "annotation" || isHidden(t.Attr) && !endIsOptional[name]:
		if !empty {
			l.skip, l.skipDepth = name, 1
		}
	case name == "img":
		if l.markup || isEmoji(t.Attr) {
			l.text(get(t.Attr, "alt"))
		}
	case separates(name):
		l.gap = true
	case l.markup && phrasing[name] && !empty && len(l.open) < maxOpen:
		l.open = append(l.open, name)
	}
}

// isEmoji reports whether an image stands for the characters in its alt text.
func isEmoji(attrs []html.Attribute) bool {
	class := get(attrs, "class")
	return strings.Contains(class, "emoji") || strings.Contains(class, "smiley")
}

func separates(name string) bool { return blocks[name] || tableParts[name] || name == "br" }

func (l *line) end(name string) {
	switch {
	case l.skip != "":
		if name == l.skip {
			if l.skipDepth--; l.skipDepth == 0 {
				l.skip = ""
			}
		}
	case separates(name):
		l.gap = true
	default:
		for i, open := range slices.Backward(l.open) {
			if open == name {
				l.closeTo(i)
				break
			}
		}
	}
}

func (l *line) closeTo(depth int) {
	for ; l.shown > depth; l.shown-- {
		l.out.WriteString("</" + l.open[l.shown-1] + ">")
	}
	l.open = l.open[:depth]
}

func (l *line) text(s string) {
	if l.skip != "" {
		return
	}
	s = cleanChars(s)
	if l.markup {
		s = textEscaper.Replace(s)
	}
	for s != "" {
		if isSpace(s[0]) {
			s, l.gap = s[1:], true
			continue
		}
		if l.gap && l.words {
			l.out.WriteByte(' ')
		}
		for ; l.shown < len(l.open); l.shown++ {
			l.out.WriteString("<" + l.open[l.shown] + ">")
		}
		n := tidyStart(s)
		l.out.WriteString(s[:n])
		s, l.gap, l.words = s[n:], false, true
	}
}

// tidyStart returns the length of the words with which s starts, as far as single spaces part them.
// It tests several bytes at once, since a branch at every space costs more than all the rest.
func tidyStart(s string) int {
	const ones = 0x0101010101010101
	below := func(w, limit uint64) uint64 { return ^(w&(ones*0x7F) + ones*(0x80-limit) | w) & (ones * 0x80) }
	n := 1
	for ; n+8 < len(s); n += 7 {
		w := binary.LittleEndian.Uint64([]byte(s[n : n+8]))
		if blanks := below(w, ' '+1); blanks&(blanks>>8)|below(w, ' ') != 0 {
			break
		}
	}
	for n+1 < len(s) && s[n] >= ' ' && max(s[n], s[n+1]) > ' ' {
		n++
	}
	if n+1 == len(s) && s[n] > ' ' {
		n++
	}
	return n
}
