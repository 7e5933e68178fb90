package venus

import (
	"bytes"
	"encoding/xml"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/vesper-planet/vesper/internal/store/published"
)

// The formats.
const (
	Atom published.Format = "atom"
	RSS1 published.Format = "rss1"
	RSS2 published.Format = "rss2"
	OPML published.Format = "opml"
	FOAF published.Format = "foaf"
)

// stockFeeds are what each of Venus's own themes wrote.
var stockFeeds = map[string]published.Format{"atom.xml": Atom, "rss10.xml": RSS1, "rss20.xml": RSS2, "opml.xml": OPML, "foafroll.xml": FOAF}

// Found returns the feeds that Venus, or templates of which there is no record, have left in dir.
// Newest is the place of the planet's newest post, and isVespers tells the start of a feed that
// Vesper wrote itself.
func (l *Layout) Found(dir string, newest time.Time, isVespers func([]byte) bool) published.Templates {
	byTemplate := func(name string) bool {
		if t := l.find(name); t != nil && t.IsStock() {
			return false
		}
		head := readHead(filepath.Join(dir, name))
		return formatOf(head) == stockFeeds[name] && !isVespers(head)
	}
	// Without one of these, the folder's other files may be the operator's own.
	if !byTemplate("rss20.xml") && !byTemplate("atom.xml") {
		return published.Templates{}
	}
	p := published.Templates{Feeds: map[string]published.Feed{}}
	for name, format := range stockFeeds {
		if byTemplate(name) {
			p.Feeds[name] = published.Feed{Format: format, OwnIDsUntil: &newest}
		}
	}
	return p
}

// Record returns what is published once the templates have been written to dir.
func (l *Layout) Record(before published.Templates, dir string, newest time.Time) published.Templates {
	p := published.Templates{Feeds: map[string]published.Feed{}}
	if !l.Alone { // else the templates are the whole site, and one that was taken out is meant to go
		maps.Copy(p.Feeds, before.Feeds)
	}
	for _, t := range l.Templates {
		for _, path := range t.Outputs() {
			switch format := formatOf(readHead(filepath.Join(dir, path))); {
			case format == "":
				p.Pages = append(p.Pages, path)
				delete(p.Feeds, path)
			case t.IsStock():
				p.Feeds[path] = published.Feed{Format: format, OwnIDsUntil: before.Feeds[path].OwnIDsUntil}
			default:
				p.Feeds[path] = published.Feed{Format: format, OwnIDsUntil: &newest}
			}
		}
	}
	return p
}

// Kept returns the published feeds that Vesper is to write, since no template on disk does.
func (l *Layout) Kept(p published.Templates) map[string]published.Feed {
	kept := map[string]published.Feed{}
	for path, f := range p.Feeds {
		i := slices.IndexFunc(l.Templates, func(t *Template) bool { return slices.Contains(t.Outputs(), path) })
		if filepath.IsLocal(path) && (i < 0 && !l.Alone || i >= 0 && l.Templates[i].IsStock() && f.OwnIDsUntil != nil) {
			kept[path] = f
		}
	}
	return kept
}

// readHead returns the start of a file. One that cannot be read has none, and so is no feed.
func readHead(file string) []byte {
	f, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 4<<10))
	return head
}

// formats are by the name of a document's first element that is not rdf:RDF.
var formats = map[string]published.Format{"feed": Atom, "rss": RSS2, "channel": RSS1, "opml": OPML, "Group": FOAF}

// formatOf returns "" for the start of any other document.
func formatOf(head []byte) published.Format {
	d := xml.NewDecoder(bytes.NewReader(head))
	d.CharsetReader = charset.NewReaderLabel
	for token, err := d.RawToken(); err == nil; token, err = d.RawToken() {
		if start, ok := token.(xml.StartElement); ok && start.Name.Local != "RDF" {
			return formats[start.Name.Local]
		}
	}
	return ""
}
