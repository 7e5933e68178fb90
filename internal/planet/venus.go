package planet

import (
	"bytes"
	"context"
	"os"
	"slices"

	"github.com/vesper-planet/vesper/internal/store/disk"
)

// InputFiles lists the files that the planet was read from, sorted: configs, the theme's files,
// templates and their includes, materials and filters. A change to any calls for a new Planet.
func (p *Planet) InputFiles() []string {
	files := slices.Concat(p.Config.Files, p.splicer.Inputs())
	for _, s := range p.Config.Sources {
		for _, f := range s.Filters {
			if f.Path != "" {
				files = append(files, f.Path)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// ConvertTheme writes the planet's Venus templates to a folder, as a native theme.
func (p *Planet) ConvertTheme(dir string) error { return p.splicer.ConvertTheme(dir) }

// writeDebug writes the document that stylesheets get to the working folder, as Venus did.
func (p *Planet) writeDebug(ctx context.Context) error {
	site, err := p.Site(ctx)
	if err != nil {
		return err
	}
	doc, err := site.VenusDocument()
	if err != nil {
		return err
	}
	return disk.Replace(debugFile, doc)
}

const debugFile = "debug.atom"

// HasDebugFile reports whether the working folder has the document that Steps.Debug writes.
func (p *Planet) HasDebugFile() bool {
	data, _ := os.ReadFile(debugFile) // one that cannot be read is not ours
	return bytes.Contains(data, []byte("<planet:source"))
}
