package state

import (
	"crypto/md5" //nolint:gosec // Venus's file names are made with it.
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"github.com/vesper-planet/vesper/internal/address"
)

// BlacklistFile holds the posts that were on the blacklist of an imported Venus cache.
const BlacklistFile = "blacklist.json"

// A Blacklist has posts that are never stored, by the names of their files in Venus's cache.
// An empty file blacklists a post there, so the name may be all that is known.
type Blacklist map[string]Tombstone

// Matcher returns a function that reports whether a post is on the list, by its id, or by its
// link and title in case the id has changed.
func (b Blacklist) Matcher() func(id, link, title string) bool {
	posts := map[[2]string]bool{}
	for _, stone := range b {
		if stone.Link != "" {
			posts[[2]string{address.Canonical(stone.Link), stone.Title}] = true
		}
	}
	return func(id, link, title string) bool {
		if len(b) == 0 {
			return false
		}
		_, named := b[VenusFile(id)]
		return named || posts[[2]string{address.Canonical(link), title}]
	}
}

// Names reports whether the list has a post with the given id or link.
func (b Blacklist) Names(name string) bool {
	for _, stone := range b {
		if stone.Link != "" && address.Canonical(stone.Link) == address.Canonical(name) {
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
