// Package sanitize turns untrusted HTML into HTML that is safe to put on a page.
package sanitize

import (
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Options say where a fragment comes from and what it may embed.
type Options struct {
	Base       string
	Link       string
	IDPrefix   string
	EmbedHosts []string
}

var ugc = bluemonday.UGCPolicy()

// DefaultEmbedHosts returns the hosts of the well-known video players.
func DefaultEmbedHosts() []string {
	return []string{"www.youtube.com", "www.youtube-nocookie.com", "player.vimeo.com"}
}

// HTML returns the safe part of a fragment.
func HTML(fragment string, o Options) (string, error) {
	nodes, err := html.ParseFragment(strings.NewReader(fragment), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	if err != nil {
		return "", err
	}
	root := &html.Node{Type: html.DocumentNode}
	for _, n := range nodes {
		root.AppendChild(n)
	}
	for n := range root.Descendants() {
		for i, a := range n.Attr {
			if a.Key == "href" || a.Key == "src" {
				n.Attr[i].Val = URL(a.Val, o.Base)
			}
		}
	}
	var b strings.Builder
	err = html.Render(&b, root)
	return cleanChars(ugc.Sanitize(b.String())), err
}
