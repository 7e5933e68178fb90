package feeds

import (
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// OPML lists the sources that a feed reader can subscribe to.
func OPML(title, owner string, sources []*catalog.Source) []byte {
	w := &xmlwrite.Writer{Buf: []byte(xmlwrite.Header)}
	w.Start("opml", "version", "2.0")
	w.Start("head")
	w.Element("title", title)
	w.Optional("ownerName", owner)
	w.End()
	w.Start("body")
	for _, s := range sources {
		switch feed := Address(s); {
		case feed != "" && s.State.Kind.Traits().Syndicated:
			w.Element("outline", "", "type", "rss", "text", s.Name, "title", s.Name, "xmlUrl", feed, "htmlUrl", s.Link)
		case s.Link != "":
			w.Element("outline", "", "text", s.Name, "htmlUrl", s.Link)
		default:
			w.Element("outline", "", "text", s.Name)
		}
	}
	if len(sources) == 0 { // a body may not be empty
		w.Element("outline", "", "text", title)
	}
	w.End()
	w.End()
	return w.Buf
}
