package splice

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/splice/internal/output"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

func (s *Splicer) siteName() string { return filepath.ToSlash(filepath.Clean(s.options.OutputDir)) }

func newestPlace(c *catalog.Catalog) (newest time.Time) {
	if len(c.Posts) > 0 {
		newest = c.Posts[0].Place()
	}
	return newest
}

// templatesIn takes the record of the output folder, or else that of the site's address, since
// the folder may have been renamed. Without either it goes by the feeds in the folder.
func (s *Splicer) templatesIn(record *published.Record, c *catalog.Catalog) published.Templates {
	if t, ok := record.Templates[s.siteName()]; ok {
		return s.withinReach(t, newestPlace(c))
	}
	for _, name := range slices.Sorted(maps.Keys(record.Templates)) {
		if t := record.Templates[name]; t.Link != "" && t.Link == address.Folder(s.options.Link) {
			return s.withinReach(t, newestPlace(c))
		}
	}
	return s.venus.Found(s.options.OutputDir, newestPlace(c), site.Signed)
}

// withinReach undoes the work of a clock that was ahead: no feed has shown a post that is yet to come.
func (s *Splicer) withinReach(t published.Templates, newest time.Time) published.Templates {
	t.Feeds = maps.Clone(t.Feeds)
	for path, f := range t.Feeds {
		if f.KeepsID(s.options.Now()) && f.KeepsID(newest) {
			f.OwnIDsUntil = &newest
			t.Feeds[path] = f
		}
	}
	return t
}

// setTemplates reports whether the record has changed. A planet that never had a template gets none.
func (s *Splicer) setTemplates(record *published.Record, t published.Templates) (changed bool) {
	if t.Link = ""; len(t.Feeds) > 0 {
		t.Link = address.Folder(s.options.Link)
	}
	if digest.Of(t) == digest.Of(record.Templates[s.siteName()]) {
		return false
	}
	sites := map[string]published.Templates{}
	maps.Copy(sites, record.Templates)
	sites[s.siteName()], record.Templates = t, sites
	return true
}

// commitSite saves the record before the site is written, so that nothing is public without being
// on record. What the templates have written can be read only afterwards. The warnings name their
// pages that went when a theme took over.
func (s *Splicer) commitSite(w *atomstore.Writer, built *Site, update *output.Update) (warnings []string, err error) {
	record := built.routes.Record()
	s.setTemplates(record, *built.templates) // it may come from the feeds that are about to be replaced
	if err = published.File.Save(w, record); err == nil {
		err = update.Commit()
	}
	if err := errors.Join(err, update.Close()); err != nil {
		return nil, err
	}
	for _, path := range built.templates.Pages {
		if !s.venus.Alone && slices.Contains(update.Removed, path) {
			warnings = append(warnings, filepath.Join(s.options.OutputDir, path)+
				" is removed, since the theme has no such page: to keep it, name its template in template_files")
		}
	}
	if s.setTemplates(record, s.venus.Record(*built.templates, s.options.OutputDir, newestPlace(built.catalog))) {
		err = published.File.Save(w, record)
	}
	return warnings, err
}
