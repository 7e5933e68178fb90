// Package page finds out what an HTML page stands for: an XMPP node, events, or a feed.
package page

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/entry/batch"
)

// A Page is what an HTML document offers. Its addresses are absolute.
type Page struct {
	Title string // plain text
	// XMPP is the xmpp: address of the node that the page shows, if it names one.
	XMPP string
	// Feeds has the best first: a site's posts come before its comments.
	Feeds []string
	// Likely are the links of its text that look like its own feed, if its head names none.
	Likely []string
	// Refresh is the address to which it sends a browser on.
	Refresh string
	// Calendars are those that its head names, and then those that its text links to or frames.
	Calendars []string
	// Calendar is the one that has what the page shows, if this is a page of events.
	Calendar string
	// Events is a snapshot unless a part of the page was unreadable. It may be empty.
	Events batch.Batch
}

// feedTypes are the media types of feed links. Plain JSON and XML are used for other things too,
// so such a link must also look like a feed's.
var feedTypes = map[string]struct{ vague bool }{
	"application/atom+xml": {}, "application/rss+xml": {}, "application/rdf+xml": {}, "application/feed+json": {},
	"application/x.atom+xml": {}, "application/x-atom+xml": {}, "text/rss+xml": {}, "text/atom+xml": {},
	"application/json": {true}, "application/xml": {true}, "text/xml": {true},
}

var (
	feedWords = []string{"feed", "rss", "atom"}
	// notFeeds are parts of the addresses of WordPress's APIs.
	notFeeds = []string{"/wp-json/", "rest_route=", "oembed"}
	// commentWords are how titles say "comments".
	commentWords = []string{
		"comment", "kommentar", "comentari", "comentári", "reacties", "komentar", "комментари", "コメント", "评论",
	}
)

type link struct{ rel, kind, href, title string }

// A scan is the parts of a document that matter here.
type scan struct {
	title, base, lang string
	links             []link
	scripts           []string // JSON-LD
	calendars         []string // the addresses of calendars in the body
	anchors           []string // the addresses in the body that look like feeds
	refresh           string
}

// Read reads the page that was found at address.
func Read(doc, address string) *Page {
	s := scanTags(doc)
	base := cmp.Or(resolve(s.base, address), address)
	p := &Page{Title: strings.Join(strings.Fields(s.title), " ")}
	var feeds [4][]string // by rank
	seen := map[string]bool{}
	for _, l := range s.links {
		rels := strings.Fields(l.rel)
		if (slices.Contains(rels, "xmpp.feed") || l.kind == "xmpp.feed") && strings.HasPrefix(strings.ToLower(l.href), "xmpp:") {
			p.XMPP = cmp.Or(p.XMPP, "xmpp:"+l.href[len("xmpp:"):])
			continue
		}
		if !slices.Contains(rels, "alternate") && !slices.Contains(rels, "feed") {
			continue
		}
		switch href := resolve(l.href, base); {
		case href == "" || seen[href]:
		case l.kind == "text/calendar":
			p.Calendars, seen[href] = append(p.Calendars, href), true
		case l.isFeed():
			rank := l.rank(p.Title) + 1
			if rank == 1 && isSection(address) && liesBelow(href, address) {
				rank = 0
			}
			feeds[rank], seen[href] = append(feeds[rank], href), true
		}
	}
	p.Feeds, p.Refresh = slices.Concat(feeds[:]...), resolve(s.refresh, base)
	for _, anchor := range s.anchors {
		// Links that lead elsewhere are to other people's feeds, or to the host's own.
		if href := resolve(anchor, base); len(p.Feeds) == 0 && !seen[href] && liesBelow(href, address) {
			p.Likely, seen[href] = append(p.Likely, href), true
		}
	}
	p.Events = readEvents(doc, s, p.Title, address, base)
	p.addCalendars(s.calendars, address, base)
	return p
}

var (
	// sectionPath matches the page of a part of a blog, which names the whole blog's feed before its own.
	sectionPath = regexp.MustCompile(`/(categor(y|ies)|tags?|authors?|topics?)/[^/]`)
	feedPath    = regexp.MustCompile(`(?i)(^|[/.])(rss2?|atom|feed)(/|\.(xml|php|json))?$|(^|/)index\.xml$`)
	refreshTo   = regexp.MustCompile(`(?i)^[\d.]+\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)`)
)

