// Package view is the theme contract: all that a template can see. Themes are written against
// these names, so none may be removed or change its meaning. docs/templates.md describes each.
//
// Every link to a page of the site is relative to the page being rendered. Every time is in
// the planet's zone. Values of type template.HTML are sanitized; strings are plain text.
package view

import (
	"html/template"
	"time"

	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
)

// A Page is the dot of a template.
type Page struct {
	// Kind is one of river, older, post, source, author, tag, archive, archives, sources, search,
	// status, calendar, month and 404.
	Kind string
	// Path is the page's own path in the site, and Root leads back up from it: "" or "../".
	// In an edition, the site is the edition's folder.
	Path, Root string
	// Title is the name of the page's post, source, author or tag, or the heading of the older posts.
	Title  string
	Planet *Planet
	// Editions are the planet and its editions. A planet without editions has none.
	Editions []Edition

	// Number tells a later page of a river or a list from the first, which has none. A river counts
	// on from 2, and a list counts down to 1, its oldest page.
	Number int
	// Newer and Older lead to the neighbouring pages of a river, a list or a calendar.
	// On a calendar, Newer is the later month.
	Newer, Older string
	// Feed is the Atom feed of this page's tag.
	Feed string
	// Whole leads from the main edition's archive, tags and search to those of the whole planet.
	Whole string
	// HeldBack says that a list of older posts has some that are newer than the river's last.
	HeldBack bool

	Days    []Day     // river
	Week    *Week     // digest
	Post    *Post     // post
	Lines   []Line    // older, source, author, tag, archive
	Source  *Source   // source, author
	Authors []Author  // source, if it is a group blog
	Status  *Status   // source, if posts of it may be missing
	Month   time.Time // archive (zero for undated posts), month
	Search  *Search   // search
	// Scripts is always empty.
	Scripts []string
	// Statuses is every source's health, by name.
	Statuses []Status
	Health   *Health   // status
	Calendar *Calendar // calendar, month

	Site
}

// Site gives any page the facts about the whole site. A page is rendered again only when
// a fact that it asked for has changed.
type Site interface {
	// Posts are the latest posts, as in the feeds.
	Posts() []*Post
	// Menu is the project's links.
	Menu() []MenuLink
	// Address is the page's public address, and Absolute that of a link on it. Both are empty if
	// that takes the planet's link, and it has none.
	Address() string
	Absolute(link string) string
	// Sources are all the planet's sources, by name.
	Sources() []*Source
	// Blogroll is the sources to show on the front page.
	Blogroll() Blogroll
	// Tags are the tags that have a page, the most used first.
	Tags() []Tag
	// Months are the months that have posts, newest first, and then the undated posts.
	Months() []Month
	// Upcoming is the next few events.
	Upcoming() []*Event
	// Now is the time of the build. A page that uses it is rewritten on every run.
	Now() time.Time
	// Venus is the variables of an htmltmpl template, for themes converted from one.
	Venus() (htmltmpl.Vars, error)
}

// Planet is the site as a whole.
type Planet struct {
	Name, Link, Description string
	OwnerName, OwnerEmail   string
	// Lang is a language tag, and Dir is "ltr" or "rtl".
	Lang, Dir string
	Timezone  string
	// CSP is a Content-Security-Policy that lets the posts show, and no stranger's script run.
	CSP       string
	Generator string

	HasPosts, HasCalendar, HasRegistry, HasDigest bool
	// Options holds the keys of [Planet], less secrets.
	Options map[string]string
}

// A MenuLink is a line of the option menu.
type MenuLink struct {
	Title string
	Link  template.URL
}

// Search is what a reader can narrow a search by.
type Search struct {
	Sources []Choice
	// Years are those of the posts and events, latest first.
	Years []int
}

// A Choice is a source, with the ID that the index knows it by.
type Choice struct{ ID, Name string }

// An Edition leads to the front page of the planet or of one of its editions.
type Edition struct {
	Name, Page, Lang string
	// Current says that the page being rendered is part of it.
	Current bool
}

// A Blogroll is the sources that have posted most recently, by name.
type Blogroll struct {
	Sources []*Source
	// More says that some were left out. Total is the number on the page of sources.
	More  bool
	Total int
}

