// Package spider reads feeds, calendars, registries and pubsub nodes into a store.
//
// Start with [New] and [Spider.Run]. A run has two steps, which a program that must not hold the
// lock while it waits for the network can take apart. [Spider.Read] gets a batch from each source,
// whatever its kind. [Spider.Commit] takes the batches along one path: identify, filter, sanitize,
// place, store. A source that fails costs only itself, and keeps what is stored of it.
package spider

import (
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/internal/version"
)

// Options are the settings of a whole planet. The zero value works.
type Options struct {
	// Name and Link are the planet's. They tell servers who is asking.
	Name, Link string
	// Threads and HostConnections limit the requests at once: in all, by default as many as the limit
	// on open files allows, and to the hosts of one domain, by default 6.
	Threads, HostConnections int
	// EmbedHosts may show a player in a post. Nil means the well-known video sites.
	EmbedHosts []string
	// BinDays, if not zero, has a stored entry that a filter drops wait in the store's bin, from which
	// it returns with its place if the filter lets it. Only the vesper command empties the bin.
	BinDays int
	// Timezone is that of event times that name none. It tells whether an event that has left a
	// web page had begun, or was deleted. Without it, the earliest zone on earth is assumed.
	Timezone *time.Location

	// Now is the clock. Without it the machine's is used, and a run that finds most hosts on
	// another day stores nothing.
	Now    func() time.Time
	Logger *slog.Logger

	// XMPPAccount logs in when an xmpp: source first needs it. Without one, such sources fail.
	XMPPAccount XMPPAccount
	// ID is the URI by which the planet recognizes entries that it has passed on itself.
	ID string
}

// An XMPPAccount is the account through which xmpp: sources are followed.
type XMPPAccount = atomstore.XMPPAccount

// A Spider holds the connections that its runs share.
type Spider struct {
	options Options
	http    *fetch.Client
	// parsing limits the documents being taken apart at once, and so the memory that they hold.
	parsing chan struct{}
	// secrets maps the address of a reading list's member to its URL, if that holds a secret.
	secrets sync.Map
	// witnesses is nil if the clock was given.
	witnesses *witnesses
	// xmpp is nil without an account.
	xmpp *xmpp.Client
	// ownsXMPP says that the connection was made from the account, and ends with the spider.
	ownsXMPP bool
}

// New returns a spider, which the caller closes.
func New(o Options) *Spider {
	var heard *witnesses
	if o.Now == nil {
		o.Now, heard = time.Now, &witnesses{ahead: map[string]time.Duration{}}
	}
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	s := &Spider{
		options:   o,
		witnesses: heard,
		parsing:   make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
		http: fetch.New(fetch.Options{
			UserAgent:       version.UserAgent(o.Name, o.Link),
			Connections:     o.Threads,
			HostConnections: o.HostConnections,
			Now:             o.Now,
		}),
	}
	if o.XMPPAccount != (XMPPAccount{}) {
		s.xmpp, s.ownsXMPP = xmpp.NewClient(xmpp.Account(o.XMPPAccount), o.Logger), true
	}
	return s
}

// Close closes idle connections, and that of Options.XMPPAccount.
func (s *Spider) Close() {
	s.http.Close()
	if s.ownsXMPP {
		s.xmpp.Close()
	}
}

// A Pass says which sources one run polls, and how. The zero value polls all that are due.
type Pass struct {
	// Only, if set, picks the sources to poll by their address.
	Only func(address string) bool
	// OnlyNew skips every source that has been read before.
	OnlyNew bool
	// Force ignores waits and validators.
	Force bool
	// Progress, if set, is called after each source, from one goroutine.
	Progress func(done, total int)

	// Done, if set, is called for each source that was polled or was not due, from one goroutine.
	// A run that is stopped early leaves some out.
	Done func(address string)
}

// A Report says what a run did.
type Report struct {
	// Sources, by outcome. Failed includes those that were left alone because they are failing.
	Changed, Unchanged, Waiting, Failed int
	// Entries.
	Added, Edited, Deleted int
	// News is what changed for the worse, a line each, starting with the source's address.
	News []string
	// Outdated are the addresses of the readings that [Spider.Commit] left out. They should be read again.
	Outdated []string
}

// news tells the operator of a change for the worse.
func (r *Report) news(address, line string) { r.News = append(r.News, address+": "+line) }

// Add adds the figures and news of another report.
func (r *Report) Add(other Report) {
	r.Changed += other.Changed
	r.Unchanged += other.Unchanged
	r.Waiting += other.Waiting
	r.Failed += other.Failed
	r.Added += other.Added
	r.Edited += other.Edited
	r.Deleted += other.Deleted
	r.News = append(r.News, other.News...)
	r.Outdated = append(r.Outdated, other.Outdated...)
}
