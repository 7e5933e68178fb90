package config

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/ini"
)

// plutoFeedKeys are the keys under which a Pluto section gives its address.
var plutoFeedKeys = []string{"feed", "feed_url", "xml_url"}

// plutoNames gives the option that a Pluto key stands for.
var plutoNames = map[string]string{"title": "name", "url": "link", "author": "owner_name", "email": "owner_email"}

// plutoFilters gives the option to use in place of Pluto's keyword filters.
var plutoFilters = map[string]string{"includes": "filter", "excludes": "exclude"}

// fromPluto restates a section of planet.ini as one of config.ini. A section
// with no feed comes back empty.
func (l *loader) fromPluto(block ini.Section) ini.Section {
	out := ini.Section{Name: "Planet", Pos: block.Pos}
	if block.Name != "" {
		if out.Name = plutoFeed(block); out.Name == "" {
			l.warn(block.Pos, "add a line feed = address", "[%s] has no feed, so it is not a source", block.Name)
			return ini.Section{}
		}
	}
	for _, v := range block.Values {
		if instead, ok := plutoFilters[v.Key]; ok {
			l.warn(v.Pos, "write it as a regular expression in "+instead, "Pluto's %s is ignored", v.Key)
		}
		if !slices.Contains(plutoFeedKeys, v.Key) {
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

func plutoFeed(block ini.Section) string {
	for _, key := range plutoFeedKeys {
		if v, ok := block.Get(key); ok {
			return v.Text()
		}
	}
	return ""
}
