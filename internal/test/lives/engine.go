package lives

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"html"
	"regexp"
	"strings"
	"time"
)

type idStyle int

const (
	noID      idStyle = iota
	addressID         // the post's own page
	counterID         // WordPress's ?p=
	tagID             // Blogger's tag URI
	objectID          // Ghost's 24 hex digits
	hashID            // a hash of the title and the text, which changes with each edit
)

// An engine is how a blog's software makes entries of posts.
type engine struct {
	name    string
	ids     idStyle
	folder  string // a time layout for the part of a post's path before its slug
	ending  string
	atom    bool
	daily   bool // its dates have no time of day
	undated bool // it gives no date that is the post's own
	stamped bool // it gives every post the time of the last build
	byDate  bool // it sorts by date, and not by the order of writing
}

var engines = []engine{
	{name: "WordPress", ids: counterID, folder: "/2006/01/02/", ending: "/", byDate: true},
	{name: "WordPress with short addresses", ids: counterID, folder: "/", ending: "/", byDate: true},
	{name: "Jekyll", ids: addressID, folder: "/2006/01/02/", ending: ".html", atom: true, daily: true, byDate: true},
	{name: "Hugo", ids: addressID, folder: "/posts/", ending: "/", byDate: true},
	{name: "Hugo with dated addresses", ids: addressID, folder: "/blog/2006/01/", ending: "/", daily: true, byDate: true},
	{name: "Blogger", ids: tagID, folder: "/2006/01/", ending: ".html", atom: true, byDate: true},
	{name: "Ghost", ids: objectID, folder: "/", ending: "/", byDate: true},
	{name: "Medium", ids: objectID, folder: "/@author/", ending: "?source=rss-4f2a9c------2", byDate: true},
	{name: "a script that hashes its posts", ids: hashID, folder: "/blog/", ending: ".html", byDate: true},
	{name: "a script that dates by its build", ids: addressID, folder: "/blog/", ending: "/", atom: true, undated: true, stamped: true},
	{name: "a script without ids", ids: noID, folder: "/archive/2006/", ending: ".html"},
	{name: "a script without dates", ids: addressID, folder: "/notes/", ending: ".html", undated: true},
	{name: "a script without ids or dates", ids: noID, folder: "/p/", undated: true},
}

func pickEngine(d dice, a archive) engine {
	for {
		e := pick(d, engines...)
		if a.needsIDs && (e.ids == noID || e.ids == hashID) || a.needsDates && e.undated {
			continue
		}
		// Few feeds lack dates.
		if !e.undated || d.chance(0.3) {
			return e
		}
	}
}

// A site is the part of a blog that accidents change.
type site struct {
	engine
	title, scheme, host string
	idHome              string    // the home that ids were made with, which some engines keep through a move
	install             int       // counts the engines that the blog has had
	built               time.Time // when it last gained a post
	zone                time.Duration
	blurbs              bool
	window              int
}

func (s site) home() string { return s.scheme + "://" + s.host }

func (s site) String() string {
	text := fmt.Sprintf("%s, a window of %d", s.name, s.window)
	if s.blurbs {
		text += ", blurbs"
	}
	return text
}

// blurbLength is in letters.
const blurbLength = 250

// entry returns what the feed says of a post.
func (s site) entry(p *post) entry {
	e := entry{post: p, title: p.title, body: p.body}
	date := p.date.Add(s.zone)
	if s.daily {
		date = date.Truncate(24 * time.Hour)
	}
	switch {
	case s.stamped:
		e.date, e.updated, e.stamped = s.built, s.built, true
	case !s.undated:
		e.date, e.updated = date, cmp.Or(p.edited, date)
	}
	page := s.home() + date.Format(s.folder) + p.slug + s.ending
	e.link = cmp.Or(p.link, page)
	if strings.HasPrefix(e.link, "/") {
		e.link = s.home() + e.link
	}
	hash := sha256.Sum256(fmt.Append(nil, s.install, p.name))
	switch s.ids {
	case noID:
	case addressID:
		e.id = page
	case counterID:
		e.id = fmt.Sprintf("%s/?p=%d", s.idHome, p.number)
	case tagID:
		e.id = fmt.Sprintf("tag:blogger.com,1999:blog-%d.post-%x", s.install, hash[:10])
	case objectID:
		e.id = fmt.Sprintf("%x", hash[:12])
	case hashID:
		e.id = fmt.Sprintf("%x", sha256.Sum256([]byte(p.title+p.body)))
	}
	if s.blurbs {
		e.body = html.EscapeString(firstWords(p.body, blurbLength))
	}
	return e
}

var (
	markup    = regexp.MustCompile(`<[^>]*>`)
	nonLetter = regexp.MustCompile(`[^a-z0-9]+`)
)

// firstWords returns the text of some HTML, cut to at most so many letters.
func firstWords(body string, letters int) string {
	text := []rune(strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(body, ""))), " "))
	if len(text) <= letters {
		return string(text)
	}
	cut := string(text[:letters])
	if space := strings.LastIndex(cut, " "); space > len(cut)/2 {
		cut = cut[:space]
	}
	return cut + " […]"
}

func slugOf(title string) string {
	return strings.Trim(nonLetter.ReplaceAllString(strings.ToLower(title), "-"), "-")
}
