package sanitize

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/net/html"
)

// drawing sizes an svg element that is an icon, and drops one whose shape is elsewhere on its page.
func (a *adapter) drawing(n *html.Node) {
	if a.isMissingSprite(n) {
		drop(n)
		return
	}
	applySheet(n)
	takeSizeFromStyle(n)
	width, _ := pixels(get(n.Attr, "width"))
	height, _ := pixels(get(n.Attr, "height"))
	boxWidth, boxHeight := viewBox(n)
	switch size := max(width, height); {
	case strings.HasSuffix(get(n.Attr, "height"), "ex"): // a formula of MathJax's
	case size > 0 && size <= maxIcon, isNamedIcon(n) && boxWidth <= 2*boxHeight,
		!isSized(n) && n.Parent.Data != "figure" && isFromIconSet(n):
		if !has(n.Attr, "viewBox") && width > 0 && height > 0 && !strings.HasSuffix(get(n.Attr, "height"), "em") {
			put(n, "viewBox", fmt.Sprintf("0 0 %.4g %.4g", width, height))
		}
		becomeIcon(n)
	}
}

// iconGrids are the heights on which the large icon sets draw, beside the small ones.
var iconGrids = map[float64]bool{256: true, 512: true, 960: true, 1024: true, 1792: true}

// isFromIconSet reports whether a drawing looks like an icon wherever it stands.
func isFromIconSet(svg *html.Node) bool {
	width, height := viewBox(svg)
	if !hasIconShape(svg) {
		return false
	}
	shape := skipBlank(svg.FirstChild)
	return width == height && width >= 12 && width <= 48 || get(svg.Attr, "aria-hidden") == "true" ||
		iconGrids[height] && shape != nil && shape.Data == "path" && isLastChild(shape)
}

func hasIconShape(svg *html.Node) bool {
	width, height := viewBox(svg)
	return width > 0 && width <= 1.3*height && height <= 2*width && isSimple(svg)
}

// isBlownUp reports whether a drawing has the size that icon libraries give their downloads.
func isBlownUp(svg *html.Node) bool {
	width, _ := pixels(get(svg.Attr, "width"))
	boxWidth, _ := viewBox(svg)
	return width >= 512 && boxWidth <= 64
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

// sheetProperties are those without which a drawing is a black blot.
var sheetProperties = set("fill stroke stroke-width opacity font-size text-anchor")

// applySheet gives a drawing's shapes what its style element says of their classes. Drawing
// programs write no other selectors.
func applySheet(svg *html.Node) {
	const maxValue = 24 // it is repeated for each shape
	sheet := findElement(svg, "style")
	if sheet == nil {
		return
	}
	byClass := make(map[string]*html.Node)
	for rule := range strings.SplitSeq(textOf(sheet), "}") {
		selectors, style, _ := strings.Cut(rule, "{")
		if strings.Contains(selectors, "@") { // what follows holds only at times, as in dark mode
			break
		}
		var given html.Node
		for name, value := range declarations(style) {
			if sheetProperties[name] && len(value) <= maxValue {
				put(&given, name, value)
			}
		}
		for selector := range strings.SplitSeq(selectors, ",") {
			if class, ok := strings.CutPrefix(strings.TrimSpace(selector), "."); ok && given.Attr != nil {
				byClass[class] = cmp.Or(byClass[class], new(html.Node))
				putAll(byClass[class], &given)
			}
		}
	}
	for n := range svg.Descendants() {
		for class := range strings.FieldsSeq(get(n.Attr, "class")) {
			if styled := byClass[class]; styled != nil {
				putAll(n, styled)
			}
		}
	}
}
