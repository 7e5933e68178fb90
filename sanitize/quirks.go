package sanitize

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A quirk mends an element that one generator writes.
type quirk func(*html.Node)

// quirks is keyed by class.
var quirks = byClass([]classQuirk{
	// WordPress, and its plugins
	{"sharedaddy jp-relatedposts mejs-controls addtoany_share_save_container", drop},
	{"code-block-pro-copy-button crayon-toolbar urvanov-syntax-highlighter-toolbar enlighter-toolbar", drop},
	{"wp-block-kevinbatdorf-code-block-pro", dropWindowButtons},
	{"crayon-main urvanov-syntax-highlighter-main syntaxhighlighter", tableAsCode},
	{"wp-block-embed__wrapper", linkBareAddress},
	{"wp-block-gallery", as("gallery")},
	{"wp-block-file__button", dropSecondLink},
	{"wp-audio-shortcode wp-video-shortcode", unhide},
	{"ez-toc-title-toggle toc_toggle", drop},

	// Ghost
	{"kg-video-overlay kg-video-player-container kg-audio-player kg-audio-thumbnail", drop},
	{"kg-file-card-icon kg-signup-card", drop},
	{"kg-product-card-rating-star", mark("kg-product-card-rating-active", "★", "☆")},
	{"kg-video-card", ghostPoster},
	{"kg-bookmark-container kg-file-card-container", as("link-card")},
	{"kg-bookmark-title kg-file-card-title", as("link-card-title")},
	{"kg-bookmark-thumbnail", as("link-card-picture")},
	{"kg-bookmark-publisher", spaceBefore},
	{"kg-callout-card", as("callout")},
	{"kg-callout-emoji", as("callout-mark")},
	{"kg-gallery-row", as("gallery")},

	// Substack
	{"image-link-expand subscription-widget-wrap subscription-widget-wrap-editor", drop},
	{"embedded-post", as("link-card")},
	{"embedded-post-title", as("link-card-title")},
	{"embedded-post-publication-logo embedded-publication-logo file-embed-thumbnail-default", as("icon")},
	{"tweet-header-avatar tweet-user-avatar quote-tweet-header-avatar", as("icon")},
	{"file-embed-button", dropNarrowTwin},
	{"pullquote", asQuote},

	// Discourse
	{"quote-controls show-more-container", drop},
	{"anchor", unlinkTarget},
	{"chcklst-box", mark("checked", "☑", "☐")},
	{"video-placeholder-container", discourseVideo},
	{"youtube-onebox", player("data-video-id", "https://www.youtube.com/embed/")},
	{"lazyYT", player("data-youtube-id", "https://www.youtube.com/embed/")},
	{"lightbox", dropLightboxLabel},
	{"onebox", discourseCard},
	{"avatar", as("icon")},

	// Quarto, Hugo, Jekyll, Astro, MkDocs, Sphinx, Docusaurus and GitHub
	{"code-copy-button copy-button copy-code copy-code-button copy-to-clipboard btn-copy callout-btn-toggle", drop},
	{"admonition markdown-alert starlight-aside theme-admonition", as("callout")},
	{"admonition-title markdown-alert-title starlight-aside__title callout-title-container", as("callout-title")},
	{"js-file-line-container cm-content", asCode},
	{"mermaid", diagramSource},
	{"line-numbers-wrapper", drop},
	{"tabbed-labels", withRole("tablist")},
	{"tabbed-block", withRole("tabpanel")},

	// Icon fonts that draw a word as a picture
	{"material-icons material-icons-outlined material-symbols-outlined material-symbols-rounded", drop},

	// Formulas
	{"katex katex-display mwe-math-element", keepMathML},
	{"MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML MJXc-display", mathJax2},
	{"MathJax_Preview", dropPreview},
	{"math math-inline math-container arithmatex kdmath katex-eq wp-katex-eq", markTeX},
})