func isSection(address string) bool { return sectionPath.MatchString(address) }

// liesBelow reports whether a link is in a page's folder. A last part with no dot is taken for a folder.
func liesBelow(link, address string) bool {
	folder, _, _ := strings.Cut(resolve(address, address), "?")
	if strings.Contains(path.Base(folder), ".") {
		folder = resolve(".", address)
	}
	return link != "" && strings.HasPrefix(link, strings.TrimSuffix(folder, "/")+"/")
}

func (l link) isFeed() bool {
	t, ok := feedTypes[l.kind]
	return ok && !containsAny(l.href, notFeeds) && (!t.vague || containsAny(l.href+" "+l.title, feedWords))
}

// rank is 0 for an XML feed of posts, 1 for a JSON one, and 2 for comments.
func (l link) rank(pageTitle string) int {
	// A site may be called "No Comment". Its feeds then all have that word once more.
	title := strings.ToLower(l.title)
	if site, _, _ := strings.Cut(title, " » "); site != title || site == strings.ToLower(pageTitle) {
		title = title[len(site):]
	}
	switch {
	case containsAny(title, commentWords) || containsAny(l.href, []string{"/comments", "=comments"}):
		return 2
	case strings.HasSuffix(l.kind, "json"):
		return 1
	}
	return 0
}

func containsAny(s string, words []string) bool {
	s = strings.ToLower(s)
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(s, w) })
}

// resolve returns an address to fetch, or "". Only a file may lead to another file.
func resolve(ref, base string) string {
	b, err := url.Parse(base)
	if err != nil || ref == "" {
		return ""
	}
	b.User = nil
	u, err := b.Parse(ref)
	if err != nil {
		return ""
	}
	u.Fragment = ""
	web := slices.Contains([]string{"http", "https", "webcal", "webcals"}, u.Scheme) && u.Host != ""
	if !web && (u.Scheme != b.Scheme || u.Scheme != "file" && u.Scheme != "") {
		return ""
	}
	return u.String()
}

func scanTags(doc string) *scan {
	s := new(scan)
	z := html.NewTokenizer(strings.NewReader(doc))
	text := func() string {
		if z.Next() != html.TextToken {
			return ""
		}
		return string(z.Text())
	}
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		name, more := z.TagName()
		switch string(name) {
		case "html":
			s.lang = cmp.Or(s.lang, attributes(z, more)["lang"])
		case "base":
			s.base = cmp.Or(s.base, attributes(z, more)["href"])
		case "link":
			a := attributes(z, more)
			s.links = append(s.links, link{strings.ToLower(a["rel"]), mediaType(a["type"]), a["href"], a["title"]})
		case "a", "iframe":
			a := attributes(z, more)
			if address := calendarAddress(cmp.Or(a["href"], a["src"])); address != "" {
				s.calendars = append(s.calendars, address)
			} else if feedPath.MatchString(a["href"]) && !containsAny(a["href"], commentWords) {
				s.anchors = append(s.anchors, a["href"])
			}
		case "meta":
			if a := attributes(z, more); strings.EqualFold(a["http-equiv"], "refresh") {
				if m := refreshTo.FindStringSubmatch(a["content"]); m != nil {
					s.refresh = cmp.Or(s.refresh, m[1])
				}
			}
		case "title", "script":
			switch {
			case kind == html.SelfClosingTagToken:
				z.NextIsNotRawText() // XHTML
			case string(name) == "title":
				s.title = cmp.Or(s.title, text())
			case mediaType(attributes(z, more)["type"]) == "application/ld+json":
				s.scripts = append(s.scripts, text())
			}
		}
	}
	return s
}

func attributes(z *html.Tokenizer, more bool) map[string]string {
	attrs := map[string]string{}
	for more {
		var key, value []byte
		key, value, more = z.TagAttr()
		attrs[string(key)] = cmp.Or(attrs[string(key)], strings.TrimSpace(string(value)))
	}
	return attrs
}

func mediaType(s string) string {
	s, _, _ = strings.Cut(s, ";")
	return strings.ToLower(strings.TrimSpace(s))
}
