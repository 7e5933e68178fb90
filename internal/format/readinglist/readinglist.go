// Package readinglist reads lists of subscriptions: OPML, CSV, FOAF and config files.
//
// Start at [Parse]. A source that leaves a list leaves the planet, so a document
// that is cut off, empty or of another kind is an error, never a shorter list.
// What a list may set is for the config to decide.
package readinglist

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/format/charset"
)

// Member is one subscription. Its address and options are as the list gave them,
// so they hold any credentials that the list holds.
type Member struct {
	Address string            `json:"address"`
	Options map[string]string `json:"options,omitempty"`
}

// maxMembers is the limit on entries in one document.
const maxMembers = 50_000

var readers = map[string]func(text string) ([]Member, error){
	"opml": readOPML, "csv": readCSV, "foaf": readFOAF, "config": readConfig,
}

var htmlPage = regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype\s+html|html|head|body)[\s>]`)

// Parse reads a list of the kind "opml", "csv", "foaf" or "config". contentType
// is the HTTP header, if any. Relative addresses are resolved against base.
func Parse(kind string, data []byte, contentType, base string) ([]Member, error) {
	read, ok := readers[kind]
	if !ok {
		return nil, fmt.Errorf("unknown kind of reading list %q", kind)
	}
	text := charset.Document(data, contentType)
	switch {
	case strings.TrimSpace(text) == "":
		return nil, errors.New("reading list is empty")
	case htmlPage.MatchString(text):
		return nil, fmt.Errorf("got an HTML page, not a reading list in %s", kind)
	}
	members, err := read(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading list in %s: %w", kind, err)
	case len(members) == 0:
		return nil, fmt.Errorf("reading list in %s names no source", kind)
	case len(members) > maxMembers:
		return nil, fmt.Errorf("reading list names more than the limit of %d sources", maxMembers)
	}
	return resolved(members, base), nil
}

// resolved makes addresses absolute, and keeps the first member with each.
func resolved(members []Member, base string) []Member {
	baseURL, err := url.Parse(base)
	if err != nil {
		baseURL = &url.URL{}
	}
	baseURL.User = nil
	seen := make(map[string]bool, len(members))
	kept := members[:0]
	for _, m := range members {
		m.Address = resolve(baseURL, m.Address)
		if link, ok := m.Options["link"]; ok {
			m.Options["link"] = resolve(baseURL, link)
		}
		if !seen[m.Address] {
			seen[m.Address] = true
			kept = append(kept, m)
		}
	}
	return kept
}

var scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:\S`)

func resolve(base *url.URL, address string) string {
	switch {
	case scheme.MatchString(address):
		return address
	case strings.HasPrefix(address, "www."):
		return "http://" + address
	case base.Scheme == "":
		return address
	}
	ref, err := url.Parse(address)
	if err != nil {
		ref = &url.URL{Path: address}
	}
	return base.ResolveReference(ref).String()
}

// set gives the member an option, unless the value is empty.
func (m *Member) set(key, value string) {
	if value = strings.TrimSpace(value); key == "" || value == "" {
		return
	}
	if key == "name" {
		value = strings.Join(strings.FieldsFunc(value, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	}
	if m.Options == nil {
		m.Options = map[string]string{}
	}
	m.Options[key] = value
}
