// Package state defines the bookkeeping that spider keeps beside the entries, and that splice
// and the commands read. None of it is needed to keep a post: losing it costs a full fetch,
// and the memory of what was expunged.
package state

import (
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// SourcesFile holds what changes on every run, for all sources at once, so that a run in
// which nothing is new writes one file.
const SourcesFile = "sources.json"

// Sources is the content of SourcesFile.
type Sources struct {
	// Clock is the latest time at which a run started, and Behind counts the runs since
	// whose own clock was earlier. BehindAt is what the last of those clocks showed.
	Clock    time.Time `json:"clock,omitzero"`
	Behind   int       `json:"behind,omitempty"`
	BehindAt time.Time `json:"behind_at,omitzero"`

	ByAddress map[string]*Source `json:"sources"`
}

// Validators recognize a document that has not changed.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	Hash         string `json:"hash,omitempty"`
}

// Contact is how to fetch a source next. It is all that getting a batch finds out, beside the batch.
type Contact struct {
	Kind       Kind       `json:"kind,omitempty"`
	Validators Validators `json:"validators,omitzero"`
	// Location is fetched in place of the configured address: where it moved, or what it links to.
	Location   string `json:"location,omitempty"`
	Moved      bool   `json:"moved,omitempty"`
	Discovered bool   `json:"discovered,omitempty"`
	// Masked says that a secret was taken out of Location, which can then be shown but not fetched.
	Masked bool `json:"masked,omitempty"`
	// Referrer is where the page that named Location was found, or the reading list itself.
	// If that is a public address, what it names must be too.
	Referrer string `json:"referrer,omitempty"`
	// Node is the xmpp: address that the source is subscribed to.
	Node string `json:"node,omitempty"`
	// Hub and Topic are what the feed names for WebSub.
	Hub   string `json:"hub,omitempty"`
	Topic string `json:"topic,omitempty"`
	// WaitUntil is set by max-age and backoff.
	WaitUntil time.Time `json:"wait_until,omitzero"`
	DeadLinks []string  `json:"dead_links,omitempty"`
}

// Source is what is known of a source, and how it has been doing.
type Source struct {
	Contact
	Feed atomstore.Feed `json:"feed,omitzero"`

	// Settings is a digest of the options under which the entries were last read.
	Settings string `json:"settings,omitempty"`
	// Revision is a digest of the ledger as spider last wrote it. A batch that was got under
	// another revision may be older than what is stored.
	Revision string `json:"revision,omitempty"`
	// Stored says that the source has had entries, so that their loss is noticed.
	Stored bool `json:"stored,omitempty"`

	FirstSuccess time.Time `json:"first_success,omitzero"`
	LastSuccess  time.Time `json:"last_success,omitzero"`
	LastAttempt  time.Time `json:"last_attempt,omitzero"`
	// FullFetchBy is when the source must next be read whatever its validators say.
	FullFetchBy time.Time `json:"full_fetch_by,omitzero"`
	// RetryAfter is set by the server's own word.
	RetryAfter time.Time `json:"retry_after,omitzero"`

	Error        string    `json:"error,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Failures     int       `json:"failures,omitempty"`
	Gone         bool      `json:"gone,omitempty"`

	// Problems cost a part of the source in its last reading.
	Problems []string `json:"problems,omitempty"`
	// Held is the first few of the listed entries that were not stored.
	Held []Held `json:"held,omitempty"`
	// Was is what the feed called itself before its title and site both changed.
	Was *Identity `json:"was,omitempty"`
}

// Held describes an entry that its source lists, and that was not stored.
type Held struct {
	ID     string `json:"id,omitempty"`
	Title  string `json:"title,omitempty"`
	Link   string `json:"link,omitempty"`
	Reason string `json:"reason"`
}

// An Identity is a feed's title and site, up to some time.
type Identity struct {
	Title string    `json:"title"`
	Link  string    `json:"link"`
	Until time.Time `json:"until"`
}

// ReadSources reads SourcesFile. If the file is damaged the error is a *DamageError, and the
// result is empty and usable.
func ReadSources(store *atomstore.Store) (*Sources, error) {
	s, err := Read[Sources](store, SourcesFile)
	if s.ByAddress == nil {
		s.ByAddress = map[string]*Source{}
	}
	return s, err
}

// Of returns a copy of a source's state, which is zero for one that was never polled.
func (s *Sources) Of(address string) Source {
	if source := s.ByAddress[address]; source != nil {
		return *source
	}
	return Source{}
}

// Refetch has the next run read a source in full.
func (s *Sources) Refetch(address string) {
	if source := s.ByAddress[address]; source != nil {
		source.Settings = ""
	}
}
