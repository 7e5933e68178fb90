package options

import (
	"context"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// A Source is a subscription whose entries are shown. Only Address is needed. Unless noted, the
// fields are the options of the same names in docs/config.md.
type Source struct {
	// Address is the one under which spider stored the entries.
	Address string
	// Current is its address today, if that is another.
	Current string
	// Name and Link default to what the feed says.
	Name, Link, Face string
	// IsList marks a reading list, which has no entries of its own.
	IsList bool
	// Folder, if set, is a folder of Atom entry files to read in place of the store.
	Folder string
	// File, if set, is the local file or folder that spider reads. The site never overwrites it.
	File string
	// Filter, if set, changes or drops the entries of a Folder before they are sanitized.
	Filter func(context.Context, *atomstore.Entry) (*atomstore.Entry, error) `json:"-"`

	Authoritative bool
	// CopyImages has pages show the copies that spider has made of the posts' pictures.
	CopyImages bool
	// Retired takes it off the blogroll. RetiredAfter, if set, leaves out its later posts and events.
	Retired      bool
	RetiredAfter time.Time
	// Lapses leave out what came from a former address while a stranger had it.
	Lapses []Lapse
	// Private keeps Address off the site, and with it the addresses that the feed gives of itself.
	// Public says that what looks like a key in Address is none.
	Private, Public bool
	// Timezone is that of the source's floating times, the planet's by default.
	Timezone *time.Location
	// ForceTimezone reads all its times in Timezone, whatever zone they name.
	ForceTimezone     bool
	ItemsPerFeed      int
	ActivityThreshold int
	// Language is that of all its posts, whatever its feed says.
	Language string
	// Editions names the editions that it is for.
	Editions []string
	// Show is "excerpt" or "title" if no more of its posts is to be published.
	Show string
	// PostPages is "all" to give each of its posts a page, or "gone" to do so once it is retired or dead.
	PostPages string
	// Options are free values for templates.
	Options map[string]string
}

// A Lapse is a time in which a source's former address was in a stranger's hands.
type Lapse struct {
	After, Until time.Time
	// Posts are the stranger's, if they are Known. Otherwise all of that time are.
	Posts []atomstore.EntryKey
	Known bool
}

// Covers reports whether a time lies in the lapse.
func (l Lapse) Covers(t time.Time) bool {
	return t.Unix() > l.After.Unix() && t.Unix() <= l.Until.Unix()
}
