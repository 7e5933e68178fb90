package ledger

import (
	"crypto/md5" //nolint:gosec // Venus's file names are made with it.
	"fmt"
	"html"
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"github.com/vesper-planet/vesper/internal/entry/match"
)

// A Blacklist has posts that are never stored, by the names of their files in Venus's cache.
// An empty file blacklists a post there, so the name may be all that is known.
type Blacklist map[string]match.Traits

// Has reports whether a post is on the list: by its id, or by its link and title in case the id has changed.
func (b Blacklist) Has(id string, p *Post) bool {
	if len(b) == 0 {
		return false
	}
	if _, named := b[VenusFile(id)]; named || p.SharedLink {
		return named
	}
	for _, traits := range b {
		if traits.Link == p.Traits.Link && match.IsCopy(&p.Traits, &traits, 0, false) {
			return true
		}
	}
	return false
}

// ByLinkAndTitle returns the traits of a post of which only the link and the plain title are known.
func ByLinkAndTitle(link, title string) match.Traits {
	return match.Of(match.Post{Link: link, Title: html.EscapeString(title)})
}

// Names reports whether the list has a post with the given id or link.
func (b Blacklist) Names(name string) bool {
	named := match.NewNames([]match.Name{NameOf(name)}, nil)
	for _, traits := range b {
		if named.Has(match.Subject{Keys: traits.Keys, Page: traits.Page}) {
			return true
		}
	}
	_, found := b[VenusFile(name)]
	return found
}

var (
	venusScheme     = regexp.MustCompile(`^\w+:/*(\w+:|www\.)?`)
	venusSeparators = regexp.MustCompile(`[?/:|]+`)
)

// VenusFile returns the name of the file in which Venus keeps a feed's address or an entry's id.
func VenusFile(name string) string {
	if venusScheme.MatchString(name) {
		name = punycode(name)
	}
	name = strings.Trim(venusSeparators.ReplaceAllString(venusScheme.ReplaceAllString(name, ""), ","), ",.")
	if len(name) <= 250 {
		return name
	}
	// A long name keeps the whole parts that fit in 219 bytes, and a hash of the rest.
	if cut := strings.LastIndexByte(name[:220], ','); cut >= 0 {
		return fmt.Sprintf("%s,%x", name[:cut], md5.Sum([]byte(name[cut+1:]))) //nolint:gosec // See the import.
	}
	return name
}

// punycode treats a whole address as a host name, as Venus does, and gives up where Python would.
func punycode(name string) string {
	labels := strings.Split(name, ".")
	for i, label := range labels {
		encoded, err := idna.Punycode.ToASCII(strings.ToLower(label))
		if err != nil || len(encoded) > 63 || label == "" && i < len(labels)-1 {
			return name
		}
		if encoded != strings.ToLower(label) {
			labels[i] = encoded
		}
	}
	return strings.Join(labels, ".")
}
