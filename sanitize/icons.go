package sanitize

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// maxIcon is the size in pixels up to which a picture is meant to stand in a line of text.
const maxIcon = 32

var (
	// iconClass also knows the icon sets' own classes, and Tailwind's small sizes.
	iconClass = regexp.MustCompile(`(^|[-_ ])((fav|oct)?icons?|twemoji|emoji)($|[-_ ])|[a-z]Icon|` +
		`(^| )(svg-inline--fa|bi|feather|lucide|(h|size)-[3-8])($| )`)
	emojiClasses = set("emoji custom-emoji emojione wp-smiley smiley smilie smilies")

	// Parts of the addresses of emoji, of sites' icons, and of pictures of formulas.
	emojiPaths   = []string{"/images/core/emoji/", "/wpcom-smileys/", "/images/smilies/", "/twemoji", "/icons/emoji/", "/images/emoji", "//emoji.discourse-cdn.com/", "/notoemoji/", "/custom_emojis/"}
	faviconPaths = []string{"/favicon.ico", "/s2/favicons", "/faviconV2"}
	formulaPaths = []string{"//latex.codecogs.com/", ".wp.com/latex.php", "/media/math/render/"}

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
	alt := get(n.Attr, "alt")
	return hasClassIn(n, emojiClasses) || hasPath(n, emojiPaths) ||
		alt != "" && !has(n.Attr, "width") && !strings.ContainsFunc(alt, func(r rune) bool { return r < 0x2000 || !unicode.In(r, unicode.So, unicode.Sk, unicode.Mn, unicode.Cf) })
}

func isIconPicture(n *html.Node) bool {
	for _, length := range [...]string{
		styleOf(n.Attr, "height"), styleOf(n.Attr, "max-height"), styleOf(n.Attr, "width"), styleOf(n.Attr, "max-width"),
		get(n.Attr, "height"), get(n.Attr, "width"),
	} {
		if size, ok := pixels(length); ok && size > 0 && size <= maxIcon && strings.HasSuffix(length, "em") {
			return true
		}
	}
	return isNamedIcon(n) || hasPath(n, faviconPaths)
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

// drawing sizes an svg element that is an icon, and drops one whose shape is elsewhere on its page.
func (a *adapter) drawing(n *html.Node) {
	if a.isMissingSprite(n) {
		drop(n)
		return
	}
	takeSizeFromStyle(n)
	width, _ := pixels(get(n.Attr, "width"))
	height, _ := pixels(get(n.Attr, "height"))
	boxWidth, boxHeight := viewBox(n)
	switch size := max(width, height); {
	case strings.HasSuffix(get(n.Attr, "height"), "ex"): // a formula of MathJax's
	case size > 0 && size <= maxIcon, isNamedIcon(n) && boxWidth <= 2*boxHeight,
		!isSized(n) && boxWidth == boxHeight && boxWidth >= 12 && boxWidth <= 48 && n.Parent.Data != "figure" && isSimple(n):
		if !has(n.Attr, "viewBox") && width > 0 && height > 0 && !strings.HasSuffix(get(n.Attr, "height"), "em") {
			put(n, "viewBox", fmt.Sprintf("0 0 %.4g %.4g", width, height))
		}
		becomeIcon(n)
	}
}

func (a *adapter) isMissingSprite(svg *html.Node) bool {
	use := findElement(svg, "use")
	if use == nil || get(use.Attr, "href") == "" || find(svg, func(n *html.Node) bool {
		return n.Type == html.ElementNode && n != use && n.Data != "title" && n.Data != "desc"
	}) != nil {
		return false
	}
	if a.ids == nil {
		a.ids = make(map[string]bool)
		for n := range a.root.Descendants() {
			a.ids["#"+get(n.Attr, "id")] = true
		}
	}
	return !a.ids[get(use.Attr, "href")]
}

func viewBox(n *html.Node) (width, height float64) {
	if parts := strings.Fields(strings.ReplaceAll(get(n.Attr, "viewBox"), ",", " ")); len(parts) == 4 {
		width, _ = pixels(parts[2])
		height, _ = pixels(parts[3])
	}
	return width, height
}

func isSized(n *html.Node) bool {
	_, hasWidth := pixels(get(n.Attr, "width"))
	_, hasHeight := pixels(get(n.Attr, "height"))
	return hasWidth || hasHeight
}

// isSimple reports whether a drawing has no labels and few shapes, unlike a diagram.
func isSimple(svg *html.Node) bool {
	const maxShapes = 12
	shapes := 0
	return find(svg, func(n *html.Node) bool {
		if n.Type == html.ElementNode {
			shapes++
		}
		return shapes > maxShapes || n.Type == html.ElementNode && n.Data == "text"
	}) == nil
}

func becomeIcon(svg *html.Node) {
	shape := 1.0
	if width, height := viewBox(svg); width > 0 && height > 0 {
		shape = min(max(width/height, 0.25), 4)
	}
	put(svg, "width", fmt.Sprintf("%.3gem", shape))
	put(svg, "height", "1em")
	addClass(svg, "icon")
}
