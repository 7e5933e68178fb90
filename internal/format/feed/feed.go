// Package feed turns an RSS, Atom or JSON Feed document into entries. Start with Parse.
//
// Every text comes out as HTML that knows its language and base address. None of it is
// sanitized, and no address has been checked for safety. The result shares memory with
// the document.
package feed

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

const (
	maxEntries   = 50_000
	maxEntrySize = 8 << 20
)

// Errors for documents that are something else.
var (
	ErrHTML    = errors.New("HTML page, not a feed")
	ErrNotFeed = errors.New("not a feed")
)

var (
	errEmpty    = fmt.Errorf("empty document, %w", ErrNotFeed)
	errTooMany  = errors.New("more than 50,000 entries, the limit for one document")
	errTooLarge = errors.New("larger than 8 MiB, the limit for one entry")
)

// Options say where a document came from, and what not to believe in it.
type Options struct {
	// URL is the document's address. It may be a file: URL, or empty.
	URL string
	// Ignore names the elements to leave out, as ignore_in_feed does.
	Ignore []string
	// The types are "text", "html" or "xhtml", or empty to believe the feed.
	TitleType, SummaryType, ContentType, NameType string
	// XMLBase is "feed_alternate", "entry_alternate" or an address.
	XMLBase string
}

// A Document is what a feed holds.
type Document struct {
	Feed    atomstore.Feed
	Entries []*atomstore.Entry
	// Deleted and Drafts hold ids. Neither kind is among Entries.
	Deleted []string
	Drafts  []string
	// Problems says what was lost. Repairs that lose nothing are not listed.
	Problems []string
	// CutOff says that the document ended early, so that entries may be missing.
	CutOff bool
}

var htmlStart = regexp.MustCompile(`(?i)^(?:\s|<\?[^>]*>|<!--(?:[^-]|-[^-])*-->)*<(?:!doctype\s+html|html|head|body|meta|title|script|div|p|h1|br)[\s/>]`)

// Parse reads a document that has been decoded to UTF-8.
func Parse(doc string, o Options) (*Document, error) {
	start := strings.TrimLeft(doc, "\uFEFF \t\r\n")
	switch {
	case start == "":
		return nil, errEmpty
	case start[0] == '{':
		return parseJSON(start, o)
	}
	var d *Document
	root, _, err := xmltree.Recover(doc)
	if errors.Is(err, xmltree.ErrTooMany) {
		return nil, err
	}
	if err != nil {
		err = ErrNotFeed
	} else {
		d, err = FromTree(root, o)
	}
	// A page may quote a feed's root element, as in a licence block or a script.
	empty := errors.Is(err, ErrNotFeed) || err == nil && len(d.Entries)+len(d.Deleted)+len(d.Drafts) == 0
	if empty && htmlStart.MatchString(start[:min(len(start), 4096)]) {
		return nil, ErrHTML
	}
	return d, err
}

// FromTree reads a feed, a lone Atom entry or a lone tombstone.
func FromTree(root *xmltree.Node, o Options) (*Document, error) {
	if root == nil {
		return nil, errEmpty
	}
	r := &reader{Options: o, native: root.Space}
	switch strings.ToLower(root.Name) {
	case "feed", "entry", "deleted-entry":
		r.atom = true
	case "rss", "rdf", "channel":
	case "html":
		return nil, ErrHTML
	case "opml":
		return nil, fmt.Errorf("%w, but a list of feeds: import it, or give it content_type = opml", ErrNotFeed)
	default:
		return nil, fmt.Errorf("%w: the root element is <%.40s>", ErrNotFeed, root.Name)
	}
	return r.read(root)
}

// skip records the loss of the entry with an index.
func (d *Document) skip(index int, cause error) {
	const listed = 20
	switch {
	case len(d.Problems) < listed:
		d.Problems = append(d.Problems, fmt.Sprintf("entry %d skipped: %v", index+1, cause))
	case len(d.Problems) == listed:
		d.Problems = append(d.Problems, "more entries skipped")
	}
}

// boundFeed limits what the feed says of itself, because every entry gets a copy.
func (d *Document) boundFeed() {
	const maxList, maxText = 32, 16 << 10
	f := &d.Feed
	f.Links, f.Authors = f.Links[:min(len(f.Links), maxList)], f.Authors[:min(len(f.Authors), maxList)]
	f.Links = slices.DeleteFunc(f.Links, func(l atomstore.Link) bool { return len(l.Href)+len(l.Title)+len(l.Type) > maxBase })
	f.Authors = slices.DeleteFunc(f.Authors, func(p atomstore.Person) bool { return len(p.Name)+len(p.Email)+len(p.URI) > maxBase })
	for _, s := range []*string{&f.ID, &f.Title.HTML, &f.Subtitle.HTML, &f.Rights.HTML, &f.Icon, &f.Logo} {
		if len(*s) > maxText {
			*s = ""
		}
	}
}
