package config

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/format/ini"
	"github.com/vesper-planet/vesper/internal/format/pattern"
)

// remoteSchemes are those that a stranger's list may use.
var remoteSchemes = []string{"http", "https", "webcal", "webcals", "feed", "xmpp"}

// Member makes a source of one item of a reading list. It inherits the list's
// settings, but not its name, link or kind.
//
// A list that is not trusted can name only remote addresses, loses their user
// parts, and can set only display options and those that keep more posts out: the others are dropped and noted in
// [Source.Refused]. A list that is itself [Source.Remote] is never trusted.
func (c *Config) Member(list Source, address string, options map[string]string, trusted bool) (Source, error) {
	trusted = trusted && !list.Remote
	address = strings.TrimSpace(address)
	if !trusted {
		address = withoutUser(address)
	}
	s := list
	s.Address, s.List, s.Remote, s.Refused = publicAddress(address), list.Address, !trusted, nil
	if err := checkMemberAddress(address, trusted); err != nil {
		return Source{}, fmt.Errorf("%s lists %q: %w", list.Address, s.Address, err)
	}

	l := newLoader(c.layout)
	l.inList = true
	s.URL, s.Path = l.locate(address)
	if s.Path != "" && list.Path != "" && schemeOf(list.Address) == "" && schemeOf(address) == "file" {
		// The list's reader has made a relative path absolute. Undo that, so that
		// the key survives a move of the planet.
		if rel, err := filepath.Rel(filepath.Dir(list.Path), s.Path); err == nil && filepath.IsLocal(rel) {
			s.Address = path.Join(path.Dir(filepath.ToSlash(list.Address)), filepath.ToSlash(rel))
		}
	}
	s.Name, s.Link, s.Kind, s.Lapsed = "", "", "", nil
	s.Section, s.Formerly, s.Retired, s.Approved = s.Address, nil, Day{}, Day{Always: list.Approved.Always}
	s.Options = make(map[string]string, len(list.Options)+len(options))
	for key, text := range list.Options {
		if !slices.Contains([]string{"name", "link", "content_type", "formerly", "retired", "lapsed", "members"}, key) {
			s.Options[key] = text
		}
	}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		v := literal(strings.ToLower(strings.TrimSpace(key)), options[key], list.Pos)
		if _, given := options[l.meantBy(v.Key)]; !given {
			v.Value = l.mendGuard(ini.Section{}, v.Value)
		}
		switch {
		case v.text == "":
		case trusted || isDisplayOption(v.Key, v.text):
			l.setSource(&s, v)
		case !l.narrow(&s, v):
			s.Refused = append(s.Refused, v.Key)
		}
	}
	for key, text := range list.Members[s.Section] {
		l.setSource(&s, literal(key, text, list.Pos))
	}
	s.Address = s.Addresses()[0]
	l.findOwnFilters(&s)
	if len(l.errors) > 0 {
		return Source{}, fmt.Errorf("%s lists %s: %s", list.Address, s.Address, l.errors[0].Message)
	}
	s.Doubts = l.warnings
	for i, doubt := range s.Doubts {
		s.Doubts[i].Message = fmt.Sprintf("%s lists %s: %s", list.Address, s.Address, doubt.Message)
	}
	return s, nil
}

// maxNarrowing bounds the work that a stranger's option costs for each post.
const maxNarrowing = 500

// narrow applies a remote list's option, and reports that, if it can only keep more of a member's posts out.
func (l *loader) narrow(s *Source, v value) bool {
	switch field := patternOptions[v.Key]; {
	case len(v.text) > maxNarrowing:
	case field != nil:
		all := slices.Clone(*field(s))
		for _, line := range v.Lines {
			p, err := pattern.Compile(line.Text)
			if err != nil || !p.IsCheap() {
				return false
			}
			all = append(all, p)
		}
		*field(s) = all
		return true
	case v.Key == "exclude_categories", v.Key == "categories" && len(s.Categories) == 0:
		excluded := s.ExcludeCategories
		options[v.Key].source.apply(l, s, v)
		s.ExcludeCategories = unique(slices.Concat(excluded, s.ExcludeCategories))
		return true
	}
	return false
}

// NewSource returns a source at an address that the operator gave, as a section without options would make it.
func (c *Config) NewSource(address string) (Source, error) {
	if err := checkMemberAddress(address, true); err != nil {
		return Source{}, fmt.Errorf("%q: %w", publicAddress(address), err)
	}
	fetching := map[string]string{"user_agent": c.Planet.Options["user_agent"], "http2": c.Planet.Options["http2"]}
	own := *c.layout // inheritance writes to it
	inherited, _ := newLoader(&own).inheritance()
	return c.Member(inherited, address, fetching, true)
}

func checkMemberAddress(address string, trusted bool) error {
	switch {
	case address == "" || strings.ContainsFunc(address, unicode.IsControl):
		return errors.New("not an address")
	case !trusted && !slices.Contains(remoteSchemes, schemeOf(address)):
		return errors.New("a remote list may name only web, webcal and xmpp addresses")
	}
	return nil
}

// plainKey fits a template variable and the name of an XML element.
var plainKey = regexp.MustCompile(`^[a-z_][a-z0-9_-]{0,63}$`)

func isDisplayOption(key, text string) bool {
	switch key {
	case "content_type":
		return kinds[strings.ToLower(text)].IsList()
	case "link":
		return isWebAddress(text)
	case "face":
		// bill_of_materials copies the file that a face names.
		u, err := url.Parse(text)
		isName := err == nil && u.Path == text && !strings.ContainsAny(text, `/\:*?["'`) && text[0] != '.'
		return isName || isWebAddress(text) && !strings.Contains(text, "..")
	}
	if o, known := options[key]; known {
		return o.display
	}
	return plainKey.MatchString(key) && !isSecret(key)
}
