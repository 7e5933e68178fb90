package calendar

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/address"
)

// markup matches what plain text would hardly hold: an end tag, a line break, a tag with an attribute.
// "<ann@example.org>" and Outlook's "<https://example.org>" are not markup.
var markup = regexp.MustCompile(`(?i)</(?:a|b|i|u|s|p|em|strong|span|small|su[bp]|mark|del|div|font|[uo]l|li|h[1-6]|table|html-blob)>|<br ?/?>|<p>|` +
	`<(?:a|i|p|img|span|div)\s+[\w-]+=`)

// blocks are the elements that end a line themselves.
var blocks = map[string]bool{
	"br": true, "p": true, "div": true, "ul": true, "ol": true, "li": true, "hr": true, "blockquote": true,
	"h1": true, "h2": true, "h3": true, "h4": true, "h5": true, "h6": true, "pre": true,
	"table": true, "thead": true, "tbody": true, "tr": true, "td": true, "th": true,
}

// Description returns unsanitized HTML for a description that is plain text, Markdown or HTML, or, as
// Google Calendar writes it, a mixture. Line breaks are kept and bare addresses become links.
func Description(text string) string {
	isHTML := func() bool { return strings.Contains(text, "<") && markup.MatchString(text) }
	if !isHTML() {
		text = decodeEntities(text) // sites strip the tags and leave these, or escape the tags too
	}
	switch {
	case isHTML():
		return fromMixture(text)
	case isMarkdown(text):
		return fromMarkdown(text)
	}
	var b strings.Builder
	b.Grow(len(text) + len(text)/4)
	writeLinkedText(&b, text)
	return b.String()
}

// fromMixture treats what lies between the tags as plain text.
func fromMixture(text string) string {
	var b strings.Builder
	var pending string // text whose last line break depends on the tag that follows
	verbatim, afterBlock := "", true
	z := html.NewTokenizer(strings.NewReader(text))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		if kind == html.TextToken && verbatim == "" {
			if pending += string(z.Text()); afterBlock {
				pending = strings.TrimLeft(pending, " \t\n")
			}
			continue
		}
		raw := string(z.Raw())
		tag, _ := z.TagName()
		name := string(tag)
		if afterBlock = blocks[name]; afterBlock {
			pending = strings.TrimRight(pending, " \t\n")
		}
		writeLinkedText(&b, pending)
		pending = ""
		b.WriteString(raw)
		if kind == html.EndTagToken && name == verbatim {
			verbatim = ""
		} else if kind == html.StartTagToken && verbatim == "" && (name == "a" || name == "pre" || name == "style" || name == "script") {
			verbatim = name
		}
	}
	writeLinkedText(&b, pending)
	return b.String()
}

var textEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", "<br>\n", "\r", "")

func writeLinkedText(b *strings.Builder, text string) {
	for {
		before, link, after := address.CutWeb(text)
		textEscapes.WriteString(b, before) //nolint:errcheck // A Builder does not fail.
		if link == "" {
			return
		}
		link = html.EscapeString(link)
		b.WriteString(`<a href="` + link + `">` + link + `</a>`)
		text = after
	}
}
