package config

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
)

// The parts of a config that splice is handed as they are.
type (
	Theme     = sitespec.Theme
	Template  = sitespec.Template
	Materials = sitespec.Materials
	Material  = sitespec.Material
	Filter    = sitespec.Filter
	Arg       = program.Arg
)

// SiteSpec returns what the config says of the files that its site is made from.
func (c *Config) SiteSpec() *sitespec.Spec {
	p := &c.Planet
	spec := &sitespec.Spec{
		Name: p.Name, Link: p.Link, OutputDir: p.OutputDir, FilterTimeout: p.FilterTimeout,
		Theme: c.Theme, Templates: c.Templates, Defaults: p.templateDefaults(), Materials: c.Materials,
	}
	private := func(what, path string) { spec.Private = append(spec.Private, sitespec.Private{What: what, Path: path}) }
	for _, file := range c.given {
		private("the config", file)
	}
	private("cache_directory", p.CacheDirectory)
	private("output_dir", p.OutputDir)
	private("admin_password_file", p.AdminPasswordFile)
	private("xmpp_password_file", p.XMPPPasswordFile)
	for _, s := range c.Sources {
		spec.Sources = append(spec.Sources, sitespec.Source{Address: s.Address, Face: s.Face, Pos: s.Pos})
		if s.Kind == KindAtomStore { // its files are not sanitized, and some may be hidden
			private("the source", s.Path)
		}
	}
	spec.Inputs = c.inputs()
	return spec
}

// inputs lists the files and folders that the config names, but for sources and templates.
func (c *Config) inputs() []string {
	p := &c.Planet
	files := slices.Concat(c.Files, []string{p.CacheDirectory, p.AdminPasswordFile, p.XMPPPasswordFile, p.XMPPCAFile})
	for _, s := range c.Sources {
		for _, f := range s.Filters {
			files = append(files, f.Path)
		}
	}
	return slices.DeleteFunc(unique(files), func(file string) bool { return file == "" })
}

// templateDefaults returns the settings of a template that has no section.
func (p *Planet) templateDefaults() Template {
	return Template{
		ItemsPerPage: p.ItemsPerPage, DaysPerPage: p.DaysPerPage, Encoding: p.Encoding,
		DateFormat: p.DateFormat, NewDateFormat: p.NewDateFormat, Options: p.Options,
	}
}
