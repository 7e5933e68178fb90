package venus

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/format/ini"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

const faceMark = "#{face}"

// pictureEndings are those of the only files that a reading list can have copied.
var pictureEndings = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico"}

// A Material is a file to copy into the site.
type Material struct {
	// Path is its place in the site, and File where it is now.
	Path, File string
	Info       fs.FileInfo
}

// Digest changes when the file does.
func (m Material) Digest() digest.Sum {
	return digest.Sum(m.Info.Size()).Add(uint64(m.Info.ModTime().UnixNano())).Text(m.File)
}

// Materials returns the files of the bill that are on disk. With faces, it adds the pictures
// that a native theme shows for the sources.
func (l *Layout) Materials(sources []catalog.Settings, faces bool) []Material {
	var found []Material
	seen := map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			if m, ok := l.material(name); ok {
				found = append(found, m)
			}
		}
	}
	for _, m := range l.spec.Materials.Files {
		if !strings.Contains(m.Pattern, faceMark) {
			add(m.Pattern)
			continue
		}
		for _, s := range sources {
			add(withFace(m.Pattern, s.Face, l.typed[s.Address]))
		}
	}
	for _, s := range sources {
		switch {
		case !faces:
		case strings.Contains(s.Face, "/"):
			add(withFace(faceMark, s.Face, false))
		default:
			add(withFace("images/"+faceMark, s.Face, false))
		}
	}
	return found
}

// withFace returns the path that a pattern gives for a face, or "" if that is no file to copy.
func withFace(pattern, face string, anyFile bool) string {
	if !filepath.IsLocal(face) || strings.ContainsAny(face, `:\`) {
		return ""
	}
	name := clean(strings.ReplaceAll(pattern, faceMark, face))
	if !filepath.IsLocal(name) || !anyFile && !slices.Contains(pictureEndings, strings.ToLower(path.Ext(name))) {
		return ""
	}
	return name
}

func clean(name string) string { return path.Clean(filepath.ToSlash(name)) }

// material finds a file. One that is kept in the output folder itself is left to its owner:
// as a part of the site, it would be removed once the bill no longer named it.
func (l *Layout) material(name string) (Material, bool) {
	file := locate(name, l.spec.Materials.Dirs)
	info, err := os.Stat(file)
	if err != nil {
		return Material{}, false
	}
	target, err := os.Stat(filepath.Join(l.spec.OutputDir, name))
	return Material{name, file, info}, err != nil || !os.SameFile(info, target)
}

// locate returns the first file of that name in dirs, or "".
func locate(name string, dirs []string) string {
	for _, dir := range dirs {
		file := filepath.Join(dir, name)
		if info, err := os.Stat(file); dir != "" && err == nil && info.Mode().IsRegular() {
			return file
		}
	}
	return ""
}

// checkMaterials warns of the files of the bill that are neither on hand nor in the site already.
func (l *Layout) checkMaterials() {
	c := l.spec
	check := func(name string, pos ini.Pos) {
		if file := locate(name, c.Materials.Dirs); file != "" {
			l.files = append(l.files, file)
		} else if locate(name, []string{c.OutputDir}) == "" {
			l.expect(name)
			l.warn(pos, "put the file beside the config or in the theme", "bill_of_materials: %s is not on disk, so it is not copied", name)
		}
	}
	for _, m := range c.Materials.Files {
		if !strings.Contains(m.Pattern, faceMark) {
			check(m.Pattern, m.Pos)
			continue
		}
		checked := map[string]bool{"": true}
		for _, s := range c.Sources {
			if checked[s.Face] || strings.Contains(s.Face, "//") {
				continue
			}
			checked[s.Face] = true
			if name := withFace(m.Pattern, s.Face, true); name != "" {
				check(name, s.Pos)
			} else {
				l.warn(s.Pos, "name a file below the folder that the bill gives", "face %s is not copied, as it leads out of its folder", s.Face)
			}
		}
	}
}
