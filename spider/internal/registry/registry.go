// Package registry harvests a Featherweight Publishing Registry: a page of links, or a folder,
// whose documents hold Atom entries or IVOA VOResource records. Start with Harvest.
//
// Documents are fetched side by side and read one at a time in the order of the index, so the
// outcome does not depend on timing, nor memory on the number of documents. Where several hold
// one identifier, the record with the latest date counts, and among equals the first.
package registry

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// Options say which registry to harvest, and how.
type Options struct {
	// URL and From are as in fetch.Request. URL may name a folder.
	URL, From string
	// Timeout and MaxSize apply to the index and to each document, as in fetch.Request.
	Timeout time.Duration
	MaxSize int64
	// Charset, if set, is the encoding of every document.
	Charset charset.Override
	// Feed applies to Atom documents. Its URL is ignored.
	Feed feed.Options
	// Force accepts an index that lists no record.
	Force bool
	// Refetch ignores validators, so that every record is read again.
	Refetch bool
}

// A Result is the outcome of a harvest. Its Batch has no Entries: they went to add.
type Result struct {
	batch.Batch
	// Memo is for the next harvest. Keep it, even after a Failure, once the entries are durable.
	Memo Memo
	// Changed says whether Memo differs from the last one.
	Changed bool
	// Dead lists the links that lead nowhere.
	Dead []string
	// Failure is set if some document could not be read. Nothing is then deleted.
	Failure error
}

// A Memo is what one harvest leaves for the next. It holds no credentials.
type Memo struct {
	Index     index      `json:"index,omitzero"`
	Documents []document `json:"documents,omitempty"`
	// Doubtful says that this harvest left it to the next to delete what is absent.
	Doubtful bool `json:"doubtful,omitempty"`
}

type index struct {
	URL   string `json:"url,omitempty"` // after redirects
	Title string `json:"title,omitempty"`
	fetch.Validators
}

// A document is what a link last led to.
type document struct {
	URL string `json:"url"`
	fetch.Validators
	Holdings []holding         `json:"records,omitempty"`
	Problems []problem.Problem `json:"troubles,omitempty"`
	Dead     bool              `json:"dead,omitempty"`
	// Partial marks the start of a list whose rest cannot be had.
	Partial bool `json:"partial,omitempty"`
	// Page marks an HTML page.
	Page bool `json:"page,omitempty"`
	// Resume is the token at which a busy service broke off its list. Holdings are those before it.
	Resume string `json:"resume,omitempty"`
}

// A holding is the fact that a document has a record.
type holding struct {
	ID string `json:"id"`
	// Date is in Unix seconds.
	Date      int64 `json:"date,omitempty"`
	Withdrawn bool  `json:"withdrawn,omitempty"`
	// Shadowed says that this is not the version in the store.
	Shadowed bool `json:"shadowed,omitempty"`
}

// Reread has the next harvest read again the documents that hold a record for which failed is true.
func (m Memo) Reread(failed func(id string) bool) {
	for i, d := range m.Documents {
		if slices.ContainsFunc(d.Holdings, func(h holding) bool { return !h.Shadowed && failed(h.ID) }) {
			m.Documents[i].Validators = fetch.Validators{}
		}
	}
}

func (m Memo) equal(other Memo) bool {
	return m.Index == other.Index && m.Doubtful == other.Doubtful && slices.EqualFunc(m.Documents, other.Documents, func(a, b document) bool {
		return a.URL == b.URL && a.Validators == b.Validators && a.Dead == b.Dead && a.Partial == b.Partial &&
			a.Page == b.Page && a.Resume == b.Resume && slices.Equal(a.Holdings, b.Holdings) && slices.CompareFunc(a.Problems, b.Problems, problem.Compare) == 0
	})
}

func (m Memo) hasLiveRecords() bool {
	return slices.ContainsFunc(m.Documents, func(d document) bool {
		return slices.ContainsFunc(d.Holdings, func(h holding) bool { return !h.Withdrawn && !h.Shadowed })
	})
}

var errEmptied = errors.New("the registry suddenly lists no record (--force accepts that)")

// Harvest reads what has changed since last, and hands the records to add, on the caller's
// goroutine. They are not sanitized, and the slice is not add's to keep.
// If an ID comes twice, the later entry replaces the earlier,
// and one that is also in Deleted is deleted.
//
// An error means that the index failed or ctx ended; the last Memo then still holds.
func Harvest(ctx context.Context, client *fetch.Client, o Options, last Memo, add func([]*atomstore.Entry)) (Result, error) {
	c := patientClient{client, time.Now().Add(longestWait)}
	list, err := readIndex(ctx, c, o, last)
	if err != nil {
		return Result{Memo: last}, err
	}
	h := newHarvest(c, o, list, last, add)
	if err := h.run(ctx); err != nil {
		return Result{Memo: last}, err
	}
	h.doubtful = h.doubtful && last.hasLiveRecords()
	r := h.result()
	if len(h.claims) == 0 && !o.Force && last.hasLiveRecords() { // the index may be a wall, with links of its own
		return Result{Memo: last, Dead: r.Dead}, cmp.Or(r.Failure, errEmptied)
	}
	if len(h.claims) == 0 && r.Failure == nil && !o.Force {
		// The memo may have been lost while the store still has records.
		r.Snapshot = false
		r.Problems = append(r.Problems, problem.New("no_records", "the registry lists no record"))
	}
	r.Changed = !r.Memo.equal(last)
	return r, nil
}
