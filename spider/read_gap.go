package spider

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// A gap is closed from so many further pages, which are all in memory at once.
const (
	maxGapPages = 5
	maxGapBytes = 8 << 20
)

// closeGap adds to a feed's batch the posts that have come and gone since it was last read, from
// its further pages (RFC 5005). A page that fails for now is asked for again by the next run.
func (r *reader) closeGap(ctx context.Context, b *batch.Batch, first *fetch.Response) error {
	last, contact := &r.out.last, &r.out.contact
	contact.GapSince = time.Time{}
	if b.Next == "" || len(b.Entries) == 0 || last.LastSuccess.IsZero() {
		return nil
	}
	posts, err := newRecognizer(r.store, r.source.key())
	if err != nil {
		return err
	}
	since, resumed := last.GapSince, !last.GapSince.IsZero()
	if !resumed {
		if len(posts.known) == 0 || slices.Contains(posts.find(b.Entries), true) {
			return nil
		}
		if since = last.LastSuccess; !posts.newest.IsZero() {
			since = earlier(since, posts.newest)
		}
	}
	err = r.readFurtherPages(ctx, b, first, posts, func(e *atomstore.Entry, known bool) (wanted, pastGap bool) {
		old := !dateOf(e).IsZero() && dateOf(e).Before(since)
		// When a gap is taken up again, the posts that came after it are known too.
		return !old, old || known && (!resumed || !dateOf(e).After(since))
	})
	if err == nil || ctx.Err() != nil {
		return err
	}
	b.Problems = append(b.Problems, problem.Errorf("gap", "older posts may be missing: %w", err))
	if !isLasting(err) {
		contact.GapSince, contact.Validators = since, fetch.Validators{}
	}
	return nil
}

var (
	errGapTooWide   = problem.Errorf("gap_limit", "more than %d further pages or %d MiB, the limit for one feed", maxGapPages, maxGapBytes>>20)
	errNextIsSecret = errors.New("the address of the next page holds a secret")
)

func (r *reader) readFurtherPages(ctx context.Context, b *batch.Batch, page *fetch.Response, posts recognizer,
	judge func(e *atomstore.Entry, known bool) (wanted, pastGap bool),
) error {
	subscription := fetch.Request{URL: r.source.url(), From: r.source.List}
	seen, size := map[string]bool{page.URL: true}, 0
	for next, pages := b.Next, 0; next != "" && !seen[next]; pages++ {
		switch seen[next] = true; {
		case pages == maxGapPages || size > maxGapBytes:
			return errGapTooWide
		case address.HasStandIn(next):
			return errNextIsSecret
		}
		r.stopParsing()
		var err error
		if page, err = r.client().Get(ctx, fetch.Request{
			URL: next, From: subscription.Referrer(page), Accept: fetch.AcceptFeed,
			Timeout: r.source.Timeout, MaxSize: r.source.MaxSize, Turn: r.turn,
		}); err != nil {
			return problem.Errorf("next_page", "the next page: %w", err)
		}
		r.startParsing()
		older, err := r.parseServed(r.decode(page.Body, page.ContentType), page)
		if err != nil {
			return problem.Errorf("next_page", "the next page: %w", err)
		}
		next, size, b.Problems = older.Next, size+len(page.Body), append(b.Problems, older.Problems...)
		for i, known := range posts.find(older.Entries) {
			e := older.Entries[i]
			wanted, pastGap := judge(e, known)
			if pastGap {
				next = ""
			}
			if !wanted {
				continue
			}
			if e.Source.ID == older.Feed.ID && e.Source.Title == older.Feed.Title {
				e.Source.Feed = b.Feed // not "Page 2"
			}
			b.Entries = append(b.Entries, e)
		}
	}
	return nil
}

// isLasting reports whether a request would fail in the same way next time.
func isLasting(err error) bool {
	if status, ok := errors.AsType[*fetch.StatusError](err); ok {
		return status.Code < http.StatusInternalServerError && status.Code != http.StatusTooManyRequests
	}
	return fetch.IsRefusal(err) || errors.Is(err, errGapTooWide) || errors.Is(err, errNextIsSecret) ||
		errors.Is(err, feed.ErrNotFeed) || errors.Is(err, feed.ErrHTML)
}
