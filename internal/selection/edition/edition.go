// Package edition describes the sub-planets of a planet: what each is called, and which posts it
// takes. The catalog applies the rules, and the site gives each edition a folder.
package edition

import (
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/splice/options"
)

// Main names the edition that is the planet's front page.
const Main = "main"

// An Edition is a selection from a planet.
type Edition options.Edition

// Is reports whether name is the edition's.
func (e *Edition) Is(name string) bool { return strings.EqualFold(e.Name, name) }

// reserved are the folders of the site and of the server. Those that a planet lacks today count
// too, or its first event or picture would break it.
var reserved = strings.Fields("admin archive assets authors calendar healthz images media page pictures posts registry search sources tags websub")

// folderName has no dot, and so is never the name of one of the site's files.
var folderName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// CheckName returns an error if a name cannot be the folder of an edition.
func CheckName(name string) error {
	switch {
	case !folderName.MatchString(name):
		return errors.New("an edition's name is its folder, and may hold only the letters a to z, digits, - and _")
	case slices.Contains(reserved, strings.ToLower(name)):
		return fmt.Errorf("the name clashes with the site's own %s/", strings.ToLower(name))
	case !filepath.IsLocal(name): // only on Windows
		return fmt.Errorf("%s is the name of a device on Windows, and cannot be a folder", name)
	}
	return nil
}

// Speaks reports whether the edition takes a language. "de" covers "de-AT", and not the reverse.
func (e *Edition) Speaks(tag string) bool {
	return len(e.Languages) == 0 || slices.ContainsFunc(e.Languages, func(wanted string) bool {
		n := len(wanted)
		return len(tag) >= n && strings.EqualFold(tag[:n], wanted) && (len(tag) == n || tag[n] == '-')
	})
}

// Refuses returns the option that keeps out a post with this language and these tags, or "".
func (e *Edition) Refuses(language string, tags iter.Seq[string]) string {
	switch {
	case !e.Speaks(language):
		return "languages"
	case len(e.Categories) > 0 && !hasAny(tags, e.Categories):
		return "categories"
	case len(e.ExcludeCategories) > 0 && hasAny(tags, e.ExcludeCategories):
		return "exclude_categories"
	}
	return ""
}

func hasAny(tags iter.Seq[string], names []string) bool {
	for tag := range tags {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, tag) }) {
			return true
		}
	}
	return false
}
