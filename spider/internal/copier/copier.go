// Package copier fetches the pictures of stored posts, for copy_images. Start with [Copier.Run].
//
// It works from the store, after the posts have been committed, so no picture can hold one up.
package copier

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/pictures"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// maxPerPost is well above the hundred charts of a hardware review.
	maxPerPost = 500
	maxSize    = 8 << 20
	// A backlog is worked off over several runs, each of which ends before cron's next.
	maxRunTime  = 2 * time.Minute
	maxRunBytes = 256 << 20
	// commitEvery bounds the bytes that wait in memory.
	commitEvery = 32 << 20
)

// A Source is one whose pictures are copied.
type Source struct {
	Key atomstore.SourceKey
	// Icons are the addresses of its face and of its feed's own picture, if it has those.
	Icons []string
	// From is where its posts came from, as in fetch.Request.
	From      string
	Timeout   time.Duration
	UserAgent string
	NoHTTP2   bool
}

// A Copier makes one run.
type Copier struct {
	Store  *atomstore.Store
	HTTP   *fetch.Client
	Logger *slog.Logger
	Now    time.Time
	// Force tries again whatever has failed.
	Force bool
	// Locked calls a function with the store's lock held.
	Locked func(func(*atomstore.Writer) error) error

	known   map[copies.Address]copies.Picture
	posts   []post // those to record
	added   map[string][]byte
	changed bool
}

type post struct {
	id        copies.PostID
	revision  uint64
	addresses []copies.Address
}

// Run copies the pictures that are due, and removes those of posts that have gone. It reports
// whether the copies of any post have changed. Only the store or the end of ctx can fail it.
func (c *Copier) Run(ctx context.Context, sources []Source) (changed bool, err error) {
	last, err := copies.ReadProgress(c.Store)
	if err != nil || len(sources) == 0 && last.Stamp == "" {
		return false, err
	}
	stamp, err := c.stamp(sources)
	if err != nil || !c.Force && stamp == last.Stamp && !c.hasCome(last.DueAt) {
		return false, err
	}
	jobs, dueAt, err := c.plan(sources)
	if err != nil {
		return false, err
	}
	if err := c.fetchAll(ctx, jobs); err != nil {
		return c.changed, err
	}
	for _, j := range jobs {
		dueAt = earliest(dueAt, c.dueAt(c.known[j.picture.Address]))
	}
	if err := c.commit(copies.Progress{Stamp: stamp, DueAt: dueAt}); err != nil {
		return c.changed, err
	}
	return c.changed, ctx.Err()
}

func (c *Copier) stamp(sources []Source) (string, error) {
	sums, err := state.File(c.Store, state.SumsFile)
	sum := digest.Sum(0).Text(string(sums))
	for _, s := range sources {
		sum = sum.Text(string(s.Key)).Text(s.Icons...)
	}
	return strconv.FormatUint(uint64(sum), 16), err
}

// hasCome takes a time beyond the longest wait for the work of a wrong clock.
func (c *Copier) hasCome(t time.Time) bool {
	return !t.IsZero() && (!c.Now.Before(t) || t.Sub(c.Now) > longestWait)
}

// dueAt returns when a picture should be fetched, or zero for never.
func (c *Copier) dueAt(p copies.Picture) time.Time {
	if p.File == "" && p.Error == "" {
		return c.Now
	}
	return p.RetryAt
}

func (c *Copier) isDue(p copies.Picture) bool {
	return p.File == "" && (c.Force || c.hasCome(c.dueAt(p)))
}