// customElements is keyed by the names of elements that only a script defines.
var customElements = map[string]quirk{
	"lite-youtube":   player("videoid", "https://www.youtube.com/embed/"),
	"amp-youtube":    player("data-videoid", "https://www.youtube.com/embed/"),
	"lite-vimeo":     player("videoid", "https://player.vimeo.com/video/"),
	"clipboard-copy": drop,
	"mjx-container":  keepMathML,
	"mjx-c":          mathJaxGlyph,
	"math-renderer":  markTeX,
	"d-math":         markTeX,
}

type classQuirk struct {
	classes string
	adapt   quirk
}

func byClass(list []classQuirk) map[string]quirk {
	m := make(map[string]quirk)
	for _, q := range list {
		for class := range strings.FieldsSeq(q.classes) {
			m[class] = q.adapt
		}
	}
	return m
}

func drop(n *html.Node) { n.Type = dropped }

// as gives an element one of the classes that themes know.
func as(class string) quirk { return func(n *html.Node) { addClass(n, class) } }

func spaceBefore(n *html.Node) { n.Parent.InsertBefore(textNode(" "), n) }

func withRole(role string) quirk { return func(n *html.Node) { put(n, "role", role) } }

func asQuote(n *html.Node) {
	if n.DataAtom == atom.Div {
		rename(n, "blockquote")
	}
}

// mark writes as a character the state that a class gives to an icon.
func mark(class, on, off string) quirk {
	return func(n *html.Node) {
		if hasClass(n, class) {
			become(n, "span", textNode(on))
		} else {
			become(n, "span", textNode(off))
		}
	}
}

// dropSecondLink takes away a button that repeats the link before it.
func dropSecondLink(n *html.Node) {
	if before := previous(n); before != nil && get(before.Attr, "href") == get(n.Attr, "href") {
		drop(n)
	}
}

// dropNarrowTwin takes away the copy of a button that is for small screens.
func dropNarrowTwin(n *html.Node) {
	if hasClass(n, "narrow") {
		drop(n)
	}
}

// unlinkTarget leaves a heading's empty link to itself as a place that others can link to.
func unlinkTarget(n *html.Node) {
	if n.FirstChild == nil && strings.HasPrefix(get(n.Attr, "href"), "#") {
		remove(n, "href")
	}
}

func discourseVideo(n *html.Node) {
	if src, poster := get(n.Attr, "data-video-src"), get(n.Attr, "data-thumbnail-src"); src != "" {
		become(n, "video")
		put(n, "src", src)
		put(n, "poster", poster)
	}
}

// dropWindowButtons takes away the three dots that make a block of code look like a window.
func dropWindowButtons(n *html.Node) {
	if bar := skipBlank(n.FirstChild); bar != nil && bar.DataAtom == atom.Span && textOf(bar) == "" {
		drop(bar)
	}
}

// dropLightboxLabel takes away the file's name and size, which show only under the pointer.
func dropLightboxLabel(n *html.Node) {
	for child := range n.ChildNodes() {
		if hasClass(child, "meta") {
			drop(child)
		}
	}
}

func discourseCard(n *html.Node) {
	if n.DataAtom != atom.Aside {
		return
	}
	rename(n, "div")
	addClass(n, "link-card")
	if picture := find(n, func(d *html.Node) bool { return hasClass(d, "thumbnail") }); picture != nil {
		addClass(picture, "link-card-picture")
	}
}

// ghostPoster replaces the blank poster over which Ghost's style sheet lays the real one.
func ghostPoster(n *html.Node) {
	poster := cmp.Or(get(n.Attr, "data-kg-custom-thumbnail"), get(n.Attr, "data-kg-thumbnail"))
	if video := findElement(n, "video"); video != nil && (poster != "" || strings.Contains(get(video.Attr, "poster"), "spacergif.org")) {
		put(video, "poster", poster)
	}
}

// diagramSource keeps the lines of the text from which a script would draw a diagram.
func diagramSource(n *html.Node) {
	remove(n, "class") // or a theme's script might draw a stranger's diagram
	if findElement(n, "svg") == nil && findElement(n, "img") == nil {
		asCode(n)
	}
}
