package sanitize

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var defaultEmbedHosts = []string{
	"www.youtube.com", "youtube.com", "www.youtube-nocookie.com", "youtube-nocookie.com",
	"player.vimeo.com", "www.dailymotion.com", "geo.dailymotion.com", "player.twitch.tv",
	"embed.ted.com", "videopress.com", "video.wordpress.com", "media.ccc.de", "player.bilibili.com",
}

// DefaultEmbedHosts returns the hosts of the well-known video players. Players are always
// loaded over HTTPS.
func DefaultEmbedHosts() []string { return slices.Clone(defaultEmbedHosts) }

// sandbox lets a player run under its own origin and open its site in a new tab. It cannot
// submit a form, show a dialog or lead the page elsewhere.
const sandbox = "allow-scripts allow-same-origin allow-popups allow-presentation"

func (c *cleaner) iframe(n *html.Node) {
	c.reveal(n, "src", lazySources)
	src := c.loadable(get(n.Attr, "src"), false)
	a := splitAddress(src)
	a.scheme = "https"
	n.FirstChild, n.LastChild = nil, nil // raw text that no browser shows
	switch {
	case src == "" || isPixel(n):
		n.Type = dropped
	case c.players.MatchString(a.String()):
		put(n, "src", a.String())
		if titleOf(n) == "" {
			put(n, "title", "Video from "+a.host)
		}
	default:
		becomeLink(n, src)
	}
}

// plugin makes a link of an object or embed. An object that names nothing shows its fallback.
func (c *cleaner) plugin(n *html.Node) {
	ref := cmp.Or(get(n.Attr, "data"), get(n.Attr, "src"))
	for p := range n.ChildNodes() {
		if name := strings.ToLower(get(p.Attr, "name")); ref == "" && p.DataAtom == atom.Param && (name == "movie" || name == "src") {
			ref = get(p.Attr, "value")
		}
	}
	if src := c.loadable(ref, false); src != "" {
		becomeLink(n, src)
	}
}

func titleOf(n *html.Node) string { return strings.TrimSpace(cleanChars(get(n.Attr, "title"))) }

func becomeLink(n *html.Node, href string) {
	label := cmp.Or(titleOf(n), href)
	become(n, "a", textNode(label))
	put(n, "href", href)
	// Players stand apart from their neighbours without any white space; a link does not.
	if next := n.NextSibling; next != nil && (next.DataAtom == atom.Iframe || next.DataAtom == atom.Embed || next.DataAtom == atom.Object) {
		n.Parent.InsertBefore(textNode(" "), next)
	}
}

// completeMedia adds the attributes that are the planet's to choose, not the author's.
func completeMedia(n *html.Node) {
	switch n.Data {
	case "img":
		if !has(n.Attr, "alt") {
			put(n, "alt", "")
		}
		putLast(n, "loading", "lazy")
	case "audio", "video":
		putLast(n, "controls", "")
		putLast(n, "preload", "none")
	case "iframe":
		putLast(n, "sandbox", sandbox)
		putLast(n, "loading", "lazy")
		putLast(n, "allowfullscreen", "")
		// YouTube refuses to play without an origin.
		putLast(n, "referrerpolicy", "strict-origin-when-cross-origin")
	}
}
