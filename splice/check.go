package splice

import (
	"errors"
	"path"
	"strings"

	"github.com/vesper-planet/vesper/splice/internal/site"
)

// Check renders the files at the top of the site, and one of each type in each folder there.
// That finds the faults of a template which only the planet's own posts and options bring out.
func (s *Site) Check() error {
	tried := map[string]bool{}
	for _, route := range s.routes.Routes {
		top, _, _ := strings.Cut(route.Path, "/")
		if kind := top + path.Ext(route.Path); !tried[kind] {
			tried[kind] = true
			// A damaged entry is no template's fault, and the next build mends it.
			if _, _, err := s.routes.Render(route); err != nil && !errors.Is(err, site.ErrUnreadable) {
				return err
			}
		}
	}
	return nil
}
