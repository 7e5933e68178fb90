package splice

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/site"
	"github.com/vesper-planet/vesper/splice/internal/venus"
)

// templatesFile, in the state, records what Venus's templates have published.
const templatesFile = "templates.json"

// bySite holds that record for each output folder, since one store may feed several sites.
type bySite map[string]venus.Published

func (s *Splicer) siteName() string { return filepath.ToSlash(filepath.Clean(s.options.OutputDir)) }

func newestPlace(c *catalog.Catalog) (newest time.Time) {
	if len(c.Posts) > 0 {
		newest = c.Posts[0].Place()
	}
	return newest
}

// readPublished takes the record of the output folder, or else that of the site's address, since
// the folder may have been renamed. Without either it goes by the feeds in the folder.
func (s *Splicer) readPublished(store *atomstore.Store, c *catalog.Catalog) (venus.Published, error) {
	sites, err := state.Read[bySite](store, templatesFile)
	if p, ok := (*sites)[s.siteName()]; ok {
		return p, nil
	}
	for _, name := range slices.Sorted(maps.Keys(*sites)) {
		if p := (*sites)[name]; p.Link != "" && p.Link == address.Folder(s.options.Link) {
			return p, nil
		}
	}
	return s.venus.Found(s.options.OutputDir, newestPlace(c), site.Signed), state.Tolerate(err)
}

// savePublished writes the record if it has changed. A planet that never had a template gets none.
func (s *Splicer) savePublished(w *atomstore.Writer, p venus.Published) error {
	sites, err := state.Read[bySite](w.Store, templatesFile)
	if state.Tolerate(err) != nil {
		return err
	}
	if p.Link = ""; len(p.Feeds) > 0 {
		p.Link = address.Folder(s.options.Link)
	}
	before, err := json.Marshal((*sites)[s.siteName()])
	if err != nil {
		return err
	}
	after, err := json.Marshal(p)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	if *sites == nil {
		*sites = bySite{}
	}
	(*sites)[s.siteName()] = p
	return state.Save(w, templatesFile, sites)
}

// recordPublished follows a build. It names the templates' pages that went when a theme took over.
func (s *Splicer) recordPublished(w *atomstore.Writer, built *Site, removed []string) (warnings []string, err error) {
	for _, path := range built.published.Pages {
		if !s.venus.Alone && slices.Contains(removed, path) {
			warnings = append(warnings, filepath.Join(s.options.OutputDir, path)+
				" is removed, since the theme has no such page: to keep it, name its template in template_files")
		}
	}
	return warnings, s.savePublished(w, s.venus.Record(*built.published, s.options.OutputDir, newestPlace(built.catalog)))
}
