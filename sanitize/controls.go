package sanitize

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// isControl reports whether an element is of no use without its script or its form.
func isControl(n *html.Node) bool {
	href := strings.TrimSpace(get(n.Attr, "href"))
	switch {
	case n.DataAtom == atom.Label:
		return labelsField(n)
	case n.DataAtom == atom.A && strings.Contains(href, "#") && headings[n.Parent.Data] && !has(n.Attr, "id") && !has(n.Attr, "name"):
		return permalinkMarks[textOf(n)] && findElement(n, "img") == nil
	case n.DataAtom == atom.A && href != "" && href != "#" && !hasPrefixFold(href, "javascript:"):
		return false
	case n.DataAtom == atom.Button, get(n.Attr, "role") == "button" && n.DataAtom != atom.Summary && n.DataAtom != atom.Img,
		n.DataAtom == atom.A && href != "" && (has(n.Attr, "onclick") || textOf(n) == "" && findElement(n, "svg") != nil),
		isNamedButton(n, href != "" || has(n.Attr, "onclick")):
		return !holdsContent(n)
	}
	return false
}

var (
	buttonClass = regexp.MustCompile(`(?i)(^|[-_ ])(btn|button|toggle|copy|close|expand|collapse)($|[-_ ])`)
	copyLabel   = regexp.MustCompile(`(?i)^(cop(y|ied).{0,24})?$`)
)

// isNamedButton reports whether a class calls an element a button. One that nothing shows to be
// clickable counts only if it is for copying, and says so or nothing.
func isNamedButton(n *html.Node, clickable bool) bool {
	class := get(n.Attr, "class")
	if clickable {
		return n.DataAtom != atom.Img && buttonClass.MatchString(class)
	}
	return (n.DataAtom == atom.Div || n.DataAtom == atom.Span || n.DataAtom == atom.A) &&
		(strings.Contains(class, "copy") || strings.Contains(class, "Copy")) && !strings.Contains(class, "opyright") &&
		copyLabel.MatchString(textOf(n)) && findElement(n, "iframe") == nil
}

// labelIconLink gives words to a link whose only face was a letter of an icon font.
func labelIconLink(n *html.Node) {
	label, face := firstOf(n, []string{"aria-label", "title"}), skipBlank(n.FirstChild)
	if face == nil || !has(face.Attr, "class") || find(n, shows) != nil || !webAddress.MatchString(get(n.Attr, "href")) {
		return
	}
	n.AppendChild(textNode(cmp.Or(label, get(face.Attr, "title"))))
}

// permalinkMarks stand beside a heading, where a style sheet hides them until the pointer comes.
var permalinkMarks = map[string]bool{"": true, "#": true, "¶": true, "§": true, "🔗": true, "\u200b": true}

// maxLabel is the length in bytes past which a control's text is more than a label.
const maxLabel = 120

// holdsContent reports whether a control is also a part of the post: a picture to enlarge, the
// heading of a folded section, the face of a link, or words in a sentence.
func holdsContent(n *html.Node) bool {
	if find(n, isContent) != nil {
		return true
	}
	label, before, after := textOf(n), n.PrevSibling, n.NextSibling
	isTitle := isOnlyChild(n) && (titleHolders[n.Parent.Data] || has(n.Attr, "aria-expanded"))
	inSentence := before != nil && after != nil && isWords(before) && isWords(after)
	return len(label) > maxLabel || label != "" && (isTitle || inSentence)
}

var titleHolders = set("h1 h2 h3 h4 h5 h6 a summary th dt")

func isContent(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Img:
		return !isIconPicture(n) && !strings.HasSuffix(get(n.Attr, "src"), ".svg")
	case atom.A:
		return webAddress.MatchString(get(n.Attr, "href"))
	}
	return n.DataAtom == atom.Video || n.DataAtom == atom.Pre || n.Type == html.ElementNode && headings[n.Data]
}

// labelsField reports whether a label belongs to a form's field, and not to an item of a task list.
func labelsField(n *html.Node) bool {
	field := find(n, func(d *html.Node) bool {
		return d.DataAtom == atom.Input || d.DataAtom == atom.Select || d.DataAtom == atom.Textarea
	})
	if field != nil {
		return !isTaskBox(field)
	}
	before := previous(n)
	return has(n.Attr, "for") && (before == nil || !isTaskBox(before)) && !holdsContent(n)
}

// isTaskBox reports whether n shows the state of a task. Elsewhere, checkboxes drive style tricks.
func isTaskBox(n *html.Node) bool {
	if n.DataAtom != atom.Input || !strings.EqualFold(get(n.Attr, "type"), "checkbox") {
		return false
	}
	item := n.Parent
	for (item.DataAtom == atom.Label || item.DataAtom == atom.P) && item.Parent != nil {
		item = item.Parent
	}
	return has(n.Attr, "disabled") || item.DataAtom == atom.Li && isFirstChild(n)
}
