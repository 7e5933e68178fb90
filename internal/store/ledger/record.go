package ledger

import (
	"cmp"
	"strconv"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A Status is what has become of a post.
type Status string

// The statuses. Only a post that is Stored or Withdrawn has a file among the entries.
const (
	Stored    Status = ""
	Withdrawn Status = "withdrawn" // its author has taken it down
	Held      Status = "held"      // its feed is in quarantine
	Waiting   Status = "waiting"   // for its date
	Unusable  Status = "unusable"
	Dropped   Status = "dropped"  // by a filter
	Expunged  Status = "expunged" // it was beyond cache_keep_entries, and no longer listed
	Removed   Status = "removed"  // its source was expunged whole
	Deleted   Status = "deleted"  // by its source
	Erased    Status = "erased"
	Banned    Status = "blacklisted" // in Venus
	Lost      Status = "lost"
)

// IsStored reports whether a post with this status has a file among the entries.
func (s Status) IsStored() bool { return s == Stored || s == Withdrawn }

// A Record is all that is remembered of one post. Its times are in seconds since 1970.
type Record struct {
	Status Status `json:"status,omitempty"`
	// ListedAs is the key of the id that the source last gave it, if that is not its own.
	ListedAs atomstore.EntryKey `json:"as,omitempty"`
	// Position is where it stood in the source's last listing, from 1, or 0 if it was not there.
	Position int `json:"position,omitempty"`
	// Digest covers the entry as it came and the options that apply to it. While it is the same,
	// the entry is not looked at again. It is empty if the entry must be.
	Digest string `json:"digest,omitempty"`

	// Seen is when the source first listed it, and Date the date that it last gave it. If Seen is
	// zero, neither is known.
	Seen int64 `json:"seen,omitempty"`
	Date int64 `json:"date,omitempty"`
	// Rewound is what Seen would be by another clock, after the clock has gone back.
	Rewound int64 `json:"rewound,omitempty"`
	// Arrived is when a build first had it.
	Arrived int64 `json:"arrived,omitempty"`
	// Probe is set while a stored post has vanished from among those that the source lists.
	Probe *Probe `json:"probe,omitempty"`

	// The rest is for a post that is not stored. Its ID, Title and Link are kept only while it is
	// listed, held or in the bin.
	Traits match.Traits `json:"traits,omitzero"`
	ID     string       `json:"id,omitempty"`
	Title  string       `json:"title,omitempty"`
	Link   string       `json:"link,omitempty"`
	// Reason completes the words "it was", where the status does not say all.
	Reason problem.Problem `json:"reason,omitempty"`
	// Updated is the last change to a Deleted post. It returns with a later one.
	Updated int64 `json:"updated,omitempty"`
	// Bin is set while its file is in the bin.
	Bin *Stay `json:"bin,omitempty"`
}

// A Probe says how asking for a vanished post's page has gone.
type Probe struct {
	// Tries counts the requests, and Misses those since the page last answered that found it gone.
	Tries  int `json:"tries,omitempty"`
	Misses int `json:"misses,omitempty"`
	// Next is when to ask again, or zero for never.
	Next int64 `json:"next,omitempty"`
}

// A Stay is a time in the bin.
type Stay struct {
	Since time.Time `json:"since"`
	// Rewound is what Since was before the clock went back. It counts again once that time has come.
	Rewound time.Time `json:"rewound,omitzero"`
	// Held says that its file is named as a held post's.
	Held bool `json:"held,omitempty"`
	// Due is when a run first found that the time is up.
	Due time.Time `json:"due,omitzero"`
	// Expunge numbers the expunge that began it, if one did. A later one has a higher number.
	Expunge int64 `json:"expunge,omitempty"`
	// Keep is the cache_keep_entries under which the post was Expunged.
	Keep int `json:"keep,omitempty"`
	// Filters is the Fingerprint of those under which it was Dropped.
	Filters string    `json:"filters,omitempty"`
	Place   time.Time `json:"place,omitzero"`
}

// Fingerprint changes when the verdicts of a source's filters may.
func Fingerprint[F interface{ Fingerprint() string }](filters []F) string {
	var sum digest.Sum
	for _, f := range filters {
		sum = sum.Text(f.Fingerprint())
	}
	return strconv.FormatUint(uint64(sum), 16)
}

// Set gives the post a status in which it is not stored.
func (r *Record) Set(status Status, traits match.Traits) {
	r.Status, r.Traits, r.Reason, r.Updated, r.Probe = status, traits, nil, 0, nil
}

// SetStored says that the post's file is among the entries.
func (r *Record) SetStored() {
	r.Set(Stored, match.Traits{})
	r.ID, r.Title, r.Link = "", "", ""
}

// IsHeldSince reports whether the post is held, and came at a time or later.
func (r *Record) IsHeldSince(since time.Time) bool {
	return r.Status == Held && r.Bin != nil && !r.Bin.Since.Before(since)
}

// Fate says why the post is not on the planet. It completes the words "it was".
func (r *Record) Fate() string { return cmp.Or(r.Reason.Error(), r.Status.Fate()) }

// Fate completes the words "it was".
func (s Status) Fate() string {
	switch s {
	case Held:
		return "held back with its feed"
	case Unusable:
		return "listed, but not stored"
	case Removed:
		return "expunged with its source, which had been removed"
	case Deleted:
		return "deleted by its feed"
	case Banned:
		return "on the blacklist of Venus's cache"
	case Lost, Stored, Withdrawn:
		return "lost: something other than Vesper deleted its file"
	default:
		return string(s)
	}
}

// IsLeftOut reports whether the source lists the post, and an option keeps it off the planet.
func (r *Record) IsLeftOut() bool {
	return r.Position > 0 && (r.Status == Dropped || r.Status == Waiting)
}

// Describe returns what the status page says of a post that is left out.
func (r *Record) Describe() state.Held {
	return state.Held{ID: r.ID, Title: r.Title, Link: r.Link, Reason: r.Fate()}
}
