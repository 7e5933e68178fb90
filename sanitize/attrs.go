package sanitize

import (
	"slices"

	"golang.org/x/net/html"
)

func get(attrs []html.Attribute, key string) string {
	for _, a := range attrs {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func has(attrs []html.Attribute, key string) bool {
	return slices.ContainsFunc(attrs, func(a html.Attribute) bool { return a.Key == key })
}

// put sets an attribute. One that is there keeps its place, so a second pass changes nothing.
func put(n *html.Node, key, value string) {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			n.Attr[i].Val = value
			return
		}
	}
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}

// putLast sets an attribute at the end, wherever the author had it.
func putLast(n *html.Node, key, value string) {
	remove(n, key)
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}

func remove(n *html.Node, key string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// putAll gives n the attributes of another node.
func putAll(n, from *html.Node) {
	for _, a := range from.Attr {
		put(n, a.Key, a.Val)
	}
}
