// Package batch defines what every kind of source yields, polled or pushed.
package batch

import "github.com/vesper-planet/vesper/atomstore"

// A Batch is one reading of a source. Nothing in it has been filtered or sanitized.
type Batch struct {
	// Feed is what the source says of itself. It may be zero.
	Feed atomstore.Feed
	// Entries are in the source's order, which is taken to be newest first.
	Entries []*atomstore.Entry
	// Spool, if set, holds further entries: more than would fit in memory as they are.
	Spool *Spool
	// Deleted holds the IDs of entries that the source has deleted.
	Deleted []string
	// Drafts are the IDs of entries that are not, or no longer, published.
	Drafts []string

	// Snapshot says that the whole source was read: a stored entry that is neither in
	// Entries nor in Kept no longer exists.
	Snapshot bool
	// Kept holds the IDs of entries that still exist but were not read: unchanged or broken ones.
	Kept []string
	// Undated holds the titles of a page's events that have no start, and so no ID. They are kept too.
	Undated []string

	// Next is the address of the page that holds a feed's older entries, if it names one.
	Next string
	// Partial says that the batch is only what is new, as a push is, and not all that the source lists.
	Partial bool
	// CutOff says that the document ended early, so that it is worth fetching again.
	CutOff bool
	// Problems are faults that cost a part of the source, each a line for its status.
	Problems []error
}
