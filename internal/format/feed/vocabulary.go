package feed

import (
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
)

// vocabularies gives each namespace its prefix in the table of roles. The keys are in the
// form that looseSpace gives, because feeds misspell namespaces freely.
var vocabularies = map[string]string{
	"purl.org/rss/1.0":                    own,
	"my.netscape.com/rdf/simple/0.9":      own,
	"channel.netscape.com/rdf/simple/0.9": own,
	"backend.userland.com/rss":            own,
	"backend.userland.com/rss2":           own,
	"blogs.law.harvard.edu/tech/rss":      own,

	"w3.org/2005/atom":                 "atom",
	"purl.org/atom/ns":                 "atom",
	"w3.org/2007/app":                  "app",
	"purl.org/atom/app":                "app",
	"purl.org/atompub/tombstones/1.0":  "at",
	"purl.org/dc/elements/1.1":         "dc",
	"purl.org/dc/elements/1.0":         "dc",
	"purl.org/dc/terms":                "dcterms",
	"purl.org/rss/1.0/modules/content": "content",
	"w3.org/1999/xhtml":                "xhtml",

	"search.yahoo.com/mrss":           "media",
	"video.search.yahoo.com/mrss":     "media",
	"rssboard.org/media-rss":          "media",
	"itunes.com/dtds/podcast-1.0.dtd": "itunes",
	"purl.oclc.org/net/rss_2.0/enc":   "enc",

	"purl.org/rss/1.0/modules/event": "ev",
	"urn:ietf:params:xml:ns:xcal":    "xcal",
	"schemas.google.com/g/2005":      "gd",

	"rssnamespace.org/feedburner/ext/1.0":           "feedburner",
	"webfeeds.org/rss/1.0":                          "webfeeds",
	"web.resource.org/cc":                           "cc",
	"creativecommons.org/ns":                        "cc",
	"backend.userland.com/creativecommonsrssmodule": "cc",
	looseSpace(xmlns.Planet):                        "planet",
}

func looseSpace(space string) string {
	space = strings.ToLower(strings.TrimSpace(space))
	for _, prefix := range []string{"http://", "https://", "www."} {
		space = strings.TrimPrefix(space, prefix)
	}
	return strings.TrimRight(space, "/#")
}

// A role is what an element means, whichever format it comes from.
type role struct {
	names []elementName // best first
	text  bool          // it is a text or an id, of which only the best is written
}

// The roles, with their elements in lower case. A name without a prefix is in the document's
// own namespace: RSS and Atom borrow from each other. Other elements are not read.
var (
	roleChannel   = newRole("channel")
	roleEntry     = newRole("item entry atom:entry")
	roleTombstone = newRole("at:deleted-entry")

	roleID          = newTextRole("guid id atom:id")
	roleTitle       = newTextRole("title atom:title dc:title dcterms:title media:title itunes:title xcal:summary")
	roleDescription = newTextRole("description tagline subtitle atom:subtitle dc:description dcterms:description xcal:description itunes:summary itunes:subtitle")
	roleSummary     = newTextRole("summary atom:summary abstract dcterms:abstract")
	roleContent     = newTextRole("content:encoded content atom:content xhtml:body body xhtml:div fullitem")
	roleExcerpt     = newTextRole("planet:excerpt")
	roleRights      = newTextRole("rights copyright atom:rights dc:rights dcterms:rights media:copyright")

	roleAuthor      = newRole("author atom:author dc:creator dc:author dcterms:creator")
	roleOwner       = newRole("managingeditor itunes:author itunes:owner")
	roleContributor = newRole("contributor atom:contributor dc:contributor")
	rolePublisher   = newRole("dc:publisher dcterms:publisher")

	rolePublished = newRole("published issued")
	rolePubDate   = newRole("pubdate atom:published atom:issued dcterms:issued created dcterms:created")
	roleUpdated   = newRole("updated modified atom:updated atom:modified dcterms:modified")
	roleDate      = newRole("dc:date dcterms:date date dc:date.taken")

	roleLink         = newRole("link atom:link")
	roleOriginalLink = newRole("feedburner:origlink")
	roleComments     = newRole("comments")
	roleLicense      = newRole("cc:license")
	roleEnclosure    = newRole("enclosure enc:enclosure")
	roleCategory     = newRole("category atom:category dc:subject dcterms:subject")
	roleKeywords     = newRole("itunes:keywords media:keywords")
	roleSource       = newRole("source atom:source")
	roleIcon         = newRole("icon atom:icon webfeeds:icon")
	roleLogo         = newRole("logo atom:logo")
	roleImage        = newRole("image itunes:image webfeeds:logo")
	roleLanguage     = newRole("language dc:language dcterms:language")
	roleControl      = newRole("app:control")

	roleMediaGroup = newRole("media:group")
	roleMedia      = newRole("media:content")
	roleThumbnail  = newRole("media:thumbnail")
	roleCaption    = newRole("media:description")
	roleRating     = newRole("media:rating")

	roleStart    = newRole("ev:startdate xcal:dtstart")
	roleEnd      = newRole("xcal:dtend")
	roleLastDay  = newRole("ev:enddate")
	roleWhen     = newRole("gd:when")
	roleLocation = newRole("ev:location xcal:location gd:where")
	roleStatus   = newRole("xcal:status gd:eventstatus")
)

// own is the prefix of the document's own namespace.
const own = "own"

type elementName struct{ prefix, local string }

type meaning struct {
	role *role
	rank int
}

var meanings = map[elementName]meaning{}

func newRole(names string) *role {
	r := new(role)
	for rank, name := range strings.Fields(names) {
		prefix, local, found := strings.Cut(name, ":")
		if !found {
			prefix, local = own, name
		}
		r.names = append(r.names, elementName{prefix, local})
		meanings[r.names[rank]] = meaning{r, rank}
	}
	return r
}

func newTextRole(names string) *role {
	r := newRole(names)
	r.text = true
	return r
}
