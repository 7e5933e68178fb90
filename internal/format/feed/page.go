package feed

import (
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

var htmlStart = regexp.MustCompile(`(?i)^(?:\s|<\?[^>]*>|<!--(?:[^-]|-[^-])*-->)*<(?:!doctype\s+html|html|head|body|meta|title|script|div|p|h1|br)[\s/>]`)

// isPage reports whether a document that has yielded no entries is a web page. Servers label
// feeds as HTML too, and wrap them in it, so a head with a title is a feed's.
func (o *Options) isPage(doc string, b batch.Batch) bool {
	if b.Feed.Title.HTML != "" || doc[0] == '{' {
		return false
	}
	mediaType := strings.ToLower(o.MediaType)
	labelled := strings.HasPrefix(mediaType, "text/html") || strings.HasPrefix(mediaType, "application/xhtml")
	return labelled && len(b.Feed.Links) == 0 || htmlStart.MatchString(doc[:min(len(doc), 4096)])
}

// unwrap returns the feed around which a template or a proxy has put html and body, or else root.
func unwrap(root *xmltree.Node) *xmltree.Node {
	for n := root; n != nil && (strings.EqualFold(n.Name, "html") || strings.EqualFold(n.Name, "body")); n = child(n, "body") {
		if feed := child(n, "rss", "feed", "rdf"); feed != nil {
			return feed
		}
	}
	return root
}
