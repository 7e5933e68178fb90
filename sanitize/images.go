package sanitize

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Where lazy-loading scripts keep the real address, in order of preference.
var (
	lazySources = []string{"data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-echo", "data-cfsrc", "data-actualsrc", "nitro-lazy-src"}
	lazySrcsets = []string{"data-srcset", "data-lazy-srcset", "data-original-set", "nitro-lazy-srcset"}
)

// media returns the address of a picture or the like, absolute or as tidy data, or "".
func (c *cleaner) media(ref string) string {
	switch ref = strings.TrimSpace(ref); {
	case ref == "" || ref[0] == '#':
		return ""
	case hasPrefixFold(ref, "data:"):
		header, data, _ := strings.Cut(ref, ",")
		kind, parameters, _ := strings.Cut(strings.ToLower(header), ";")
		encoding := parameters[strings.LastIndexByte(parameters, ';')+1:]
		return kind + ";" + encoding + "," + strings.Join(strings.Fields(cleanChars(data)), "")
	}
	return c.resolve(ref).String()
}

// loadable is media, but returns "" for an address that the policy will refuse.
func (c *cleaner) loadable(ref string, image bool) string {
	if ref = c.media(ref); webAddress.MatchString(ref) || image && rasterData.MatchString(ref) {
		return ref
	}
	return ""
}

var descriptor = regexp.MustCompile(`^(\d+w|\d*\.?\d+x)?$`)

// srcset splits as browsers do: an address ends at white space, and may hold commas.
// data: addresses go, being placeholders there, and so does a candidate that would cost the whole list.
func (c *cleaner) srcset(s string) string {
	var kept []string
	for s = strings.TrimLeft(s, space+","); s != ""; s = strings.TrimLeft(s, space+",") {
		ref, size := s, ""
		if end := strings.IndexAny(s, space); end >= 0 {
			ref = s[:end]
		}
		if s = s[len(ref):]; !strings.HasSuffix(ref, ",") {
			size, s, _ = strings.Cut(s, ",")
			size = strings.Trim(size, space)
		}
		ref = c.loadable(strings.TrimRight(ref, ","), false)
		if ref != "" && !strings.HasSuffix(ref, ",") && descriptor.MatchString(size) {
			kept = append(kept, strings.TrimSuffix(ref+" "+size, " "))
		}
	}
	return strings.Join(kept, ", ")
}

func firstOf(n *html.Node, keys []string) string {
	for _, key := range keys {
		if value := get(n.Attr, key); value != "" {
			return value
		}
	}
	return ""
}

// reveal moves a lazy address to the attribute that a browser reads, and reports whether it did.
func (c *cleaner) reveal(n *html.Node, key string, lazy []string) bool {
	value := firstOf(n, lazy)
	switch {
	case value == "true" || value == "false" || value == "1" || value == "0":
		return false // a switch for the script
	case key == "srcset":
		value = c.srcset(value)
	default:
		value = c.loadable(value, n.DataAtom == atom.Img)
	}
	if value != "" {
		put(n, key, value)
	}
	return value != ""
}

func (c *cleaner) source(n *html.Node) {
	c.reveal(n, "src", lazySources)
	c.reveal(n, "srcset", lazySrcsets)
	if c.loadable(get(n.Attr, "src"), false) == "" && c.srcset(get(n.Attr, "srcset")) == "" {
		n.Type = dropped
	}
}

func (c *cleaner) image(n *html.Node) {
	lazySrc := c.reveal(n, "src", lazySources)
	lazySet := c.reveal(n, "srcset", lazySrcsets)
	src := c.loadable(get(n.Attr, "src"), true)
	if src == "" || lazySet && !lazySrc {
		first, _, _ := strings.Cut(c.srcset(get(n.Attr, "srcset")), " ")
		src = strings.TrimSuffix(first, ",")
	}
	if (lazySrc || lazySet || has(n.Attr, "srcset")) && isPixel(n) {
		// That is the size of a placeholder: counters come in one resolution.
		remove(n, "width")
		remove(n, "height")
		remove(n, "style")
	}
	switch {
	case isPixel(n) || !strings.HasPrefix(src, "data:") && isTrackingImage(src):
		n.Type = dropped
	case src == "" && !has(n.Attr, "src") && !has(n.Attr, "srcset") && get(n.Attr, "alt") != "":
		// It names no picture, and a browser shows its text.
	case src == "":
		n.Type, n.Data = html.TextNode, get(n.Attr, "alt")
	default:
		put(n, "src", src)
	}
}

// isPixel reports whether an image is too small to be meant for the eye.
func isPixel(n *html.Node) bool {
	size := func(side string) string {
		value := get(n.Attr, side)
		if value == "" {
			value = styleOf(n.Attr, side)
		}
		return strings.TrimSuffix(strings.TrimSpace(value), "px")
	}
	width, height := size("width"), size("height")
	return (width == "0" || width == "1") && (height == "0" || height == "1")
}

// dropLazyTwin looks at n and the next element. If one is a noscript that holds the other's
// picture, it drops the other.
func dropLazyTwin(n *html.Node) {
	if n.DataAtom != atom.Img && n.DataAtom != atom.Iframe && n.DataAtom != atom.Noscript {
		return
	}
	next := skipBlank(n.NextSibling)
	if next == nil || next.Type != html.ElementNode {
		return
	}
	lazy, noscript := n, next
	if n.DataAtom == atom.Noscript {
		lazy, noscript = next, n
	}
	if noscript.DataAtom != atom.Noscript || lazy.DataAtom != atom.Img && lazy.DataAtom != atom.Iframe {
		return
	}
	twin := skipBlank(noscript.FirstChild)
	if twin == nil || twin.DataAtom != lazy.DataAtom || isHidden(twin.Attr) || isPixel(twin) {
		return
	}
	src, deferred, shown := get(twin.Attr, "src"), firstOf(lazy, lazySources), get(lazy.Attr, "src")
	if src == "" || isTrackingImage(src) {
		return
	}
	// A placeholder comes before its twin, which may be the same picture in another size.
	placeholder := lazy == n && (deferred != "" || firstOf(lazy, lazySrcsets) != "" || hasPrefixFold(shown, "data:"))
	if placeholder || src == deferred || src == shown {
		lazy.Type = dropped
	}
}
