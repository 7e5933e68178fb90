// Package published records what the site has made public, so that its addresses, its ids and the
// digest's entries stay as they are. Splice keeps the record, and erasing takes posts out of it.
package published

import (
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// File holds the Record.
const File state.Group[Record] = "site.json"

// A Record has all but its Templates by the folder of the planet or of an edition.
type Record struct {
	// Templates are by output folder, since one store may feed several sites.
	Templates map[string]Templates `json:"templates"`
	// Tags are hashes, in order, of the tags that have had a page.
	Tags      map[string][]uint64 `json:"tags"`
	Calendars map[string]Calendar `json:"calendars"`
	// Weeks are the digest's, newest first. They have words, since edits must not reach an entry that has been mailed.
	Weeks map[string][]Week `json:"weeks"`
}

// Templates is what Venus's templates have put in a site. Subscribers know its addresses and
// ids, so a native theme that takes over keeps them.
type Templates struct {
	// Link is the address of the site that has the feeds.
	Link string `json:"link,omitempty"`
	// Feeds are by path.
	Feeds map[string]Feed `json:"feeds,omitempty"`
	// Pages are the paths of the other outputs.
	Pages []string `json:"pages,omitempty"`
}

// A Format is the kind of a feed or of a list of feeds.
type Format string

// A Feed is one that a template has written.
type Feed struct {
	Format Format `json:"format"`
	// A template prints a post's id as it is, where Vesper would replace one that is no URI.
	// OwnIDsUntil, if set, is the place of the newest post that this feed can have shown so.
	OwnIDsUntil *time.Time `json:"own_ids_until,omitempty"`
}

// KeepsID reports whether a post at that place goes by its own id in the feed.
func (f Feed) KeepsID(place time.Time) bool {
	return f.OwnIDsUntil != nil && !place.After(*f.OwnIDsUntil)
}

// A Post names an entry of the store.
type Post struct {
	Source atomstore.SourceKey `json:"source"`
	Entry  atomstore.EntryKey  `json:"entry,omitzero"`
}

// A Calendar holds the addresses that events have brought about, so that they can outlast them.
type Calendar struct {
	// Files has, for each .ics file of a group or a category, a use by each source that has had events in it.
	Files map[string][]Use `json:"files,omitempty"`
	// DayPages is the most that each day has needed. While the calendar has this Digest they are
	// enough, and the site is laid out without expanding any event.
	DayPages map[string]int `json:"day_pages,omitempty"`
	Digest   uint64         `json:"digest,string"`
}

// A Use has the event that a file's name came from. That of a source's own file has no Entry.
type Use struct {
	Post
	// Since is the day of the first build that had it.
	Since string `json:"since"`
}

// A Week is an entry of the digest.
type Week struct {
	ID     string    `json:"id"`
	Title  string    `json:"title"`
	Link   string    `json:"link,omitempty"`
	End    time.Time `json:"end"`
	Posts  []Line    `json:"posts,omitempty"`
	Events []Line    `json:"events,omitempty"`
}

// A Line is a post or an occurrence.
type Line struct {
	Post
	// Name is the source's.
	Name     string    `json:"name"`
	Title    string    `json:"title"`
	Link     string    `json:"link,omitempty"`
	Lang     string    `json:"lang,omitempty"`
	Start    time.Time `json:"start"`
	Author   string    `json:"author,omitempty"`
	Text     string    `json:"text,omitempty"`
	Show     string    `json:"show,omitempty"` // the source's, when Text was taken
	UID      string    `json:"uid,omitempty"`
	End      time.Time `json:"end,omitzero"`
	Location string    `json:"location,omitempty"`
	AllDay   bool      `json:"all_day,omitempty"`
	MultiDay bool      `json:"multi_day,omitempty"`
}

// Without returns a copy of the week that lacks some posts and events.
func (w Week) Without(gone func(Post) bool) Week {
	isGone := func(l Line) bool { return gone(l.Post) }
	w.Posts, w.Events = slices.DeleteFunc(slices.Clone(w.Posts), isGone), slices.DeleteFunc(slices.Clone(w.Events), isGone)
	return w
}

// FilesWithout returns a copy of Files that lacks some uses, and the files that have no other.
func (c Calendar) FilesWithout(gone func(Use) bool) map[string][]Use {
	files := make(map[string][]Use, len(c.Files))
	for path, uses := range c.Files {
		files[path] = slices.DeleteFunc(slices.Clone(uses), gone)
	}
	maps.DeleteFunc(files, func(_ string, uses []Use) bool { return len(uses) == 0 })
	return files
}

// Forget takes out every word of some posts. The next build puts back a category that other events have.
func (r *Record) Forget(gone func(Post) bool) {
	for _, weeks := range r.Weeks {
		for i := range weeks {
			weeks[i] = weeks[i].Without(gone)
		}
	}
	for folder, c := range r.Calendars {
		c.Files = c.FilesWithout(func(u Use) bool { return gone(u.Post) })
		r.Calendars[folder] = c
	}
}
