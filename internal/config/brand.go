package config

import (
	"image/color"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/colors"
)

// Older configs use logo and accent_color as free keys of their templates, so no value is an error.

func accentColor(l *loader, v value) (color.Color, error) {
	if c, ok := colors.Parse(strings.TrimSuffix(unquote(v.text), ";")); ok {
		return c, nil
	}
	if v.text != "" {
		l.ignored(v.Pos, "write it as #0b6e4f, rgb(11, 110, 79) or a name such as teal", "accent_color is not a colour, so it only reaches the templates")
	}
	return nil, nil
}

// findLogo turns the logo's name into its path. Venus's templates link to a logo where they like.
func (l *loader) findLogo(c *Config) {
	p := &c.Planet
	if p.Logo == "" || isWebAddress(p.Logo) {
		return
	}
	dirs := append(slices.Clone(c.Materials.Dirs), p.OutputDir)
	name := p.Logo
	if p.Logo = find(name, slices.Concat(dirs, under(dirs, []string{"images"})), isFile); p.Logo == "" && len(c.Templates) == 0 {
		l.warn(l.planetValue(l.doc, "logo").Pos, "put the file beside the config or in the theme, and mind its letter case", "logo: %s is not on disk", name)
	}
}
