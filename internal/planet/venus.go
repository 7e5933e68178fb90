package planet

import (
	"path/filepath"
	"slices"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// InputFiles lists the files that the planet was read from, sorted: configs, the theme's files,
// templates and their includes, materials and filters. A change to any calls for a new Planet.
func (p *Planet) InputFiles() []string {
	files := slices.Concat(p.Config.Files, p.Splicer.Inputs())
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
func (p *Planet) ConvertTheme(dir string) error { return p.Splicer.ConvertTheme(dir) }

// ContentFiles returns the files and folders, other than the inputs, that change when the site does.
func (p *Planet) ContentFiles() (files, trees []string) {
	for _, s := range p.Config.Sources {
		if s.Kind == config.KindAtomStore {
			trees = append(trees, s.Path)
		}
	}
	dir := p.Config.Planet.CacheDirectory
	for _, name := range []string{state.SourcesFile, copies.RecordFile, ledger.PlanetFile} {
		files = append(files, filepath.Join(dir, "state", name))
	}
	return append(files, filepath.Join(dir, "index")), trees
}
