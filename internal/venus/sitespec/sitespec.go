// Package sitespec holds what a config says of its site in Venus's terms: output_theme,
// template_files and bill_of_materials. The config fills it in, and splice follows it.
package sitespec

import (
	"time"

	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/format/ini"
)

// A Spec describes the files that a site is made from. Treat it as read-only.
type Spec struct {
	Name, Link, OutputDir string
	FilterTimeout         time.Duration

	Theme     Theme
	Templates []Template
	// Defaults are the planet's own settings, which hold for a template that has no section.
	Defaults  Template
	Materials Materials
	// Sources are those that the operator wrote, and no reading list.
	Sources []Source
	// Private are the files and folders that a theme's folder must not hold.
	Private []Private
	// Inputs are the files and folders that the config names, and that the site must not overwrite.
	Inputs []string
}

// A Source is a subscription's section.
type Source struct {
	Address, Face string
	Pos           ini.Pos
}

// Filter is an external program, or one of Vesper's built-in filters.
type Filter struct {
	Name string // as written, without arguments
	Path string // absolute; "" if not on disk
	Args []program.Arg
	Tee  string // for "filter>file": the file, inside output_dir
	Pos  ini.Pos
}

// Theme is the resolved output_theme.
type Theme struct {
	Name string // as written; "" if unset
	Dir  string // "" if not on disk
	// VenusBundled tells that the theme left with Venus. The default theme stands
	// in for it, and the feeds keep their old addresses.
	VenusBundled bool
	Pos          ini.Pos
}

// Template is one of template_files, with the options of its section.
type Template struct {
	Name   string // as written
	Path   string // "" if not on disk
	Output string // a file name in output_dir
	Pos    ini.Pos

	ItemsPerPage  int
	DaysPerPage   int
	Encoding      string
	DateFormat    string
	NewDateFormat string
	Filters       []Filter // they process the template's output

	Options map[string]string // the planet's, then the section's, less secrets
}

// Materials is the bill_of_materials.
type Materials struct {
	Files []Material
	Dirs  []string // where to look for them, in order; templates are found there too
}

// Material is a file to copy to the same relative path in output_dir.
type Material struct {
	// Pattern is a local path in which "#{face}" stands for each source's face.
	// Check that the path is still local after replacing it.
	Pattern string
	Pos     ini.Pos
}
