// Package options describes a site and its sources to package splice, which has a name of its own
// for each of these types.
package options

import (
	"image/color"
	"time"
)

// Site has the settings of a planet. Only Name is needed. Unless noted, they are the options
// of the same names in docs/config.md, and zero means none or no limit.
type Site struct {
	Name, Link, Description string
	OwnerName, OwnerEmail   string
	// Options are free values for templates.
	Options map[string]string

	// OutputDir is "output" by default.
	OutputDir string
	// Theme names a built-in theme. ThemeDir is a folder whose files override that theme's.
	// Its other files are published, so it must hold neither OutputDir nor the store.
	Theme, ThemeDir string
	// Logo is a picture's file or web address.
	Logo        string
	AccentColor color.Color
	Menu        []MenuLink
	// AssetHosts are as a content security policy names them, such as https://example.org.
	AssetHosts []string
	// WeeklyDigest is digest = weekly.
	WeeklyDigest bool

	// ItemsPerPage is 60 by default.
	ItemsPerPage, DaysPerPage, OlderPages int
	CalendarDaysBack, CalendarDaysAhead   int

	// Timezone is UTC by default, and the two formats are the theme's.
	Timezone                  *time.Location
	Locales                   []string
	DateFormat, NewDateFormat string

	EmbedHosts  []string
	Hide        []string
	Editions    []Edition
	Corrections []Correction

	PublishRegistry string
	// Hub is named in the feeds whose paths are in HubFeeds.
	Hub      string
	HubFeeds []string
	// ID is the URI by which the planet is known in what it publishes over XMPP.
	ID                                  string
	XMPPPublishService, XMPPPublishNode string

	// Now is the clock, time.Now by default.
	Now func() time.Time `json:"-"`
}

// A MenuLink is in the menu of every page.
type MenuLink struct {
	// Link is a full address, a path from the top of the host, or a path in the site.
	Title, Link string
}

// An Edition is a sub-planet in a folder of its own, as in docs/editions.md. Only Name is needed.
type Edition struct {
	// Name is its folder, and what sources call it, in any letter case. The edition "main"
	// has no folder, and narrows the front page.
	Name string
	// Title, Description and Locales replace the planet's, if they are set.
	Title, Description string
	Locales            []string

	// A post must be in one of Languages, have one of Categories, and none of ExcludeCategories.
	// An empty list asks nothing.
	Languages, Categories, ExcludeCategories []string
}

// A Correction is what the editor says of one post. The store keeps the post as it came.
type Correction struct {
	// Post is the post's address or id.
	Post string
	// Title, which is plain text, Link and Date replace the post's, if they are set.
	Title, Link string
	Date        time.Time
	// PinnedUntil is the last moment at which the post stands on top of the front page.
	PinnedUntil time.Time
}
