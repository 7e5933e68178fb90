package feed

import (
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
)

// vocabularies gives each namespace its prefix in the table of roles. The keys are in the
// form that looseSpace gives, because feeds misspell namespaces freely.
var vocabularies = map[string]string{
	"purl.org/rss/1.0":                    "",
	"my.netscape.com/rdf/simple/0.9":      "",
	"channel.netscape.com/rdf/simple/0.9": "",
	"backend.userland.com/rss":            "",
	"backend.userland.com/rss2":           "",
	"blogs.law.harvard.edu/tech/rss":      "",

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
type role uint8

const (
	noRole role = iota
	roleChannel
	roleEntry
	roleTombstone
	roleID
	roleTitle
	roleDescription
	roleSummary
	roleContent
	roleExcerpt
	roleRights
	roleLanguage
	roleAuthor
	roleOwner
	roleContributor
	rolePublisher
	rolePublished
	roleUpdated
	roleDate
	roleLink
	roleOriginalLink
	roleComments
	roleLicense
	roleEnclosure
	roleCategory
	roleKeywords
	roleSource
	roleIcon
	roleLogo
	roleControl
	roleMediaGroup
	roleMedia
	roleThumbnail
	roleCaption
	roleRating
	roleStart
	roleEnd
	roleLastDay
	roleWhen
	roleLocation
	roleStatus
)

// roles lists the elements that play each role, best first and in lower case. A name
// without a prefix is in the document's own namespace: RSS and Atom borrow from each other.
var roles = map[role]string{
	roleChannel:   "channel",
	roleEntry:     "item entry atom:entry",
	roleTombstone: "at:deleted-entry",

	roleID:          "guid id atom:id",
	roleTitle:       "title atom:title dc:title dcterms:title media:title itunes:title xcal:summary",
	roleDescription: "description tagline subtitle atom:subtitle dc:description dcterms:description xcal:description itunes:summary itunes:subtitle",
	roleSummary:     "summary atom:summary abstract dcterms:abstract",
	roleContent:     "content:encoded content atom:content xhtml:body body xhtml:div fullitem",
	roleExcerpt:     "planet:excerpt",
	roleRights:      "rights copyright atom:rights dc:rights dcterms:rights media:copyright",
	roleLanguage:    "language dc:language dcterms:language",

	roleAuthor:      "author atom:author dc:creator dc:author dcterms:creator",
	roleOwner:       "managingeditor itunes:author itunes:owner",
	roleContributor: "contributor atom:contributor dc:contributor",
	rolePublisher:   "dc:publisher dcterms:publisher",

	rolePublished: "published issued pubdate atom:published atom:issued dcterms:issued created dcterms:created",
	roleUpdated:   "updated modified atom:updated atom:modified dcterms:modified",
	roleDate:      "dc:date dcterms:date date dc:date.taken",

	roleLink:         "link atom:link",
	roleOriginalLink: "feedburner:origlink",
	roleComments:     "comments",
	roleLicense:      "cc:license",
	roleEnclosure:    "enclosure enc:enclosure",
	roleCategory:     "category atom:category dc:subject dcterms:subject",
	roleKeywords:     "itunes:keywords media:keywords",
	roleSource:       "source atom:source",
	roleIcon:         "icon atom:icon webfeeds:icon",
	roleLogo:         "logo atom:logo image itunes:image webfeeds:logo",
	roleControl:      "app:control",

	roleMediaGroup: "media:group",
	roleMedia:      "media:content",
	roleThumbnail:  "media:thumbnail",
	roleCaption:    "media:description",
	roleRating:     "media:rating",

	roleStart:    "ev:startdate xcal:dtstart",
	roleEnd:      "xcal:dtend",
	roleLastDay:  "ev:enddate",
	roleWhen:     "gd:when",
	roleLocation: "ev:location xcal:location gd:where",
	roleStatus:   "xcal:status gd:eventstatus",
}

type elementName struct{ vocabulary, local string }

type meaning struct {
	role role
	rank int
}

var meanings = func() map[elementName]meaning {
	m := map[elementName]meaning{}
	for role, names := range roles {
		for rank, name := range strings.Fields(names) {
			vocabulary, local, found := strings.Cut(name, ":")
			if !found {
				vocabulary, local = "", name
			}
			m[elementName{vocabulary, local}] = meaning{role, rank}
		}
	}
	return m
}()
