package sanitize

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type scriptPage struct {
	script *regexp.Regexp
	page   string
}

// scriptPages lead from the address of a script that writes something into a post to the page
// that shows it. A script that only restyles a quotation, as those of social networks do, needs none.
var scriptPages = sync.OnceValue(func() (pages []scriptPage) {
	for _, p := range [][2]string{
		{`(gist\.[^/]+/[^?#]+)\.js`, "$1"},           // GitHub, Opengist
		{`([^?#]+/snippets/\d+)\.js`, "$1"},          // GitLab
		{`([^/]*asciinema[^/]*/a/[\w-]+)\.js`, "$1"}, // asciinema
		{`(pastebin\.com)/embed_js(?:/|\.php\?i=)(\w+)`, "$1/$2"},
		{`(jsfiddle\.net/[^?#]+/)embed/[^?#]*`, "$1"},
		{`(datawrapper\.dwcdn\.net/[^?#]+/)embed\.js`, "$1"},
		{`(www\.buzzsprout\.com/\d+/[^?#]+)\.js`, "$1"},
		{`(?:secure|static)\.polldaddy\.com/p/(\d+)\.js`, "poll.fm/$1"},
		{`(fast\.wistia\.(?:com|net))/embed/medias/(\w+)\.jsonp`, "$1/embed/iframe/$2"},
	} {
		pages = append(pages, scriptPage{regexp.MustCompile(`^(?:https?:)?//` + p[0] + `(?:[?#].*)?$`), "https://" + p[1]})
	}
	return pages
})

// scriptEmbed makes a link of a script that embeds something.
func (a *adapter) scriptEmbed(n *html.Node) {
	src := strings.TrimSpace(get(n.Attr, "src"))
	switch id := get(n.Attr, "data-id"); {
	case src == "":
	case strings.Contains(src, "//speakerdeck.com/") && id != "":
		becomeParagraphLink(n, "https://speakerdeck.com/player/"+url.PathEscape(id))
	case strings.Contains(src, "//emgithub.com/"):
		becomeParagraphLink(n, parameter(src, "target"))
	default:
		for _, p := range scriptPages() {
			if p.script.MatchString(src) {
				becomeParagraphLink(n, p.script.ReplaceAllString(src, p.page))
				return
			}
		}
		if itemScript.MatchString(src) {
			becomeParagraphLink(n, a.page)
		}
	}
}

// itemScript matches the address of any other script that names what it embeds.
var itemScript = regexp.MustCompile(`^[^?#]*/(embed|widget)s?/[^?#]*\d\w`)

// drawnByScript are the classes and elements whose content only the post's own page can show.
var drawnByScript = set(`canvas html-widget plotly-graph-div vega-embed bk-root observablehq
	asciinema-player bluesky-post lottie-player model-viewer`)

func parameter(address, name string) string {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // it returns all that it could read
	return values.Get(name)
}

func becomeParagraphLink(n *html.Node, href string) {
	if href = URL(href, ""); webAddress.MatchString(href) {
		become(n, "p", link(href, href))
	}
}

// embedAttributes are where an empty element tells a script what to put in it.
var embedAttributes = []string{"data-href", "data-url", "data-embed-url", "data-instgrm-permalink", "cite"}

// placeholder fills an element that was left for a script to fill.
func (a *adapter) placeholder(n *html.Node) {
	data, href := get(n.Attr, "data-attrs"), ""
	switch {
	case drawnByScript[n.Data] || hasClassIn(n, drawnByScript):
		href = a.page
	case hasClass(n, "flourish-embed"):
		href = "https://public.flourish.studio/" + get(n.Attr, "data-src")
	case has(n.Attr, "data-slug-hash"):
		href = "https://codepen.io/" + cmp.Or(get(n.Attr, "data-user"), "anon") + "/pen/" + get(n.Attr, "data-slug-hash")
	case has(n.Attr, "data-gist-id"):
		href = "https://gist.github.com/" + get(n.Attr, "data-gist-id")
	case n.DataAtom != atom.Span:
		href = firstOf(n, embedAttributes)
	}
	quoted := n.DataAtom == atom.Blockquote || hasClass(n, "iframely-embed")
	if n.Type != html.ElementNode || data == "" && href == "" && !quoted || find(n, shows) != nil {
		return
	}
	switch inner := findElement(n, "a"); {
	case data != "":
		a.substack(n, data)
	case href == "" && inner != nil:
		becomeParagraphLink(n, URL(get(inner.Attr, "href"), a.page))
	default:
		becomeParagraphLink(n, URL(href, a.page))
	}
}

