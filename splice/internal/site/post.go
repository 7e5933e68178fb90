package site

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/excerpt"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/splice/internal/announce"
	"github.com/vesper-planet/vesper/splice/internal/datefmt"
	"github.com/vesper-planet/vesper/splice/internal/display"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// unreadable stands in for an entry whose file has gone since the index was read.
var unreadable atomstore.Entry

// date returns an item's place on the planet's clock.
func (s *Site) date(it *catalog.Item) time.Time {
	place := it.Place()
	if place.IsZero() {
		return place
	}
	return place.Truncate(time.Second).In(s.options.Timezone)
}

func (r *rendering) post(it *catalog.Item, e *atomstore.Entry) *view.Post {
	warning, body := excerpt.Warning(e.Title.HTML, e.Body().HTML)
	if body = r.amongPages(it, display.Body(body)); warning != "" {
		body = `<details class="v-warning"><summary>` + html.EscapeString(warning) + `</summary>` + body + `</details>`
	}
	p := &view.Post{
		Anchor:    "post-" + it.Name(),
		Title:     template.HTML(e.Title.HTML),
		Headline:  r.catalog.Headline(it),
		Link:      it.PublicLink(),
		Page:      r.link(pagePath(it)),
		Gone:      isGone(it),
		Wayback:   wayback(it),
		Date:      r.date(it),
		Content:   template.HTML(body),
		Warning:   warning,
		Lang:      cmp.Or(it.Source.Language, e.Body().Lang, e.Title.Lang),
		Rights:    template.HTML(address.WithoutEmail(e.Rights.HTML)),
		Source:    r.source(it.Source),
		Tags:      r.tagsOf(it),
		Stub:      it.Marks.Has(atomstore.Stub),
		Record:    r.link(r.recordPath(it)),
		Event:     r.eventOf(it, e),
		Excerpter: excerpter{e, warning},
	}
	_, expected := datefmt.Language([]string{p.Lang})
	p.Dir = display.Direction(cmp.Or(e.Body().HTML, e.Title.HTML), expected)
	p.TitleDir = display.Direction(cmp.Or(e.Title.HTML, e.Body().HTML), p.Dir)
	if !p.Date.IsZero() && e.Updated.After(p.Date) {
		p.Updated = e.Updated.In(r.options.Timezone)
	}
	for _, a := range e.Authors {
		if a.Name != "" && !address.HasEmail(a.Name) {
			p.Authors = append(p.Authors, view.Author{Name: a.Name, Link: webOnly(a.URI), Page: r.authorPage(it, a.Name)})
		}
	}
	for _, l := range e.Links {
		switch {
		case !address.IsWeb(l.Href):
		case l.Rel == "enclosure":
			p.Enclosures = append(p.Enclosures, enclosure(l, e.Body().HTML))
		case l.Rel == "related":
			p.Related = append(p.Related, view.Link{Link: l.Href, Title: cmp.Or(l.Title, address.Site(l.Href))})
		case l.Rel == "replies" && p.Comments == "" && (l.Type == "" || strings.Contains(l.Type, "html")):
			p.Comments = l.Href
		}
	}
	if node, err := xmpp.ParseNode(e.Origin); err == nil {
		p.Origin, p.OriginHost = template.URL(node.String()), node.Service
	}
	if it.Source.Authoritative && r.options.Announce.Service != "" {
		p.Node = template.URL(announce.NodeOf(r.options.Announce, it.Name()).String())
	}
	return p
}

func webOnly(link string) string {
	if address.IsWeb(link) {
		return link
	}
	return ""
}

// excerptWidth is about three lines of text.
const excerptWidth = 280

type excerpter struct {
	entry   *atomstore.Entry
	warning string
}

func (x excerpter) Excerpt() template.HTML {
	if x.warning != "" {
		return template.HTML(html.EscapeString(x.warning))
	}
	if x.entry.Excerpt.HTML != "" {
		return template.HTML(display.Body(x.entry.Excerpt.HTML))
	}
	cut := excerpt.Cut(cmp.Or(x.entry.Summary.HTML, x.entry.Content.HTML), excerpt.Options{Width: excerptWidth, Ellipsis: "…"})
	return template.HTML(display.Body(cut))
}

func enclosure(l atomstore.Link, content string) view.Enclosure {
	file := address.Site(l.Href)
	if u, err := url.Parse(l.Href); err == nil && strings.Trim(u.Path, "/") != "" {
		file = path.Base(u.Path)
	}
	e := view.Enclosure{
		Link:  l.Href,
		Name:  cmp.Or(l.Title, file),
		Type:  l.Type,
		Kind:  "file",
		Size:  size(l.Length),
		Shown: strings.Contains(content, `src="`+html.EscapeString(l.Href)),
	}
	if kind := address.Medium(l.Href, l.Type); kind == "audio" || kind == "video" || kind == "image" {
		e.Kind = kind
	}
	return e
}

func size(bytes int64) string {
	switch {
	case bytes < 1e3: // feeds write 0 or 1 for "unknown"
		return ""
	case bytes < 1e6:
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	case bytes < 1e9:
		return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
}