// A Source is a subscription.
type Source struct {
	Name string
	// Link is the source's own site, and Feed the address that is subscribed to, if it is public.
	Link string
	Feed template.URL
	// Page lists the source's posts. It is empty for a source of events alone.
	Page string
	// Face is the picture that the config names, and Icon the one that the feed does. Initials stand in for them.
	Face, Icon, Initials string
	// LastPost is the date of its newest post, or zero.
	LastPost time.Time
	// Color is a number from 0 to 11, which stays with the source.
	Color int
	// Subtitle and State (ok, partial, failing, gone, moved, inactive or new) are set in Site.Sources,
	// Page.Source and Page.Statuses, and not on a post, line or event.
	Subtitle template.HTML
	State    string
	// Calendar is the source's own .ics file, if it has events.
	Calendar string
	// Options holds the keys of the source's section, less secrets.
	Options map[string]string

	// Root and Planet are the Page's.
	Root   string
	Planet *Planet
}

// A Day is the posts of one day. Its date is zero for undated posts.
type Day struct {
	Date  time.Time
	Posts []*Post
	// Pinned says that it holds one post, which stands on top whatever its date.
	Pinned bool
}

// A Post is an entry in full.
type Post struct {
	// Anchor is an id for the post's element, unique in the site.
	Anchor string
	// Title may be empty. Headline is the title as text, or else the first words.
	Title    template.HTML
	Headline string
	// Link is the original, and Page the post's own page in the site. It has at least one.
	Link, Page string
	// Gone says that the original has gone with its source, so that Page is the one to lead to.
	Gone bool
	// Wayback is the Wayback Machine's copy of the original, for a post that post_pages gave a page.
	Wayback string
	// Date is the post's place in the river, zero if it is undated.
	// Updated is set if the source says that it was changed later.
	Date, Updated time.Time

	Content template.HTML
	// Warning is the content warning behind which Content is closed.
	Warning string
	Lang    string
	Rights  template.HTML
	// Dir and TitleDir are "ltr" or "rtl".
	Dir, TitleDir string

	Source     *Source
	Authors    []Author
	Tags       []Tag
	Enclosures []Enclosure
	// Related holds further links, such as a registry record's services.
	Related  []Link
	Comments string

	// Origin is the pubsub node that the post is a copy of, and OriginHost its service.
	Origin     template.URL
	OriginHost string
	// Stub says that the resource has been found, but its content has not come.
	Stub bool
	// Node is where the planet publishes this post over XMPP.
	Node template.URL
	// Record is the post's file in the planet's registry.
	Record string
	// Event is the event that the post announces: its next occurrence, or else its first.
	Event *Event

	Excerpter
}

// Excerpter shortens a post, for the themes that ask.
type Excerpter interface {
	// Excerpt is what a filter made of the post, or else its first few sentences.
	Excerpt() template.HTML
}

// An Author has no e-mail address: those are not published.
type Author struct {
	Name, Link string
	// Page lists the author's posts in a group blog.
	Page string
}

// A Tag has a Page only if it is common, or once was. Count is set in Site.Tags.
type Tag struct {
	Name, Page string
	Count      int
	// Root and Planet are the Page's.
	Root   string
	Planet *Planet
}

// An Enclosure is a file that comes with a post.
type Enclosure struct {
	Link, Name, Type string
	// Kind is audio, video, image or file.
	Kind string
	// Size is for people, such as "12 MB", or empty.
	Size string
	// Shown says that the post's content already shows the file.
	Shown bool
}

// A Link leads outside the site.
type Link struct {
	Link, Title string
}

// A Line is a post in a list of titles.
type Line struct {
	Headline string
	// Link is the original, unless that is gone or the post is the planet's own. It is then the same as
	// Page, which is the post's own page if it has one.
	Link, Page string
	// Date is zero for an undated post. Day is the same date, as YYYY-MM-DD, and DateText as
	// the locale writes it.
	Date          time.Time
	Day, DateText string
	// Author is empty where it would repeat the source's name.
	Author, Lang string
	Source       *Source

	memo *Memo
}

// A Month leads to an archive or calendar page. Its date is zero for the undated posts.
type Month struct {
	Date  time.Time
	Page  string
	Count int // of posts
}
