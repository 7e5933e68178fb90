package registry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const accept = "application/xml, text/xml, application/atom+xml, */*;q=0.1"

// errPage is most likely a wall against robots, or an error page.
var errPage = problem.Errorf("wall", "HTML page in place of its records")

// A harvest is one run through the documents of a listing.
type harvest struct {
	options Options
	client  patientClient
	listing listing
	add     func([]*atomstore.Entry)

	documents []document // as last known, until each is read
	claims    map[string]claim
	winners   map[string]winner
	failures  map[int]error // by document
	// doubtful says that a link has led to a page for the first time. Records may have moved behind a wall.
	doubtful bool
}

func newHarvest(c patientClient, o Options, l listing, last Memo, add func([]*atomstore.Entry)) *harvest {
	h := &harvest{
		options:   o,
		client:    c,
		listing:   l,
		add:       add,
		documents: make([]document, len(l.links)),
		claims:    make(map[string]claim, len(l.links)),
		winners:   map[string]winner{},
		failures:  map[int]error{},
	}
	known := make(map[string]*document, len(last.Documents))
	for i := range last.Documents {
		known[last.Documents[i].URL] = &last.Documents[i]
	}
	for i, link := range l.links {
		d := &h.documents[i]
		if old := known[link]; old != nil {
			*d = *old
			d.Holdings = slices.Clone(old.Holdings)
		}
		for _, held := range d.Holdings {
			if !held.Shadowed && i > 0 { // nothing is read before the first document
				h.winners[held.ID] = winner{i, held.Date}
			}
		}
		if d.URL = link; o.Refetch {
			d.Validators = fetch.Validators{}
		}
	}
	return h
}

func (h *harvest) get(ctx context.Context, address string, v fetch.Validators) download {
	response, err := h.client.Get(ctx, fetch.Request{
		URL: address, From: h.listing.from, Accept: accept, Validators: v,
		Timeout: h.options.Timeout, MaxSize: h.options.MaxSize,
	})
	return download{response, err}
}

func (h *harvest) run(ctx context.Context) error {
	get := func(ctx context.Context, i int) download {
		d := &h.documents[i]
		if d.Resume != "" {
			return h.get(ctx, nextPage(d.URL, d.Resume), fetch.Validators{})
		}
		return h.get(ctx, d.URL, d.Validators)
	}
	for i, d := range prefetch(ctx, len(h.documents), get) {
		if ctx.Err() != nil {
			break
		}
		if err := h.read(ctx, i, d); err != nil {
			h.failures[i] = err
		}
	}
	h.restore(ctx)
	return ctx.Err()
}

// read brings document i up to date. One that is unchanged, or fails, holds what it held.
func (h *harvest) read(ctx context.Context, i int, got download) error {
	d := &h.documents[i]
	if d.Resume != "" {
		h.claimAll(i)
		token, err := h.readPage(i, d.Resume, got)
		if err != nil {
			return err
		}
		return h.readPages(ctx, i, token)
	}
	if isDead(got.err) {
		*d = document{URL: d.URL, Dead: true}
		return nil
	}
	if got.err == nil && got.response.NotModified {
		d.Validators = got.response.Validators
		h.claimAll(i)
		return nil
	}
	c, err := h.parse(got)
	switch {
	case err != nil:
	case c.foreign && len(d.Holdings) > 0:
		err = c.problems[0] // most likely an error message in place of the records
	case isOtherFormat(d.URL, c):
		err = errOtherFormat
	case c.isPage && (len(d.Holdings) > 0 || isRequest(d.URL)):
		err = errPage
	case c.isPage && !d.Page:
		h.doubtful = true
	}
	if err != nil {
		h.claimAll(i)
		return err
	}
	*d = document{URL: d.URL, Validators: got.response.Validators, Page: c.isPage}
	h.take(i, c)
	return h.readPages(ctx, i, c.token)
}

func isDead(err error) bool {
	if status, ok := errors.AsType[*fetch.StatusError](err); ok {
		return status.Code == http.StatusNotFound || status.Code == http.StatusGone
	}
	return errors.Is(err, fs.ErrNotExist)
}

func (h *harvest) parse(got download) (contents, error) {
	if got.err != nil {
		return contents{}, got.err
	}
	o := h.options.Feed
	o.URL = got.response.URL
	body := got.response.Body
	got.response.Body = nil // the response outlives the storing of its records
	return parseDocument(body, got.response.ContentType, h.options.Charset, o)
}

// restore reads again those unchanged documents that have the best record for some identifier
// while the store has another: its rival has gone, or was added earlier in this run.
func (h *harvest) restore(ctx context.Context) {
	var stale []int
	for id, c := range h.claims {
		if h.isOwed(id, c.document) && h.failures[c.document] == nil {
			stale = append(stale, c.document)
		}
	}
	slices.Sort(stale)
	stale = slices.Compact(stale)
	get := func(ctx context.Context, n int) download {
		return h.get(ctx, h.documents[stale[n]].URL, fetch.Validators{})
	}
	for n, got := range prefetch(ctx, len(stale), get) {
		i := stale[n]
		c, err := h.parse(got)
		if err == nil && got.response.Validators.Hash != h.documents[i].Hash {
			err = errors.New("changed during the harvest")
		}
		if err != nil {
			h.failures[i], h.documents[i].Validators = err, fetch.Validators{}
			continue
		}
		var entries []*atomstore.Entry
		for position, r := range c.records {
			if owed := h.claims[r.ID]; h.isOwed(r.ID, i) && owed.holding == position {
				owed.added = true
				h.claims[r.ID], entries = owed, append(entries, r.entry)
			}
		}
		h.deliver(entries)
	}
}

func (h *harvest) failure() error {
	for i, d := range h.documents {
		switch err := h.failures[i]; {
		case err == nil:
		case d.URL == h.listing.URL || d.URL == firstPage(h.listing.URL) && len(h.documents) == 1:
			return err // the source itself
		case len(h.failures) == 1:
			return fmt.Errorf("%s: %w", h.listing.name(d.URL), err)
		default:
			return fmt.Errorf("%s: %w (%d documents failed)", h.listing.name(d.URL), err, len(h.failures))
		}
	}
	return nil
}
