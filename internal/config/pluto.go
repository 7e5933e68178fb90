package config

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// plutoNames gives the option that a Pluto key stands for.
var plutoNames = map[string]string{"title": "name", "url": "link", "author": "owner_name", "email": "owner_email"}

// plutoFilters gives the option to use in place of Pluto's keyword filters.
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
			l.warn(v.Pos, "write it as a regular expression in "+instead, "Pluto's %s is ignored", v.Key)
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
