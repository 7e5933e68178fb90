package registry

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/problem"
)

// contents is what one document holds.
type contents struct {
	records  []record
	problems []error
	// foreign marks a file that is plainly of some other kind, such as a sitemap or a PDF.
	foreign bool
	isPage  bool
	// isList marks OAI-PMH, whose next page token names.
	isList bool
	token  string
}

// A record has an entry unless it is withdrawn.
type record struct {
	holding
	entry *atomstore.Entry
}

func newRecord(id string, date time.Time, e *atomstore.Entry) record {
	r := record{holding{ID: strings.Clone(id), Withdrawn: e == nil}, e} // the memo outlives the document
	if !date.IsZero() {
		r.Date = date.Unix()
	}
	return r
}

// recordRoots holds the root elements, in lower case, of the documents that hold records.
var recordRoots = map[string]bool{
	"feed": true, "entry": true, "deleted-entry": true, "rss": true, "rdf": true,
	"resource": true, "voresources": true, "oai-pmh": true,
}

// parseDocument reads strictly: half a document would make its other records look deleted.
// A web page holds nothing.
func parseDocument(body []byte, contentType string, encoding charset.Override, o feed.Options) (contents, error) {
	if kind := http.DetectContentType(body); isMedia(kind) {
		return contents{foreign: true, problems: []error{errors.New("holds no record: it is " + kind)}}, nil
	}
	text := encoding.Document(body, contentType)
	// Each record gets a copy of its ancestors' namespace declarations.
	s := search{budget: 16*len(text) + 1<<20}
	root, err := xmltree.Consume(text, s.take)
	if (err != nil || !recordRoots[strings.ToLower(root.Name)]) && isPage(text, contentType) {
		return contents{isPage: true}, nil
	}
	if err != nil {
		return contents{}, err
	}
	if d, err := feed.FromTree(root, o); !errors.Is(err, feed.ErrNotFeed) {
		if err != nil {
			return contents{}, err
		}
		return fromFeed(d, root), nil
	}
	s.visit(root, nil)
	if !recordRoots[strings.ToLower(root.Name)] && len(s.records)+len(s.problems) == 0 {
		cause := problem.New("root", "the root element is %s", fmt.Sprintf("<%.40s>", root.Name))
		s.foreign, s.problems = true, []error{fmt.Errorf("holds no record: %w", cause)}
	}
	return s.contents, s.err
}

// isMedia reports whether a sniffed type is one that no damage could make of a document of records.
func isMedia(kind string) bool {
	class, _, _ := strings.Cut(kind, "/")
	return kind == "application/pdf" || class == "image" || class == "audio" || class == "video"
}

// isPage goes by the text first, since servers label XML as HTML too.
func isPage(text, contentType string) bool {
	switch first := firstElement(text); first {
	case "html", "head", "body":
		return true
	case "":
		return false
	default:
		// Before a declaration, HTML is a script's warning about the XML that follows.
		return strings.Contains(strings.ToLower(contentType), "html") && !recordRoots[first] && !strings.Contains(text, "<?xml")
	}
}

// firstElement returns the local name of the first tag or document type, in lower case.
func firstElement(text string) string {
	tokens := html.NewTokenizer(strings.NewReader(text))
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			return ""
		case html.DoctypeToken, html.StartTagToken, html.SelfClosingTagToken:
			name, _, _ := strings.Cut(line(strings.ToLower(tokens.Token().Data)), " ")
			return name[strings.IndexByte(name, ':')+1:]
		default:
		}
	}
}

func fromFeed(d batch.Batch, root *xmltree.Node) contents {
	c := contents{problems: d.Problems}
	for i, e := range d.Entries {
		if e.ID == "" {
			c.problems = append(c.problems, fmt.Errorf("entry %d has no id", i+1))
			continue
		}
		c.records = append(c.records, newRecord(e.ID, cmp.Or(e.Updated, e.Published), e))
	}
	// A tombstone's date lets it outrank an older copy in another document.
	buried := map[string]time.Time{}
	for _, n := range append(slices.Collect(children(root, "deleted-entry")), root) {
		buried[strings.TrimSpace(n.Attr("", "ref"))] = parseDate(n.Attr("", "when"))
	}
	for _, id := range slices.Concat(d.Deleted, d.Drafts) {
		if id != "" {
			c.records = append(c.records, newRecord(id, buried[id], nil))
		}
	}
	return c
}
