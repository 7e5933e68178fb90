package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// plutoNames gives the option that a Pluto key stands for.
var plutoNames = map[string]string{"title": "name", "url": "link", "author": "owner_name", "email": "owner_email"}

// plutoFilters gives the option that stands for Pluto's keyword filters.
var plutoFilters = map[string]string{"includes": "filter", "excludes": "exclude"}

// fromPluto restates a section of planet.ini as one of config.ini. A section
// with no feed comes back empty.
func (l *loader) fromPluto(file *ini.File, block ini.Section) ini.Section {
	if isEdition(block.Name) || isPost(block.Name) {
		return block
	}
	out := ini.Section{Name: "Planet", Pos: block.Pos}
	if block.Name != "" {
		if out.Name = file.Address(block); out.Name == "" {
			l.warn(block.Pos, "add a line feed = address", "[%s] has no feed, so it is not a source", block.Name)
			return ini.Section{}
		}
	}
	for _, v := range block.Values {
		if instead, ok := plutoFilters[v.Key]; ok {
			if _, taken := block.Get(instead); !taken { // a pattern of the operator's own has taken its place
				out.Values = append(out.Values, literal(instead, anyKeyword(v.Text()), v.Pos).Value)
			}
			continue
		}
		if !slices.Contains(ini.PlutoFeedKeys, v.Key) {
			out.Values = append(out.Values, v)
		}
		name, ok := plutoNames[v.Key]
		if !ok || block.Name != "" && options[name].source == nil {
			continue
		}
		if _, taken := block.Get(name); !taken {
			v.Key = name
			out.Values = append(out.Values, v)
		}
	}
	return out
}

// anyKeyword returns a pattern for any of the words or phrases between commas or bars, in any letter case.
func anyKeyword(list string) string {
	var words []string
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '|' }) {
		if word = strings.TrimSpace(word); word != "" {
			words = append(words, regexp.QuoteMeta(word))
		}
	}
	if words == nil {
		return ""
	}
	return `(?i)(?:^|\W)(?:` + strings.Join(words, "|") + `)(?:\W|$)`
}
