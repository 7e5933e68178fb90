// Package pictures finds the pictures of a sanitized entry, and puts copies in their place.
package pictures

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

// A Copy stands in for a picture.
type Copy struct {
	Link          string
	Width, Height int
}

// addressAttributes names, by element, the attributes that may hold its picture.
var addressAttributes = map[string][]string{"img": {"src"}, "video": {"poster"}, "image": {"href", "xlink:href"}}

// Of returns the web addresses of an entry's pictures, each once, up to a limit.
func Of(e *atomstore.Entry, limit int) (addresses []string) {
	add := func(href string) (Copy, bool) {
		if len(addresses) < limit && address.IsWeb(href) && !slices.Contains(addresses, href) {
			addresses = append(addresses, href)
		}
		return Copy{}, false
	}
	Replace(e.Content.HTML, add)
	Replace(e.Summary.HTML, add)
	Replace(e.Excerpt.HTML, add)
	for _, l := range e.Links {
		if l.Rel == "enclosure" && address.Medium(l.Href, l.Type) == "image" {
			add(l.Href)
		}
	}
	return addresses
}

// Replace returns sanitized HTML that loads no picture from another host. One of which there is a
// copy is replaced by that, and any other waits for a click. Their other sizes and formats go, since
// a browser would prefer them.
func Replace(fragment string, copyOf func(address string) (Copy, bool)) string {
	if !strings.Contains(fragment, "<im") && !strings.Contains(fragment, "<video") {
		return fragment
	}
	var out strings.Builder
	for z, inLink := html.NewTokenizer(strings.NewReader(fragment)), false; ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			return out.String()
		}
		raw := string(z.Raw())
		if kind != html.TextToken {
			switch tag := z.Token(); {
			case tag.Data == "a":
				inLink = kind == html.StartTagToken
			case tag.Data == "source" && index(&tag, "srcset") >= 0:
				raw = ""
			case kind != html.EndTagToken && addressAttributes[tag.Data] != nil:
				raw = replace(tag, copyOf, inLink)
			}
		}
		out.WriteString(raw)
	}
}

func replace(tag html.Token, copyOf func(string) (Copy, bool), inLink bool) string {
	tag.Attr = slices.DeleteFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == "srcset" || a.Key == "sizes" })
	for _, name := range addressAttributes[tag.Data] {
		i := index(&tag, name)
		if i < 0 || strings.HasPrefix(tag.Attr[i].Val, "data:") {
			continue
		}
		switch c, copied := copyOf(tag.Attr[i].Val); {
		case copied:
			if tag.Attr[i].Val = c.Link; tag.Data == "img" {
				setSize(&tag, c)
			}
		case tag.Data == "img":
			return waiting(tag, inLink)
		default: // a video has its controls, and a drawing its other parts
			tag.Attr = slices.Delete(tag.Attr, i, i+1)
		}
	}
	return tag.String()
}

// setSize completes the size that the author has given, if that is in pixels.
func setSize(tag *html.Token, c Copy) {
	add := func(name string, pixels int) {
		tag.Attr = append(tag.Attr, html.Attribute{Key: name, Val: strconv.Itoa(pixels)})
	}
	scale := func(name string, given, along, across int) {
		if pixels, err := strconv.ParseUint(tag.Attr[given].Val, 10, 16); err == nil {
			add(name, max((int(pixels)*across+along/2)/along, 1))
		}
	}
	switch width, height := index(tag, "width"), index(tag, "height"); {
	case c.Width <= 0 || c.Height <= 0:
	case width < 0 && height < 0:
		add("width", c.Width)
		add("height", c.Height)
	case height < 0:
		scale("height", width, c.Width, c.Height)
	case width < 0:
		scale("width", height, c.Height, c.Width)
	}
}

func index(tag *html.Token, name string) int {
	return slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == name })
}
