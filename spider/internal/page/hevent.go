package page

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/sanitize"
)

// readHEvents reads the microformat h-event.
func readHEvents(doc string) ([]listing, error) {
	if !strings.Contains(doc, "h-event") {
		return nil, nil
	}
	root, err := html.Parse(strings.NewReader(doc))
	if err != nil {
		return nil, fmt.Errorf("h-event: %w", err)
	}
	var listings []listing
	// Each level of events within events copies the text below it once more.
	const maxNesting = 3
	var walk func(n *html.Node, nesting int)
	walk = func(n *html.Node, nesting int) {
		classes := strings.Fields(attr(n, "class"))
		// An event that a post replies to, or likes, is not one that the page lists.
		if slices.Contains(classes, "h-event") && !containsAny(attr(n, "class"), []string{"-in-reply-to", "-like-of"}) {
			listings = append(listings, hEvent(n))
			nesting++
		}
		for c := n.FirstChild; c != nil && nesting < maxNesting; c = c.NextSibling {
			walk(c, nesting)
		}
	}
	walk(root, 0)
	return listings, nil
}

// properties holds the elements of a microformat by class.
type properties map[string][]*html.Node

// gather does not look inside other microformats, whose properties are their own.
func (p properties) gather(n *html.Node) {
	for c := range n.ChildNodes() {
		classes := strings.Fields(attr(c, "class"))
		for _, class := range classes {
			// One inside another of the same class adds nothing.
			if list := p[class]; len(list) == 0 || !within(c, list[len(list)-1]) {
				p[class] = append(list, c)
			}
		}
		if !slices.ContainsFunc(classes, rootClass.MatchString) {
			p.gather(c)
		}
	}
}

// rootClass names microformats in full, since style sheets have classes such as h-full and h-10.
var rootClass = regexp.MustCompile(`^h-(?:event|card|adr|geo|entry|cite|item|product|review)$`)

func within(n, ancestor *html.Node) bool {
	for a := range n.Ancestors() {
		if a == ancestor {
			return true
		}
	}
	return false
}

func (p properties) first(classes ...string) *html.Node {
	for _, class := range classes {
		if list := p[class]; len(list) > 0 {
			return list[0]
		}
	}
	return nil
}

func hEvent(n *html.Node) listing {
	p := properties{}
	p.gather(n)
	l := listing{
		name:      textValue(cmp.Or(p.first("p-name", "p-summary"), n)),
		location:  textValue(p.first("p-location")),
		organizer: textValue(p.first("p-organizer", "p-author")),
		start:     timeValue(p.first("dt-start"), ""),
		cancelled: containsAny(textValue(p.first("p-status")), []string{"cancel"}),
	}
	l.end = timeValue(p.first("dt-end"), l.start)
	if link := p.first("u-url"); link != nil {
		l.url = cmp.Or(attr(link, "href"), textValue(link))
	} else {
		l.url = cmp.Or(attr(p.first("p-name"), "href"), attr(n, "href"))
	}
	if d := p.first("e-content", "e-description", "p-description", "p-content", "p-summary"); d != nil {
		l.content = strings.TrimSpace(innerHTML(d))
	}
	for _, c := range p["p-category"] {
		if term := textValue(c); term != "" {
			l.categories = append(l.categories, term)
		}
	}
	return l
}

func textValue(n *html.Node) string {
	if n == nil {
		return ""
	}
	var value string
	switch n.Data {
	case "abbr":
		value = attr(n, "title")
	case "data", "input":
		value = attr(n, "value")
	case "img":
		value = attr(n, "alt")
	case "meta":
		value = attr(n, "content")
	}
	return clip(cmp.Or(value, sanitize.Text(innerHTML(n))))
}

var (
	isoTime   = regexp.MustCompile(`^(\d{4}-\d\d-\d\d).*?(Z|[+-]\d\d:?\d\d)?$`)
	clockOnly = regexp.MustCompile(`(?i)^\d\d?(:\d\d| ?[ap]\.?m)`)
)

// timeValue joins a date and a time that are in separate elements of class "value".
// A time alone is on the day, and at the offset, of start.
func timeValue(n *html.Node, start string) string {
	if n == nil {
		return ""
	}
	p := properties{}
	p.gather(n)
	var parts []string
	for _, v := range p["value"] {
		parts = append(parts, cmp.Or(attr(v, "datetime"), textValue(v)))
	}
	if len(parts) > 1 && clockOnly.MatchString(parts[0]) && isoTime.MatchString(parts[1]) {
		parts[0], parts[1] = parts[1], parts[0]
	}
	value := cmp.Or(strings.Join(parts, " "), attr(p.first("value-title"), "title"), attr(n, "datetime"), textValue(n))
	if m := isoTime.FindStringSubmatch(start); m != nil && clockOnly.MatchString(value) {
		if value = m[1] + " " + value; isoTime.FindStringSubmatch(strings.Join(strings.Fields(value), " "))[2] == "" {
			value += m[2]
		}
	}
	return value
}

func attr(n *html.Node, name string) string {
	if n == nil {
		return ""
	}
	return strings.TrimSpace(htmltext.Attr(n.Attr, name))
}

// innerHTML returns as much as can be written: Render refuses some trees that Parse builds.
func innerHTML(n *html.Node) string {
	var b strings.Builder
	for c := range n.ChildNodes() {
		if html.Render(&b, c) != nil {
			break
		}
	}
	return b.String()
}
