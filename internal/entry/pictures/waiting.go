package pictures

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/htmltext"
)

// None is the copyOf of a text whose pictures are never copied.
func None(string) (Copy, bool) { return Copy{}, false }

// waiting returns what stands in for an img: a link to the picture, which a theme's script can turn
// into the img again. Links do not nest, so inside one it is a span. An emoji or an icon is only its text.
func waiting(img html.Token, inLink bool) string {
	src, alt := htmltext.Attr(img.Attr, "src"), strings.TrimSpace(htmltext.Attr(img.Attr, "alt"))
	if slices.ContainsFunc(strings.Fields(htmltext.Attr(img.Attr, "class")), func(c string) bool { return c == "emoji" || c == "wp-smiley" || c == "icon" && !inLink }) {
		return html.EscapeString(alt)
	}
	tag := html.Token{Type: html.StartTagToken, Data: "span", Attr: []html.Attribute{{Key: "class", Val: "v-picture"}}}
	if !inLink {
		tag.Data, tag.Attr = "a", append(tag.Attr, html.Attribute{Key: "href", Val: src})
	}
	for _, a := range img.Attr {
		switch a.Key {
		case "id", "title":
			tag.Attr = append(tag.Attr, a)
		case "src":
			tag.Attr = append(tag.Attr, html.Attribute{Key: "data-picture", Val: src})
		case "alt", "width", "height", "class":
			tag.Attr = append(tag.Attr, html.Attribute{Key: "data-" + a.Key, Val: a.Val})
		}
	}
	label := "<span>" + html.EscapeString(cmp.Or(alt, address.Site(src))) + "</span>"
	if alt != "" {
		label += " <small>" + html.EscapeString(address.Site(src)) + "</small>"
	}
	return tag.String() + label + "</" + tag.Data + ">"
}
