// Package feed turns an RSS, Atom or JSON Feed document into entries. Start with Parse.
//
// A document takes three steps. Our pass repairs it, and rewrites what gofeed would damage into a
// form that it reads right (document.go, json_repair.go). gofeed parses the result. An adapter for
// the format then makes entries of gofeed's structs, and of nothing else (rss.go, atom.go, json.go).
//
// Every text comes out as HTML that knows its language and base address. None of it is
// sanitized, and no address has been checked for safety.
package feed

import (
	"errors"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/problem"
)

const (
	maxEntries = 50_000
	// maxElements counts what gofeed is given. It may spend 500 bytes on each.
	maxElements = 500_000
)

// Errors for documents that are something else.
var (
	ErrHTML    = problem.Errorf("html", "HTML page, not a feed")
	ErrNotFeed = problem.Errorf("not_feed", "not a feed")
)

var (
	errEmpty = problem.Wrap(problem.New("empty", "empty document, not a feed"), ErrNotFeed)
	errList  = problem.Wrap(problem.New("list", "not a feed, but a list of feeds").
			Because(problem.New("import", "import it, or give it content_type = opml")), ErrNotFeed)
	errTooMany  = errors.New("more than 50,000 entries, the limit for one document")
	errElements = errors.New("more than 500,000 links, names, dates and the like, the limit for one document")
)

// Options say where a document came from, and what not to believe in it.
type Options struct {
	// URL is the document's address. It may be a file: URL, or empty.
	URL string
	// MediaType is what the server calls the document, if there is one.
	MediaType string
	// Site is the address of the source's web site, if the operator has given one.
	Site string
	// Ignore names the elements to leave out, as ignore_in_feed does.
	Ignore []string
	// The types are "text", "html" or "xhtml", or empty to believe the feed.
	TitleType, SummaryType, ContentType, NameType string
	// XMLBase is "feed_alternate", "entry_alternate" or an address.
	XMLBase string
}

// Parse reads a document that has been decoded to UTF-8. The batch's Problems say what was
// lost; repairs that lose nothing are not listed.
func Parse(doc string, o Options) (batch.Batch, error) {
	start, parse := strings.TrimLeft(doc, "\uFEFF \t\r\n"), parseXML
	switch {
	case start == "":
		return batch.Batch{}, errEmpty
	case start[0] == '{':
		doc, parse = start, parseJSON
	}
	b, err := parse(doc, o)
	empty := errors.Is(err, ErrNotFeed) || err == nil && len(b.Entries)+len(b.Deleted)+len(b.Drafts) == 0
	switch {
	case empty && !errors.Is(err, errList) && o.isPage(start, b):
		return batch.Batch{}, ErrHTML
	case b.CutOff && len(b.Entries) == 0:
		return batch.Batch{}, xmltree.ErrCutOff
	}
	o.movePreviewLinks(&b)
	return b, err
}

func parseXML(doc string, o Options) (batch.Batch, error) {
	tree, err := xmltree.RecoverList(doc, isEntry)
	switch {
	case errors.Is(err, xmltree.ErrTooMany):
		return batch.Batch{}, err
	case err != nil:
		return batch.Batch{}, ErrNotFeed
	}
	tree.Root = unwrap(tree.Root)
	return o.readTree(tree)
}

// FromTree reads a feed, a lone Atom entry or a lone tombstone.
func FromTree(root *xmltree.Node, o Options) (batch.Batch, error) {
	if root == nil {
		return batch.Batch{}, errEmpty
	}
	return o.readTree(&xmltree.List{Root: root})
}

func (o *Options) readTree(tree *xmltree.List) (batch.Batch, error) {
	switch strings.ToLower(tree.Root.Name) {
	case "feed", "entry", "deleted-entry":
		return o.read(tree, atomFormat)
	case "rss", "rdf", "channel":
		return o.read(tree, rssFormat)
	case "html":
		return batch.Batch{}, ErrHTML
	case "opml":
		return batch.Batch{}, errList
	}
	return batch.Batch{}, problem.Errorf("root", "%w: the root element is %s", ErrNotFeed, fmt.Sprintf("<%.40s>", tree.Root.Name))
}

// noteLoss adds to a list of problems what was lost of the entry with an index: all of it for a
// cause, some pictures, or nothing.
func noteLoss(problems []error, index, pictures int, cause error) []error {
	const listed = 20
	switch {
	case cause == nil && pictures == 0, len(problems) > listed:
		return problems
	case len(problems) == listed:
		return append(problems, errors.New("more entries skipped"))
	case cause != nil:
		return append(problems, problem.Errorf("skipped", "entry %d skipped: %w", index+1, cause))
	}
	return append(problems, fmt.Errorf("entry %d: a picture is left out, past the limit of %d MiB for those written into one post", index+1, batch.MaxPictures>>20))
}

// bounded limits what a feed says of itself. Its authors have the least room, since every entry
// without its own gets them all.
func bounded(f atomstore.Feed) atomstore.Feed {
	const maxLinks, maxText, maxAuthors, tags = 32, 16 << 10, 3 << 10, 40
	f.Links = slices.DeleteFunc(f.Links[:min(len(f.Links), maxLinks)], func(l atomstore.Link) bool {
		return len(l.Href)+len(l.Title)+len(l.Type) > maxBase
	})
	room := maxAuthors
	f.Authors = slices.DeleteFunc(f.Authors, func(p atomstore.Person) bool {
		size := tags + len(html.EscapeString(p.Name+p.Email+url.PathEscape(p.URI)))
		if size > room {
			return true
		}
		room -= size
		return false
	})
	for _, s := range []*string{&f.ID, &f.Title.HTML, &f.Subtitle.HTML, &f.Rights.HTML, &f.Icon, &f.Logo} {
		if len(*s) > maxText {
			*s = ""
		}
	}
	return f
}
