package registry

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/charset"
	"github.com/vesper-planet/vesper/internal/feed"
	"github.com/vesper-planet/vesper/internal/xmltree"
)

const maxRecords = 50_000

// contents is what one document holds.
type contents struct {
	records  []record
	problems []string
	// foreign marks well-formed XML of some other kind.
	foreign bool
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
func parseDocument(body []byte, contentType string, o feed.Options) (contents, error) {
	text := charset.Document(body, contentType)
	root, err := xmltree.Parse(text)
	if (err != nil || !recordRoots[strings.ToLower(root.Name)]) && isPage(text, contentType) {
		return contents{}, nil
	}
	if err != nil {
		return contents{}, err
	}
	if d, err := feed.FromTree(root, o); !errors.Is(err, feed.ErrNotFeed) {
		if err != nil {
			return contents{}, err
		}
		return fromFeed(d), nil
	}
	// Each record gets a copy of its ancestors' namespace declarations.
	s := search{budget: 16*len(text) + 1<<20}
	s.visit(root, nil)
	if !recordRoots[strings.ToLower(root.Name)] && len(s.records)+len(s.problems) == 0 {
		s.foreign, s.problems = true, []string{fmt.Sprintf("holds no record: the root element is <%.40s>", root.Name)}
	}
	return s.contents, s.err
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

func fromFeed(d *feed.Document) contents {
	c := contents{problems: d.Problems}
	for i, e := range d.Entries {
		if e.ID == "" {
			c.problems = append(c.problems, fmt.Sprintf("entry %d has no id", i+1))
			continue
		}
		c.records = append(c.records, newRecord(e.ID, cmp.Or(e.Updated, e.Published), e))
	}
	for _, id := range append(d.Deleted, d.Drafts...) {
		if id != "" {
			c.records = append(c.records, newRecord(id, time.Time{}, nil))
		}
	}
	return c
}

// A search collects the records of a tree, whatever they are wrapped in.
type search struct {
	contents
	budget int // bytes of XML that the records may still come to
	err    error
}

// visit searches n. header is that of the OAI-PMH record that n is in, or nil.
func (s *search) visit(n, header *xmltree.Node) {
	switch {
	case s.err != nil:
		return
	case isResource(n):
		s.addResource(n, header)
		return
	case n.Name == "OAI-PMH":
		s.isList = true
	case s.isList && n.Name == "resumptionToken":
		s.token = strings.TrimSpace(n.Text())
	case s.isList && n.Name == "error" && n.Attr("", "code") != "noRecordsMatch":
		s.err = fmt.Errorf("OAI-PMH error %.40s", n.Attr("", "code"))
	case n.Name == "record" && child(n, "header") != nil:
		s.visitRecord(n)
		return
	}
	keepNamespaces(n)
	for c := range n.Elements() {
		s.visit(c, header)
	}
}

// visitRecord reads an OAI-PMH record. A deleted one may have nothing but its header.
func (s *search) visitRecord(n *xmltree.Node) {
	header, found := child(n, "header"), len(s.records)+len(s.problems)
	keepNamespaces(n)
	if metadata := child(n, "metadata"); metadata != nil {
		s.visit(metadata, header)
	}
	if len(s.records)+len(s.problems) > found {
		return
	}
	id := identifier(header)
	if id == "" || !isWithdrawn(header) {
		s.problems = append(s.problems, fmt.Sprintf("record %.200q is not a VOResource", id))
		return
	}
	s.append(newRecord(id, parseDate(field(header, "datestamp")), nil))
}

func (s *search) addResource(n, header *xmltree.Node) {
	id := cmp.Or(identifier(n), identifier(header))
	if id == "" {
		s.problems = append(s.problems, fmt.Sprintf("record %.80q has no identifier", field(n, "title")))
		return
	}
	date := cmp.Or(parseDate(n.Attr("", "updated")), parseDate(n.Attr("", "created")))
	var e *atomstore.Entry
	switch {
	case isWithdrawn(header):
		date = cmp.Or(parseDate(field(header, "datestamp")), date)
	case !isWithdrawn(n):
		e = toEntry(id, n)
		s.budget -= len(e.Record)
	}
	s.append(newRecord(id, date, e))
}

func (s *search) append(r record) {
	s.records = append(s.records, r)
	switch {
	case len(s.records) > maxRecords:
		s.err = fmt.Errorf("more than %d entries in one document", maxRecords)
	case s.budget < 0:
		s.err = errors.New("too many namespace declarations")
	}
}
