package readinglist

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// maxOptionBytes bounds what [DEFAULT] and %(key)s can multiply a list to. Each
// option counts for optionCost bytes more than its text.
const (
	maxOptionBytes = 32 << 20
	optionCost     = 32
)

var editionSection = regexp.MustCompile(`(?i)^\s*edition\s*:`)

// readConfig lists the sources of another planet's config.ini or planet.ini.
func readConfig(text string) ([]Member, error) {
	file := ini.Parse("", []byte(text))
	if len(file.Unreadable) > 0 {
		return nil, fmt.Errorf("line %d: expected [section] or key = value", file.Unreadable[0].Line)
	}
	if n := len(file.Sections); n > 0 && file.Sections[n-1].Mended && len(file.Sections[n-1].Values) == 0 {
		return nil, fmt.Errorf("line %d: the list is cut off in an address", file.Sections[n-1].Pos.Line)
	}
	var members []Member
	var defaults Member
	index, programs := map[string]int{}, programNames(file)
	for _, s := range file.Sections {
		if s.Bare {
			s.Strays = []ini.Line{{Pos: s.Pos}}
		}
		if len(s.Strays) > 0 {
			return nil, fmt.Errorf("line %d: address without its brackets", s.Strays[0].Pos.Line)
		}
		m := &defaults
		switch address := file.Address(s); {
		case address == "" || strings.EqualFold(address, "Planet") || programs[address] || editionSection.MatchString(address):
			continue
		case !strings.EqualFold(address, "DEFAULT"):
			if _, ok := index[address]; !ok {
				index[address] = len(members)
				members = append(members, Member{Address: address})
			}
			m = &members[index[address]]
		}
		for _, v := range s.Values {
			if file.Pluto && v.Key == "title" {
				m.set("name", v.Text())
			} else if !file.Pluto || !slices.Contains(ini.PlutoFeedKeys, v.Key) {
				m.set(v.Key, v.Text())
			}
		}
	}
	return members, expand(members, defaults.Options)
}

// programNames lists the sections that belong to templates and filters.
func programNames(file *ini.File) map[string]bool {
	names := map[string]bool{}
	for _, s := range file.Sections {
		for _, v := range s.Values {
			if v.Key != "template_files" && v.Key != "filters" {
				continue
			}
			for word := range strings.FieldsSeq(v.Text()) {
				if end := strings.IndexAny(word, "?>"); end >= 0 {
					word = word[:end]
				}
				names[word] = true
			}
		}
	}
	return names
}

// expand applies [DEFAULT], and interpolates from the list's own keys alone.
func expand(members []Member, defaults map[string]string) error {
	budget := maxOptionBytes
	for i, raw := range members {
		lookup := func(key string) (string, bool) {
			text, ok := raw.Options[key]
			if !ok {
				text, ok = defaults[key]
			}
			return text, ok
		}
		members[i].Options = nil
		for _, options := range []map[string]string{defaults, raw.Options} {
			for key, text := range options {
				text, err := ini.Interpolate(text, lookup)
				if err != nil {
					return fmt.Errorf("%s: %w", key, err)
				}
				if budget -= len(key) + len(text) + optionCost; budget < 0 {
					return errors.New("options expand to more than the limit of 32 MiB")
				}
				members[i].set(key, text)
			}
		}
	}
	return nil
}
