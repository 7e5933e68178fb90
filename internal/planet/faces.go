package planet

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/config"
)

// missingFaces warns of the faces that the site would link to and not have. Venus's templates put a
// face where they like, so for those only the bill of materials can tell, which has its own check.
func (p *Planet) missingFaces() (warnings []config.Problem) {
	c := p.Config
	inBill := slices.ContainsFunc(c.Materials.Files, func(m config.Material) bool { return strings.Contains(m.Pattern, "#{face}") })
	if inBill || len(c.Templates) > 0 {
		return nil
	}
	var dirs []string
	for _, dir := range slices.Concat(c.Materials.Dirs, []string{c.Theme.Dir, c.Planet.OutputDir}) {
		if dir != "" && !slices.Contains(dirs, filepath.Clean(dir)) {
			dirs = append(dirs, filepath.Clean(dir))
		}
	}
	for _, s := range c.Sources {
		name := s.Face
		if !filepath.IsLocal(name) || strings.Contains(name, ":") { // none, or not in the site
			continue
		}
		if !strings.Contains(name, "/") {
			name = "images/" + name
		}
		files := make([]string, len(dirs))
		for i, dir := range dirs {
			files[i] = filepath.Join(dir, name)
		}
		if !slices.ContainsFunc(files, func(file string) bool {
			info, err := os.Stat(file)
			return err == nil && info.Mode().IsRegular()
		}) {
			warnings = append(warnings, config.Problem{
				Pos: s.Pos, Message: s.Address + ": its face " + name + " is not on disk",
				Hint: "looked for " + strings.Join(files, ", ") + "; put it at one of these, and mind its letter case",
			})
		}
	}
	return warnings
}
