package atomstore

import (
	"strings"
	"time"
)

// An Entry is one post, event series or registry record.
type Entry struct {
	// ID is what the source calls the entry. It is unique within the source only.
	ID string

	Title   Text
	Summary Text
	Content Text
	Excerpt Text // set by a filter
	Rights  Text

	Links        []Link
	Authors      []Person
	Contributors []Person
	Categories   []Category
	Publisher    string

	// Published and Updated are the source's own dates, zero where it gave none.
	Published time.Time
	Updated   time.Time

	// Place is the entry's position in the river. It is the entry's date, and no later than
	// when it was first seen. Zero means undated, which sorts last.
	Place time.Time

	Source Source

	// Event is set if the entry is, or announces, an event.
	Event *Event
	// Record is the XML of the VOResource record that the entry stands for.
	Record string

	// Origin is the xmpp: address of the node that this entry is a copy of.
	Origin string
	// Via lists the planets that have passed this entry on, so that it never returns to one.
	Via []string
	// FormerLinks are addresses that the entry's page has had, by which it can still be hidden.
	FormerLinks []string
	// Replaced are earlier versions of the post that an edit has left little of, or has made lead elsewhere, oldest first.
	Replaced []Version

	Marks Marks
}

// A Version is what a post said until its source replaced that.
type Version struct {
	Title, Summary, Content Text
	Links                   []Link
	Authors                 []Person
	Categories              []Category
	Until                   time.Time
}

// Marks are facts about how an entry came to be stored.
type Marks uint16

// The marks. Their values are part of the index format.
const (
	// CalendarOnly marks an event from a calendar or a page. It stays out of the river.
	CalendarOnly Marks = 1 << iota
	// Backlog marks an old post of a newly added feed, which is listed in the archives only.
	Backlog
	// Stub marks a resource that has been discovered, but whose payload has not come.
	Stub
	// Imported marks an entry from a Venus cache, whose ID readers already know.
	Imported
	// Withdrawn marks a post that its author has taken down. It is published nowhere.
	Withdrawn
)

// Has reports whether m includes mark.
func (m Marks) Has(mark Marks) bool { return m&mark != 0 }

// Text is a fragment of HTML. In a stored entry it is sanitized, and its addresses are absolute.
type Text struct {
	HTML string `json:"html,omitempty"`
	Lang string `json:"lang,omitempty"`
	// Base is the address that relative references resolve against. Stored entries have none.
	Base string `json:"-"`
}

// A Person is an author or contributor. All three fields are plain text.
type Person struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
	URI   string `json:"uri,omitempty"`
}

// A Link is an atom:link. Rel is never empty.
type Link struct {
	Rel    string `json:"rel"`
	Href   string `json:"href"`
	Type   string `json:"type,omitempty"`
	Title  string `json:"title,omitempty"`
	Length int64  `json:"length,omitempty"`
}

// A Category is a tag.
type Category struct {
	Term   string
	Scheme string
	Label  string
}

// Feed is what a document says of itself.
type Feed struct {
	ID       string   `json:"id,omitempty"`
	Title    Text     `json:"title,omitzero"`
	Subtitle Text     `json:"subtitle,omitzero"`
	Rights   Text     `json:"rights,omitzero"`
	Links    []Link   `json:"links,omitempty"`
	Authors  []Person `json:"authors,omitempty"`
	Icon     string   `json:"icon,omitempty"`
	Logo     string   `json:"logo,omitempty"`
	Lang     string   `json:"lang,omitempty"`
}

// Source is an entry's atom:source.
type Source struct {
	// Address and Name are the subscription's. Address holds no credentials.
	Address string
	Name    string
	// Feed describes the feed that first published the entry.
	Feed
}

// Link returns the address of the entry's web page, or "".
func (e *Entry) Link() string { return href(e.Links, "alternate") }

// Body returns the content, or else the summary.
func (e *Entry) Body() Text {
	if e.Content.HTML != "" {
		return e.Content
	}
	return e.Summary
}

// Link returns the address of the feed's web site, or "".
func (f *Feed) Link() string { return href(f.Links, "alternate") }

// href returns the first web address among the links of a relation.
func href(links []Link, rel string) string {
	for _, l := range links {
		if l.Rel == rel && !strings.HasPrefix(l.Href, "xmpp:") {
			return l.Href
		}
	}
	return ""
}