func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// plan reads the posts that are new, edited or lack a picture that is due. It returns what to
// fetch, newest first, and when the first of the other pictures is due.
func (c *Copier) plan(sources []Source) (jobs []job, dueAt time.Time, err error) {
	record, err := copies.Read(c.Store)
	if err != nil {
		return nil, dueAt, err
	}
	c.learn(record)
	planned := map[copies.Address]bool{}
	want := func(s Source, next post, hrefs []string, place time.Time) {
		for _, href := range hrefs {
			p := c.known[copies.AddressOf(href)]
			p.Address = copies.AddressOf(href)
			if address.HasStandIn(href) {
				continue
			}
			c.known[p.Address], next.addresses = p, append(next.addresses, p.Address)
			if !c.isDue(p) {
				dueAt = earliest(dueAt, p.RetryAt)
			} else if !planned[p.Address] {
				planned[p.Address], jobs = true, append(jobs, job{s, href, p, place})
			}
		}
		c.posts = append(c.posts, next)
	}
	for _, s := range sources {
		if icon := (post{id: copies.IconOf(s.Key)}); len(s.Icons)+len(record.Posts[icon.id].Pictures) > 0 {
			want(s, icon, s.Icons, c.Now)
		}
		rows, err := index.Of(c.Store).Rows(s.Key)
		if err != nil {
			return nil, dueAt, err
		}
		for i := range rows {
			row := &rows[i]
			id := copies.IDOf(s.Key, row.Key)
			last, found := record.Posts[id]
			revision := uint64(digest.Sum(row.Revision).Add(maxPerPost)) // under another limit, a post has other pictures
			current := found && last.Revision == revision
			for _, p := range last.Pictures {
				// Another post may have got it meanwhile.
				if now := c.known[p.Address]; c.isDue(now) || now.File != p.File {
					current = false
				} else {
					dueAt = earliest(dueAt, now.RetryAt)
				}
			}
			if current || row.Marks.Has(atomstore.CalendarOnly) {
				continue
			}
			e, err := c.Store.Read(s.Key, row.Key)
			if err != nil {
				continue // it has gone, or is for verify to report
			}
			want(s, post{id: id, revision: revision}, c.picturesOf(e), row.Place())
		}
	}
	// Many sources share a host, and the front page should not wait for their archives.
	slices.SortStableFunc(jobs, func(a, b job) int { return b.place.Compare(a.place) })
	return jobs, dueAt, nil
}

// picturesOf returns a post's pictures, and those of its replaced versions that have been copied.
func (c *Copier) picturesOf(e *atomstore.Entry) []string {
	hrefs := pictures.Of(e, maxPerPost)
	for _, v := range e.Replaced {
		for _, href := range pictures.Of(&atomstore.Entry{Summary: v.Summary, Content: v.Content, Links: v.Links}, maxPerPost) {
			if c.known[copies.AddressOf(href)].File != "" && !slices.Contains(hrefs, href) {
				hrefs = append(hrefs, href)
			}
		}
	}
	return hrefs
}

// learn takes, of what several posts say of one address, a copy or else the latest failure.
func (c *Copier) learn(record *copies.Record) {
	c.known, c.added = map[copies.Address]copies.Picture{}, map[string][]byte{}
	for _, post := range record.Posts {
		for _, p := range post.Pictures {
			if other, seen := c.known[p.Address]; !seen || other.File == "" && (p.File != "" || p.Failures > other.Failures) {
				c.known[p.Address] = p
			}
		}
	}
}

// commit reads the record anew, since a post may have been erased while its pictures were fetched.
func (c *Copier) commit(reached copies.Progress) error {
	return c.Locked(func(w *atomstore.Writer) error {
		record, err := copies.Read(w.Store)
		if err != nil {
			return err
		}
		for _, p := range c.posts {
			next := copies.Post{Revision: p.revision}
			for _, a := range p.addresses {
				next.Pictures = append(next.Pictures, c.known[a])
			}
			c.changed = c.changed || !slices.Equal(record.Posts[p.id].Copied(), next.Copied())
			record.Posts[p.id] = next
		}
		record.Progress = reached
		change := w.Change("")
		if err := record.Stage(w, change, c.added); err != nil {
			return err
		}
		clear(c.added)
		return w.Commit(change)
	})
}
