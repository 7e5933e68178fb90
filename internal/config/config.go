// Package config reads a planet's configuration: Venus's config.ini, or Pluto's
// planet.ini.
//
// Start at [Load]. It reads files and does nothing else, applies every default,
// and reports all problems at once, each with its file and line. Only
// [Source.URL], a filter's arguments and the password methods can hold a secret.
//
// [AddSource], [RemoveSource], [Hide] and [Unhide] change a config file and keep
// its comments, order and encoding.
package config

import (
	"image/color"
	"log/slog"
	"time"

	"github.com/vesper-planet/vesper/internal/format/ini"
	"github.com/vesper-planet/vesper/internal/selection/edition"
)

// Pos is a file and a line in it.
type Pos = ini.Pos

// Config is a loaded configuration. Sources share slices, so treat all of it as
// read-only. It is safe for concurrent use.
type Config struct {
	Planet    Planet
	Sources   []Source          // in file order
	Editions  []edition.Edition // in file order
	Posts     []Post            // in file order
	Theme     Theme
	Templates []Template
	Materials Materials
	Warnings  []Problem
	// Strays are the addresses that stand in the files as if they were sources, but are not read as such.
	Strays []string
	Files  []string // every file read: those given to Load, then the theme's

	given  []string // the files given to Load
	layout *layout
}

// Planet holds the options of the planet as a whole.
type Planet struct {
	Name         string
	Link         string
	OwnerName    string
	OwnerEmail   string
	Description  string
	Logo         string      // a file that is on disk, a web address, or ""
	AccentColor  color.Color // nil if unset
	WeeklyDigest bool
	Menu         []MenuLink
	AssetHosts   []string // such as https://example.org

	CacheDirectory string
	BinDays        int // 0 for no bin
	OutputDir      string

	ItemsPerPage     int
	DaysPerPage      int // 0 for no limit
	OlderPages       int
	DateFormat       string // strftime
	NewDateFormat    string
	DateFormatSet    bool // false while DateFormat is the default
	NewDateFormatSet bool
	Timezone         *time.Location
	Locales          []string // such as "de_DE" and "de", best first; nil if unset
	Encoding         string   // in lower case; "xml" and "html" mean ASCII with character references
	EmbedHosts       []string // nil if unset, empty if set to nothing
	Hide             []string // addresses and ids of posts

	LogLevel        slog.Level
	FeedTimeout     time.Duration
	SpiderThreads   int
	HostConnections int
	FilterTimeout   time.Duration

	CalendarDaysBack  int
	CalendarDaysAhead int
	PublishRegistry   string // "", "authoritative" or "all"

	PubSubHubbubHub   string
	PubSubHubbubFeeds []string
	WebSubCallback    string
	PollInterval      time.Duration
	AdminPasswordFile string

	AnnounceCommand []string // the program and its arguments
	AnnounceTimeout time.Duration

	XMPPJID            string
	XMPPPasswordFile   string
	XMPPServer         string
	XMPPCAFile         string
	XMPPPublishService string
	XMPPPublishNode    string

	// Options has every key of [Planet] and [DEFAULT] for templates, less secrets.
	Options map[string]string

	xmppPassword *string // a pointer, so that printing a Planet does not show it
}

// Kind is a kind of source that cannot be recognized from what it serves.
type Kind string

// The kinds, beside those that the table in package state marks as named. A source with none
// is a feed, a calendar, a page or a pubsub node.
const (
	KindOPML      Kind = "opml"
	KindCSV       Kind = "csv"
	KindFOAF      Kind = "foaf"
	KindConfig    Kind = "config"
	KindAtomStore Kind = "atomstore"
)

// IsList tells whether sources of this kind are reading lists.
func (k Kind) IsList() bool {
	return k == KindOPML || k == KindCSV || k == KindFOAF || k == KindConfig
}
