package spider

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// A pagedBlog lists its posts two to a page. Post n is of the nth day.
type pagedBlog struct {
	*httptest.Server
	t              *testing.T
	newest, broken atomic.Int32 // broken is the status of every page but the first
	next           atomic.Pointer[string]
	requests       atomic.Int32
	store          *atomstore.Store
	private        string // the one loopback server that counts as private
}

func dayOf(n int) time.Time { return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC) }

func newPagedBlog(t *testing.T) *pagedBlog {
	b := &pagedBlog{t: t}
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.requests.Add(1)
		page, _ := strconv.Atoi(r.FormValue("page"))
		if status := b.broken.Load(); status != 0 && page > 0 {
			w.WriteHeader(int(status))
			return
		}
		next := fmt.Sprint("?page=", page+1)
		if fixed := b.next.Load(); fixed != nil {
			next = *fixed
		}
		fmt.Fprintf(w, `<feed><title>Page %d</title><link rel="next" href="%s"/>`, page, next)
		for n := int(b.newest.Load()) - 2*page; n > int(b.newest.Load())-2*page-2; n-- {
			fmt.Fprintf(w, "<entry><id>%d</id><title>%[1]d</title><published>%s</published></entry>", n, dayOf(n).Format(time.RFC3339))
		}
		fmt.Fprint(w, "</feed>")
	}))
	t.Cleanup(b.Close)
	var err error
	if b.store, err = atomstore.Open(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	return b
}

// poll reads the blog on the day of its newest post, and checks what is then stored and reported.
func (b *pagedBlog) poll(newest, wantRequests int, wantPosts, wantProblem string) {
	b.t.Helper()
	b.newest.Store(int32(newest))
	b.requests.Store(0)
	w, err := b.store.Lock()
	if err != nil {
		b.t.Fatal(err)
	}
	defer w.Close()
	s := New(Options{Now: func() time.Time { return dayOf(newest).Add(time.Hour) }})
	s.http = fetch.New(fetch.Options{Private: func(a netip.AddrPort) bool { return a.String() == b.private }})
	defer s.Close()
	if _, err := s.Run(b.t.Context(), w, []Source{{Address: b.URL}}, Pass{}); err != nil {
		b.t.Fatal(err)
	}
	var posts []string
	for e, err := range b.store.Entries(atomstore.KeyOfSource(b.URL)) {
		if err != nil || e.Source.Name != "Page 0" {
			b.t.Fatalf("got %+v and %v", e, err)
		}
		posts = append(posts, e.ID)
	}
	states, err := state.ReadSources(b.store)
	if err != nil {
		b.t.Fatal(err)
	}
	problems := strings.Join(states.Of(b.URL).Problems, "; ")
	if !slices.Equal(posts, strings.Fields(wantPosts)) || int(b.requests.Load()) != wantRequests ||
		!strings.Contains(problems, wantProblem) || wantProblem == "" && problems != "" {
		b.t.Errorf("on day %d: got posts %v, %d requests and problems %q", newest, posts, b.requests.Load(), problems)
	}
}

func TestGapIsClosed(t *testing.T) {
	t.Parallel()
	b := newPagedBlog(t)
	b.poll(10, 1, "10 9", "")
	b.poll(15, 3, "15 14 13 12 11 10 9", "")
	b.poll(16, 1, "16 15 14 13 12 11 10 9", "")
	b.poll(30, 1+maxGapPages, "30 29 28 27 26 25 24 23 22 21 20 19 16 15 14 13 12 11 10 9", "5 further pages")
}

func TestGapOutlastsAFailure(t *testing.T) {
	t.Parallel()
	b := newPagedBlog(t)
	b.poll(10, 1, "10 9", "")
	b.broken.Store(http.StatusBadGateway)
	b.poll(14, 2, "14 13 10 9", "older posts may be missing: the next page: 502")
	b.broken.Store(0)
	b.poll(16, 4, "16 15 14 13 12 11 10 9", "")
	b.broken.Store(http.StatusNotFound)
	b.poll(20, 2, "20 19 16 15 14 13 12 11 10 9", "404")
	b.poll(21, 1, "21 20 19 16 15 14 13 12 11 10 9", "")
}

func TestNextPageKeepsTheRules(t *testing.T) {
	t.Parallel()
	b, inside := newPagedBlog(t), newPagedBlog(t)
	b.private = inside.Listener.Addr().String()
	b.poll(2, 1, "2 1", "")
	b.next.Store(&inside.URL)
	b.poll(6, 1, "6 5 2 1", "private address")
	b.next.Store(new(address.OfFile(t.TempDir() + "/feed.xml")))
	b.poll(10, 1, "10 9 6 5 2 1", "may not lead to a file")
	b.next.Store(new("?page=1"))
	b.poll(20, 2, "20 19 18 17 10 9 6 5 2 1", "")
	if n := inside.requests.Load(); n != 0 {
		t.Errorf("the private server got %d requests", n)
	}
}
