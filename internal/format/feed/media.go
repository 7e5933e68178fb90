package feed

import (
	"cmp"
	"html"
	"slices"
	"strings"

	ext "github.com/mmcdole/gofeed/extensions"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/sanitize"
)

// maxPictures bounds the searches through one entry's body.
const maxPictures = 50

// media is what Media RSS says of an entry.
type media struct {
	pictures  []picture
	files     []atomstore.Link
	thumbnail string
	caption   string // HTML
	video     bool
}

type picture struct{ src, alt string }

// addMedia shows the pictures of an entry that would otherwise lack its point. An
// article keeps its body as it is: its Media RSS repeats its pictures, or is an avatar.
func addMedia(e *atomstore.Entry, r *record, s scope) {
	var m media
	m.collect(r.more, false)
	enclosures := r.enclosures()
	if len(enclosures) > 0 { // those from Media RSS would be other renditions of the same thing
		m.files = slices.DeleteFunc(m.files, func(l atomstore.Link) bool { return l.Rel == "enclosure" })
	}
	e.Links = uniqueLinks(slices.Concat(e.Links, m.files, enclosures))

	text := e.Body().HTML
	if text == "" {
		e.Summary = s.text(m.caption)
		m.thumbnail = cmp.Or(m.thumbnail, r.bestLogo())
	}
	switch {
	case len(m.pictures) > 0 && (text == "" || e.Title.HTML == ""):
		addPictures(e, m.pictures, s)
	case m.thumbnail != "" && (text == "" || m.video && !hasPicture(text)):
		image := picture{m.thumbnail, sanitize.Text(e.Title.HTML)}.html()
		if link := e.Link(); link != "" {
			image = `<a href="` + html.EscapeString(link) + `">` + image + "</a>"
		}
		surround(e, "<p>"+image+"</p>\n", "", s)
	}
}

func hasPicture(text string) bool {
	return strings.Contains(text, "<img") || strings.Contains(text, "<video") || strings.Contains(text, "<iframe")
}

// collect takes only the first file of a group, whose members are renditions of one thing.
func (m *media) collect(x extensions, group bool) {
	if m.caption == "" {
		m.caption = toHTML(x.value(roleCaption), cmp.Or(kindOf(x.attr(roleCaption, "type")), kindText), body)
	}
	m.thumbnail = cmp.Or(m.thumbnail, x.address(roleThumbnail))
	for _, e := range x.all(roleMedia) {
		if m.collectFile(e) && group {
			break
		}
	}
	for _, e := range x.all(roleMediaGroup) {
		m.collect(extensions{"media": e.Children}, true)
	}
}

func (m *media) collectFile(e ext.Extension) (taken bool) {
	details := extensions{"media": e.Children}
	m.collect(details, true)
	href, mediaType := strings.TrimSpace(e.Attrs["url"]), e.Attrs["type"]
	medium := cmp.Or(e.Attrs["medium"], address.Medium(href, mediaType))
	flash := strings.Contains(mediaType, "shockwave")
	m.video = m.video || medium == "video" || flash
	switch {
	case href == "" || flash:
		return false
	case medium == "image" && details.value(roleRating) != "adult":
		m.pictures = append(m.pictures, picture{href, withoutMarkup(cmp.Or(details.value(roleCaption), details.value(roleTitle)))})
	case medium == "image", medium == "audio", medium == "video":
		rel := "enclosure"
		if medium == "image" { // marked as sensitive, so it is not shown unasked
			rel = "related"
		}
		m.files = append(m.files, atomstore.Link{Rel: rel, Href: href, Type: mediaType, Length: byteCount(e.Attrs["filesize"])})
	default:
		return false
	}
	return true
}

func (p picture) html() string {
	return `<img src="` + html.EscapeString(p.src) + `" alt="` + html.EscapeString(p.alt) + `">`
}

// addPictures appends the pictures that the body does not show already.
func addPictures(e *atomstore.Entry, pictures []picture, s scope) {
	var b strings.Builder
	text := e.Body().HTML
	for _, p := range pictures[:min(len(pictures), maxPictures)] {
		if file, _, _ := strings.Cut(p.src, "?"); !strings.Contains(text, file) {
			b.WriteString("\n<p>" + p.html() + "</p>")
		}
	}
	if b.Len() > 0 {
		surround(e, "", b.String(), s)
	}
}

// surround adds HTML to the entry's body.
func surround(e *atomstore.Entry, before, after string, s scope) {
	t := &e.Content
	if t.HTML == "" && e.Summary.HTML != "" {
		t = &e.Summary
	}
	if t.HTML == "" {
		t.Lang, t.Base = s.lang, s.base
	}
	t.HTML = strings.TrimSpace(before + t.HTML + after)
}
