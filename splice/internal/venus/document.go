package venus

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xhtml"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
	"github.com/vesper-planet/vesper/internal/version"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
)

// A document is the Atom feed that a stylesheet gets.
type document struct {
	xmlwrite.Writer
	in     *Input
	format func(time.Time) string
}

// Document returns the Atom feed that a stylesheet gets. It is dated by its newest post and not
// by the clock, so that a planet with nothing new keeps its bytes.
func (t *Template) Document(in *Input) ([]byte, error) {
	d := &document{xmlwrite.Writer{Buf: []byte(xmlwrite.Header)}, in, in.formatter(t.DateFormat)}
	d.Start("feed", "xmlns", xmlns.Atom, "xmlns:planet", xmlns.Planet)
	d.Element("title", in.Name)
	updated := time.Unix(0, 0)
	if len(in.Posts) > 0 && !in.Posts[0].Place.IsZero() {
		updated = in.Posts[0].Place
	}
	d.date(updated)
	d.Element("generator", "Vesper", "uri", version.Home)
	d.author(atomstore.Person{Name: cmp.Or(in.OwnerName, in.Name), Email: in.OwnerEmail})
	feed, feedType := t.feed(in)
	d.Optional("id", cmp.Or(feed, in.Link))
	d.link("self", feed, "application/"+feedType+"+xml")
	d.link("hub", in.Hub, "")
	d.link("alternate", in.Link, "")
	for _, s := range in.Sources {
		d.source("planet:source", s)
	}
	for _, p := range in.Posts {
		if err := d.entry(p); err != nil {
			return nil, fmt.Errorf("%s: %.100q: %w", p.From.Address, p.ID, err)
		}
	}
	d.End()
	// Venus's RSS stylesheet prints titles into CDATA unescaped. A word joiner, which does not
	// show, keeps a post from ending that section and going on with markup of its own.
	return bytes.ReplaceAll(d.Buf, []byte("]]&gt;"), []byte("]]\u2060&gt;")), nil
}

func (d *document) entry(p Post) error {
	// Stylesheets take their day headings from updated, so it must be what orders the river.
	e := atomstore.Entry{
		ID: p.ID, Title: p.Title, Summary: p.Summary, Content: p.Content, Excerpt: p.Excerpt, Rights: p.Rights,
		Links: p.Links, Authors: p.Authors, Contributors: p.Contributors, Categories: p.Categories,
		Published: p.Published, Updated: p.Place.Truncate(time.Second),
	}
	text, err := venusxml.Entry(&e, venusxml.Settings{FormatDate: d.format})
	if err != nil || tooDeep(text) { // it keeps its words, and the planet its page
		for _, t := range []*atomstore.Text{&e.Title, &e.Summary, &e.Content, &e.Excerpt, &e.Rights} {
			t.HTML = html.EscapeString(sanitize.Text(t.HTML))
		}
		text, err = venusxml.Entry(&e, venusxml.Settings{FormatDate: d.format})
	}
	if err != nil {
		return err
	}
	// The entry ends with a source that says nothing. The full one takes its place.
	d.Buf = append(d.Buf, keepEndTags(text[:strings.LastIndex(text, "<source")])...)
	d.source("source", p.From)
	d.Buf = append(d.Buf, "</entry>\n"...)
	return nil
}

// maxDepth leaves room below 256, past which xsltproc refuses the whole document.
const maxDepth = 240

func tooDeep(xml string) bool {
	return strings.Count(xml, "</") >= maxDepth && xhtml.Depth(xml) > maxDepth
}

var (
	emptyElement = regexp.MustCompile(`<([a-z][a-z0-9]*)((?: [^\s=<>]+="[^"]*")*)(?:/>|></[a-z0-9]+>)`)
	// mayBeEmpty are HTML's void elements, and Atom's own.
	mayBeEmpty = strings.Fields("area br col hr img source track wbr category link name title")
)

// keepEndTags puts a comment in each empty element. A stylesheet that writes XML would otherwise
// make <iframe/> of it, which a browser reads as a start tag that swallows the rest of the page.
func keepEndTags(xml string) string {
	return emptyElement.ReplaceAllStringFunc(xml, func(element string) string {
		m := emptyElement.FindStringSubmatch(element)
		if slices.Contains(mayBeEmpty, m[1]) {
			return element
		}
		return "<" + m[1] + m[2] + "><!----></" + m[1] + ">"
	})
}

func (d *document) source(element string, s *catalog.Source) {
	f := &s.State.Feed
	d.Start(element)
	d.Element("id", sourceID(s))
	d.Optional("icon", s.Publishable(f.Icon))
	d.Optional("logo", s.Publishable(f.Logo))
	author := first(f.Authors)
	author.Name = cmp.Or(author.Name, s.Name)
	d.author(author)
	d.link("alternate", s.Link, "text/html")
	d.link("self", feeds.Address(s), "application/atom+xml")
	for _, l := range f.Links {
		if l.Rel == "license" { // stylesheets credit it under each post
			d.link(l.Rel, s.Publishable(l.Href), l.Type)
		}
	}
	d.text("rights", f.Rights.HTML)
	d.text("subtitle", f.Subtitle.HTML)
	d.text("title", cmp.Or(f.Title.HTML, html.EscapeString(s.Name)))
	if !s.LastPost.IsZero() {
		d.date(s.LastPost)
	}
	options := map[string]string{"css-id": venusxml.CSSID(s.Name), "message": d.in.Publish(message(s), s)}
	maps.Copy(options, s.Options)
	if options["name"] = s.Name; options["link"] != "" {
		options["link"] = s.Link // sanitized
	}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if venusxml.IsName(key) {
			d.Optional("planet:"+key, options[key])
		}
	}
	d.End()
}

func (d *document) date(t time.Time) {
	d.Element("updated", t.UTC().Format(time.RFC3339), "planet:format", d.format(t))
}

func (d *document) link(rel, href, mediaType string) {
	if href != "" {
		d.Element("link", "", "rel", rel, "href", href, "type", mediaType)
	}
}

func (d *document) author(p atomstore.Person) {
	d.Start("author")
	d.Element("name", p.Name)
	d.Optional("email", p.Email)
	d.Optional("uri", p.URI)
	d.End()
}

// text writes markup as XHTML, and the rest as bare text.
func (d *document) text(name, fragment string) {
	if strings.Contains(fragment, "<") {
		if div, err := xhtml.FromHTML(fragment); err == nil && !tooDeep(div) {
			d.Markup(name, div, "type", "xhtml")
			return
		}
	}
	d.Optional(name, sanitize.Text(fragment))
}
