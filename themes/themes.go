// Package themes holds the themes that are built into Vesper.
//
// A theme is a folder of templates, words and assets, as docs/templates.md describes.
// Every theme but the default holds only the files in which it differs from the default.
package themes

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Default names the theme that the others build on.
const Default = "default"

//go:embed default compact
var files embed.FS

// Names lists the themes, the default first.
func Names() []string { return []string{Default, "compact"} }

// Open returns a theme's own files.
func Open(name string) (fs.FS, error) {
	if !slices.Contains(Names(), name) {
		return nil, fmt.Errorf("no theme %q: the built-in themes are %s", name, strings.Join(Names(), ", "))
	}
	return fs.Sub(files, name)
}
