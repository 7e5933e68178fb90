package display

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
)

// waitingPlayer returns what stands in for an iframe. Links do not nest, so inside one it is only a label.
func waitingPlayer(iframe html.Token, inLink bool) string {
	src, title := htmltext.Attr(iframe.Attr, "src"), htmltext.Attr(iframe.Attr, "title")
	u, err := url.Parse(src)
	if err != nil || u.Scheme != "https" {
		return html.EscapeString(src)
	}
	page := watchPage(*u)
	label := "<span>" + html.EscapeString(title) + "</span> <small>" + html.EscapeString(strings.TrimPrefix(page.Host, "www.")) + "</small>"
	if title == "" || title == "Video from "+u.Host { // the sanitizer's words, which are not in the site's language
		label = "<span>" + html.EscapeString(strings.TrimPrefix(strings.TrimPrefix(page.String(), "https://"), "www.")) + "</span>"
	}
	if inLink {
		return label
	}
	// The space parts two links in a theme that has no style for them.
	return `<a class="v-player" href="` + html.EscapeString(page.String()) + `" data-player="` + html.EscapeString(src) + `">` + label + "</a> "
}

// watchPages lead from a player's host and the start of its path to those of the video's own page.
// An empty host stands for any.
var watchPages = []struct{ host, path, pageHost, pagePath string }{
	{"player.vimeo.com", "/video/", "vimeo.com", "/"},
	{"www.dailymotion.com", "/embed/video/", "", "/video/"},
	{"embed.ted.com", "/", "www.ted.com", "/"},
	{"videopress.com", "/embed/", "", "/v/"},
	{"video.wordpress.com", "/embed/", "videopress.com", "/v/"},
	{"", "/videos/embed/", "", "/videos/watch/"}, // PeerTube
}

// watchPage returns the page on which to watch a player's video, or else the player's address.
// Some players refuse to start outside a frame.
func watchPage(u url.URL) *url.URL {
	query := u.Query()
	host := strings.TrimPrefix(u.Host, "www.")
	if id, ok := strings.CutPrefix(u.Path, "/embed/"); ok && (host == "youtube.com" || host == "youtube-nocookie.com") {
		path, wanted := "/watch", url.Values{"v": {id}}
		if id == "videoseries" || id == "" {
			path, wanted = "/playlist", url.Values{"list": {query.Get("list")}}
		} else if start := query.Get("start"); start != "" {
			wanted.Set("t", start)
		}
		return &url.URL{Scheme: "https", Host: "www.youtube.com", Path: path, RawQuery: wanted.Encode()}
	}
	for _, p := range watchPages {
		if rest, ok := strings.CutPrefix(u.Path, p.path); ok && (p.host == "" || p.host == u.Host) {
			if key := query.Get("h"); key != "" { // of an unlisted video on Vimeo
				rest += "/" + key
			}
			return &url.URL{Scheme: "https", Host: cmp.Or(p.pageHost, u.Host), Path: p.pagePath + rest}
		}
	}
	if host == "media.ccc.de" {
		u.Path = strings.TrimSuffix(u.Path, "/oembed")
	}
	return &u
}
