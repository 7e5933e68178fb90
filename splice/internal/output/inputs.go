package output

import (
	"path"
	"path/filepath"
	"strings"
)

// inputsIn returns those of a planet's input files and folders that lie in dir, relative to it.
func inputsIn(dir string, inputs []string) map[string]bool {
	root, inside := resolve(dir), map[string]bool{}
	for _, input := range inputs {
		// An input that is a symbolic link is lost if either end is replaced.
		for _, file := range []string{resolve(input), filepath.Join(resolve(filepath.Dir(input)), filepath.Base(input))} {
			if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
				inside[strings.ToLower(filepath.ToSlash(rel))] = true
			}
		}
	}
	return inside
}

// isInput reports whether a path is one of the planet's inputs, or lies below one. Letter case is
// ignored, as some file systems do.
func (u *Update) isInput(name string) bool {
	inputs := u.inputs()
	for name = strings.ToLower(name); len(inputs) > 0 && name != "."; name = path.Dir(name) {
		if inputs[name] {
			return true
		}
	}
	return false
}

// resolve returns the absolute path, without symbolic links, of a file that need not exist.
func resolve(file string) string {
	if abs, err := filepath.Abs(file); err == nil {
		file = abs
	}
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	if parent := filepath.Dir(file); parent != file {
		return filepath.Join(resolve(parent), filepath.Base(file))
	}
	return file
}
