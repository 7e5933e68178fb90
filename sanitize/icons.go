package sanitize

import (
	"cmp"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxIcon is the size in pixels up to which a picture is meant to stand in a line of text.
const maxIcon = 32

var (
	// iconClass also knows the icon sets' own classes, and Tailwind's small sizes.
	iconClass = regexp.MustCompile(`(^|[-_ ])((fav|oct)?icons?|twemoji|emoji)($|[-_ ])|[a-z]Icon|` +
		`(^| )(svg-inline--fa|bi|feather|lucide|(h|size)-[3-8])($| )`)
	emojiClasses = set("emoji custom-emoji emojione emoticon wp-smiley smiley smilie smilies")
	// emojiText is an emoji, or its name as in :wink:.
	emojiText = regexp.MustCompile(`^(:[\w+-]+:|([\d#*]\x{FE0F}?\x{20E3}|[\p{So}\x{1F000}-\x{1FAFF}][\p{Sk}\p{Mn}\p{Cf}]*)+)$`)

	// Parts of the addresses of emoji, of sites' icons, and of pictures of formulas.
	emojiPaths   = []string{"/images/core/emoji/", "/wpcom-smileys/", "/images/smilies/", "/twemoji", "/icons/emoji/", "/images/emoji", "//emoji.discourse-cdn.com/", "/notoemoji/", "/custom_emojis/"}
	faviconPaths = []string{"/favicon.ico", "/s2/favicons", "/faviconV2", "//icons.duckduckgo.com/", "/content/images/icon/"}
	// These are a site's icon only beside a link's words. Elsewhere they may be what a post is about.
	linkIconPaths = []string{"/favicon", "/apple-touch-icon"}
	formulaPaths  = []string{"//latex.codecogs.com/", ".wp.com/latex.php", "/media/math/render/", "/ql-cache/"}

	unitPixels = map[string]float64{"": 1, "px": 1, "em": 16, "rem": 16, "ex": 8, "ch": 8, "pt": 4.0 / 3, "mm": 3.78, "cm": 37.8, "in": 96}
)

// pixels reads a CSS length. It fails on one that depends on the page, such as a percentage.
func pixels(length string) (float64, bool) {
	length = strings.TrimSpace(length)
	digits := strings.TrimRightFunc(length, unicode.IsLetter)
	if digits == "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(digits, 64)
	unit, known := unitPixels[length[len(digits):]]
	return number * unit, err == nil && known && number >= 0
}

// isNamedIcon reports whether the class of n, or of a wrapper around it alone, calls it an icon.
func isNamedIcon(n *html.Node) bool {
	return iconClass.MatchString(get(n.Attr, "class")) || isOnlyChild(n) && iconClass.MatchString(get(n.Parent.Attr, "class"))
}

func hasPath(n *html.Node, paths []string) bool {
	src := firstOf(n, lazySources)
	if src == "" {
		src = get(n.Attr, "src")
	}
	return !hasPrefixFold(src, "data:") && containsAny(src, paths)
}

func isEmojiPicture(n *html.Node) bool {
	const maxEmoji = 160 // the largest size in which emoji sets come
	width, _ := pixels(get(n.Attr, "width"))
	return hasClassIn(n, emojiClasses) || has(n.Attr, "data-emoji") || hasPath(n, emojiPaths) ||
		width <= maxEmoji && emojiText.MatchString(get(n.Attr, "alt"))
}

func isIconPicture(n *html.Node) bool {
	for _, side := range [...]string{"height", "width"} {
		inText := cmp.Or(styleOf(n.Attr, side), get(n.Attr, side))
		if strings.HasSuffix(inText, "em") && isSmall(inText) || isSmall(styleOf(n.Attr, "max-"+side)) {
			return true
		}
	}
	if isOnlyChild(n) && n.Parent.DataAtom != atom.Td && isSmall(styleOf(n.Parent.Attr, "width")) {
		return true
	}
	return isNamedIcon(n) && n.Parent.DataAtom != atom.Figure || hasPath(n, faviconPaths) ||
		n.Parent.DataAtom == atom.A && !isOnlyChild(n) && hasPath(n, linkIconPaths)
}

func isSmall(length string) bool {
	size, ok := pixels(length)
	return ok && size > 0 && size <= maxIcon
}

// darkOnly marks the twin of a picture that its site shows in dark mode.
var darkOnly = regexp.MustCompile(`(^| )(dark|dark:(block|inline)|(img-|only-)dark|dark-(only|content|img))( |$)|#(gh-dark-mode-only|only-dark)$`)

// dropDarkTwin leaves the picture that was drawn for a light ground, which themes can give it.
func dropDarkTwin(n *html.Node) {
	marks := get(n.Attr, "class") + " " + get(n.Attr, "src")
	if !strings.Contains(marks, "dark") || !darkOnly.MatchString(marks) {
		return
	}
	for _, twin := range [...]*html.Node{previous(n), skipBlank(n.NextSibling)} {
		if twin != nil && twin.Type == html.ElementNode && twin.DataAtom == atom.Img {
			drop(n)
		}
	}
}

// sizePicture says in attributes how large a style sheet would have made a picture.
func sizePicture(n *html.Node) {
	switch {
	case isPixel(n):
	case hasPath(n, formulaPaths) || hasClass(n, "latex"):
		addClass(n, "latex")
		if _, query, _ := strings.Cut(get(n.Attr, "src"), ".latex?"); get(n.Attr, "alt") == "" && query != "" {
			tex, _ := url.PathUnescape(query)
			put(n, "alt", tex)
		}
	case isEmojiPicture(n):
		addClass(n, "emoji")
		if height, ok := pixels(get(n.Attr, "height")); !ok || height > maxIcon {
			remove(n, "width")
			put(n, "height", "20")
		}
	case isIconPicture(n):
		addClass(n, "icon")
		put(n, "width", "20")
		put(n, "height", "20")
	default:
		takeSizeFromStyle(n)
	}
	for _, side := range [...]string{"width", "height"} {
		if size, ok := pixels(get(n.Attr, side)); ok {
			put(n, side, strconv.FormatFloat(math.Round(size), 'f', 0, 64))
		}
	}
}

// takeSizeFromStyle lets a size in the style attribute win over the element's own, as it does on a page.
func takeSizeFromStyle(n *html.Node) {
	width, height := styleOf(n.Attr, "width"), styleOf(n.Attr, "height")
	_, hasWidth := pixels(width)
	_, hasHeight := pixels(height)
	if !hasWidth && (!hasHeight || width != "") {
		return
	}
	remove(n, "width")
	remove(n, "height")
	if hasWidth {
		put(n, "width", width)
	}
	if hasHeight {
		put(n, "height", height)
	}
}