var shownElements = set("img iframe video audio svg math object embed hr")

func shows(n *html.Node) bool {
	return isWords(n) && !unseen[n.Parent.Data] || n.Type == html.ElementNode && shownElements[n.Data]
}

// substack fills an empty block from the JSON that describes it.
func (a *adapter) substack(n *html.Node, data string) {
	var block struct {
		TeX     string `json:"persistentExpression"`
		Text    string `json:"full_text"`
		Name    string `json:"name"`
		URL     string `json:"url"`
		Page    string `json:"canonical_url"`
		Title   string `json:"title"`
		Gallery struct {
			Images  []struct{ Src string }
			Caption string
		} `json:"gallery"`
	}
	_ = json.Unmarshal([]byte(data), &block) // a field of another type stays empty
	switch href := URL(cmp.Or(block.URL, block.Page), a.page); {
	case block.TeX != "":
		becomeTeX(n, block.TeX, n.DataAtom != atom.Span)
	case n.DataAtom == atom.Span: // a mention
		become(n, "span", textNode(block.Name))
	case block.Text != "":
		become(n, "blockquote", element("p", textNode(Text(block.Text))), element("p", link(href, cmp.Or(block.Name, href))))
	case len(block.Gallery.Images) > 0:
		become(n, "figure")
		addClass(n, "gallery")
		for _, image := range block.Gallery.Images {
			n.AppendChild(element("img"))
			put(n.LastChild, "src", image.Src)
		}
		if block.Gallery.Caption != "" {
			n.AppendChild(element("figcaption", textNode(block.Gallery.Caption)))
		}
	case block.Title != "" && webAddress.MatchString(href):
		become(n, "p", link(href, block.Title))
	case href != "" || strings.HasSuffix(get(n.Attr, "class"), "-embed"): // a video or a poll is only on the post's page
		becomeParagraphLink(n, cmp.Or(href, a.page))
	}
}

// player makes an iframe of an element that names a video in one attribute.
func player(key, prefix string) quirk {
	return func(n *html.Node) {
		if id, title := get(n.Attr, key), firstOf(n, []string{"videotitle", "title", "data-title", "data-video-title", "data-youtube-title", "playlabel"}); id != "" {
			become(n, "iframe")
			put(n, "src", prefix+url.PathEscape(id))
			put(n, "title", title)
		}
	}
}

// linkBareAddress links the address that WordPress leaves when it cannot embed something.
func linkBareAddress(n *html.Node) {
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode && len(strings.Fields(only.Data)) == 1 {
		becomeParagraphLink(n, only.Data)
	}
}

// unwrapFrame finds what Medium embeds: through Embedly, or as a link inside an iframe with no address.
func (a *adapter) unwrapFrame(n *html.Node) {
	switch src := get(n.Attr, "src"); {
	case strings.Contains(src, "//cdn.embedly.com/widgets/media.html?"):
		put(n, "src", cmp.Or(parameter(src, "src"), src))
	case src == "" && has(n.Attr, "srcdoc"):
		becomeParagraphLink(n, a.page)
	case src == "" && firstOf(n, lazySources) == "":
		becomeParagraphLink(n, Text(textOf(n)))
	case styleOf(n.Attr, "clip") != "": // WordPress's, after a link to the same page
		drop(n)
	}
}
