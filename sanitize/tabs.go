package sanitize

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A tab is a label whose panel is yet to come, and the list that it stands in.
type tab struct {
	label string
	list  *html.Node
}

// unfold shows what a script would show at a click: a folded section, and each panel of a set of
// tabs, which takes its tab's label as a title.
func (a *adapter) unfold(n *html.Node) {
	if id := get(n.Attr, "aria-controls"); id != "" && has(n.Attr, "aria-expanded") {
		a.folded = id
	} else if a.folded != "" && get(n.Attr, "id") == a.folded {
		unhide(n)
	}
	switch get(n.Attr, "role") {
	case "tablist":
		start := len(a.tabs)
		for child := range n.ChildNodes() {
			if label := textOf(child); child.Type == html.ElementNode && label != "" {
				if len(label) > maxLabel || find(child, isPanel) != nil || isPanel(child) { // the list holds the panels too
					a.tabs = a.tabs[:start]
					return
				}
				a.tabs = append(a.tabs, tab{label, n})
			}
		}
		slices.Reverse(a.tabs[start:])
	case "tabpanel":
		unhide(n)
		if last := len(a.tabs) - 1; last >= 0 {
			drop(a.tabs[last].list)
			n.InsertBefore(panelTitle(a.tabs[last].label), n.FirstChild)
			a.tabs = a.tabs[:last]
		}
	}
}

func isPanel(n *html.Node) bool { return get(n.Attr, "role") == "tabpanel" }

func panelTitle(label string) *html.Node { return element("p", element("strong", textNode(label))) }

// radioTab keeps as a title the label of a tab that is made of a radio button and a style sheet.
func radioTab(label *html.Node) {
	button, panel := previous(label), skipBlank(label.NextSibling)
	if button != nil && panel != nil && panel.DataAtom == atom.Div && strings.EqualFold(get(button.Attr, "type"), "radio") {
		label.Parent.InsertBefore(panelTitle(textOf(label)), label)
		drop(label)
	}
}

func unhide(n *html.Node) {
	remove(n, "hidden")
	remove(n, "style")
}
