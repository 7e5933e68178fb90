package spider

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/splice/options"
)

// A Source is one subscription. Only Address is needed. The other fields are the options of
// the same names in docs/config.md.
type Source struct {
	// Address is the source's key in the store, and is shown to people. It is a URL: a local file
	// is written as "file:feeds/a.xml".
	Address string
	// URL is what to fetch, if that differs: with credentials, or as an absolute file: URL.
	URL string
	// Current is the source's address today, if Address is a former one. Aliases are all of its
	// addresses but Address: whatever is stored under them is taken over.
	Current string
	Aliases []string
	// Lapses are the times in which a former address was a stranger's, oldest first.
	Lapses []Lapse
	// List is the address of the remote reading list that named the source, if one did.
	// A public list cannot name a private address.
	List string
	Name string
	// Link is the source's web site, to which its links to localhost are moved.
	Link string
	// Kind is "registry", "events" for a spreadsheet, or for a reading list "opml", "csv", "foaf" or "config".
	// If it is empty, the source is recognized by what it serves.
	Kind string

	Timeout   time.Duration
	MaxSize   int64
	UserAgent string
	// NoHTTP2 is http2 = false.
	NoHTTP2 bool

	IgnoreInFeed                                  []string
	TitleType, SummaryType, ContentType, NameType string
	XMLBase                                       string
	// Charset, if set, overrides what the server and the document say of their encoding.
	Charset string
	// FutureDates is "ignore_date" (the default), "ignore_entry" or "keep".
	FutureDates  string
	NewFeedItems int
	// CopyImages takes effect in [Spider.CopyPictures], which also copies a Face that is a web address.
	CopyImages bool
	Face       string
	// Approved lets in a feed that was held as another one at or before that time, once.
	// With AlwaysApproved, it is never held.
	Approved       time.Time
	AlwaysApproved bool

	// Filters are applied in order, before sanitizing.
	Filters []Filter
}

// A Lapse is a time in which a source's former address was in a stranger's hands.
type Lapse = options.Lapse

// A Filter changes or drops entries. It is called from several goroutines at once.
type Filter interface {
	// Apply returns the entry to store, which may be e, or nil to drop it. It does not modify e.
	// After an error, what is stored of the entry stays as it is, and the next run tries again.
	Apply(ctx context.Context, e *atomstore.Entry) (*atomstore.Entry, error)
	// Name is shown as the reason why an entry was dropped.
	Name() string
	// Fingerprint changes when the filter's verdicts may, so that the source is read again.
	Fingerprint() string
}

func (s *Source) url() string { return cmp.Or(s.URL, s.Current, s.Address) }

func (s *Source) key() atomstore.SourceKey { return atomstore.KeyOfSource(s.Address) }

func (s *Source) feedOptions(url string) feed.Options {
	return feed.Options{
		URL:         url,
		Site:        s.Link,
		Ignore:      s.IgnoreInFeed,
		TitleType:   s.TitleType,
		SummaryType: s.SummaryType,
		ContentType: s.ContentType,
		NameType:    s.NameType,
		XMLBase:     s.XMLBase,
	}
}

// Fingerprint returns a digest of all that decides what is stored of a source's entries.
// When it changes, the source is read again in full.
func (s *Spider) Fingerprint(source Source) string {
	h, hosts := xxh3.New(), s.options.EmbedHosts
	fmt.Fprintf(h, "%d %q %q %q %q %t %q", clean.Rules, source.Name, source.Kind, source.FutureDates, source.feedOptions(""), hosts == nil, hosts)
	if !source.Approved.IsZero() || source.AlwaysApproved || len(source.Aliases) > 0 {
		fmt.Fprintf(h, " %d %t %q", source.Approved.Unix(), source.AlwaysApproved, source.Aliases)
	}
	for _, l := range source.Lapses {
		fmt.Fprintf(h, " lapse %d %d", l.After.Unix(), l.Until.Unix())
	}
	if source.Charset != "" {
		fmt.Fprintf(h, " charset %q", source.Charset)
	}
	for _, f := range source.Filters {
		fmt.Fprintf(h, " %q", f.Fingerprint())
	}
	return strconv.FormatUint(h.Sum64(), 16)
}
