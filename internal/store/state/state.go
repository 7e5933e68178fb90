// Package state defines the bookkeeping that spider keeps beside the entries, and that splice
// and the commands read. None of it is needed to keep a post: losing it costs a full fetch,
// and the memory of what was expunged.
package state

import (
	"cmp"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/problem"
)

// SourcesFile holds what changes on every run, for all sources at once, so that a run in
// which nothing is new writes one file.
const SourcesFile = "sources.json"

// SumsFile holds the sum of each source's entries. The store commits it with them.
const SumsFile = "sums"

// Sources is the content of SourcesFile.
type Sources struct {
	// Outage says that the operator has been told of nearly all sources failing at once.
	Outage bool `json:"outage,omitempty"`

	Hosts     map[string]Host    `json:"hosts,omitempty"`
	ByAddress map[string]*Source `json:"sources"`

	encoded []byte // as WriteSources last wrote it
}

// A Host is one that has lately refused or stalled.
type Host struct {
	// Seen is when it last did, and Told says that the operator knows.
	Seen time.Time `json:"seen"`
	Told bool      `json:"told,omitempty"`
	// Until is the end of the pause that it asked for, with Cause.
	Until time.Time       `json:"until,omitzero"`
	Cause problem.Problem `json:"trouble,omitempty"`
}

// Validators recognize a document that has not changed.
type Validators struct {
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	Hash         string `json:"hash,omitempty"`
}

// Contact is how to fetch a source next. It is all that getting a batch finds out, beside the batch.
type Contact struct {
	// Current is the address in the config, if the source is stored under a former one.
	Current string `json:"current,omitempty"`
	// Earlier are the private addresses that were Current before, whose keys stored posts may hold.
	Earlier    []string   `json:"earlier,omitempty"`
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
	// Offered is a calendar that the source's page links to, and that is not what is read.
	Offered string `json:"offered,omitempty"`
	// Node is the xmpp: address that the source is subscribed to.
	Node string `json:"node,omitempty"`
	// Hub and Topic are what the feed names for WebSub.
	Hub   string `json:"hub,omitempty"`
	Topic string `json:"topic,omitempty"`
	// GapSince says that posts from then on may wait on a further page of the feed, which has failed.
	GapSince time.Time `json:"gap_since,omitzero"`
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
	// Revision is a digest of what the ledger has of the last listing. A batch that was got under
	// another revision may be older than what is stored.
	Revision string `json:"revision,omitempty"`
	// Stored says that the source has had entries, so that their loss is noticed.
	Stored bool `json:"stored,omitempty"`

	FirstSuccess time.Time `json:"first_success,omitzero"`
	LastSuccess  time.Time `json:"last_success,omitzero"`
	LastAttempt  time.Time `json:"last_attempt,omitzero"`
	// FirstAttempt is kept only until the source has been read.
	FirstAttempt time.Time `json:"first_attempt,omitzero"`
	// Dated is the median date of the posts that it last listed: a time that has surely passed.
	Dated time.Time `json:"dated,omitzero"`
	// SteppedBack is set for a while after the clock has gone back.
	SteppedBack *Span `json:"stepped_back,omitempty"`
	// ProbeAt is when to ask for the page of a post that has vanished from the feed, if there is one.
	ProbeAt time.Time `json:"probe_at,omitzero"`
	// FullFetchBy is when the source must next be read whatever its validators say.
	FullFetchBy time.Time `json:"full_fetch_by,omitzero"`
	// RetryAfter is set by the server's own word.
	RetryAfter time.Time `json:"retry_after,omitzero"`

	Error        string    `json:"error,omitempty"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	// Failures counts those in a row that were the source's own, and not the planet's.
	Failures int  `json:"failures,omitempty"`
	Gone     bool `json:"gone,omitempty"`
	// Lapse runs from the first to the last time since it worked that the source was found to be no more.
	Lapse *Span `json:"lapse,omitempty"`
	// Postponed is the trouble of its host for which the source was not asked, the last time it was due.
	Postponed string `json:"postponed,omitempty"`
	// Told is when the operator was told of a failure. LastFailure and LastProblem are when the
	// source last had one. All are forgotten after a good week.
	Told        time.Time `json:"told,omitzero"`
	LastFailure time.Time `json:"last_failure,omitzero"`
	LastProblem time.Time `json:"last_problem,omitzero"`
	// Left says that the source is no longer among the planet's, and Successor which source the
	// operator has been told may be the same.
	Left      bool   `json:"left,omitempty"`
	Successor string `json:"successor,omitempty"`
	// FoundMoved says that the source was first read through a permanent redirect.
	FoundMoved bool `json:"found_moved,omitempty"`
	// Suspect is set while the feed is held back. Approved is the last approval that was used.
	Suspect  *Suspect  `json:"suspect,omitempty"`
	Approved time.Time `json:"approved,omitzero"`
	// LeftHeld is the start of the last hold that ended without an approval. Only one of just that time lets its posts in.
	LeftHeld time.Time `json:"left_held,omitzero"`

	// Problems cost a part of the source in its last reading.
	Problems []string `json:"problems,omitempty"`
	// Held is the first few of the listed entries that were not stored.
	Held []Held `json:"held,omitempty"`
	// Codes holds, for the status page, those of Error, Postponed, Problems and the reasons that have codes.
	Codes []problem.Problem `json:"codes,omitempty"`
	// Was is what the feed called itself before its title and site both changed.
	Was *Identity `json:"was,omitempty"`
}

// A Span runs from one time to another.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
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

// Shown returns the address by which the operator knows the source that is stored under key.
func (c *Contact) Shown(key string) string { return cmp.Or(c.Current, key) }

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
