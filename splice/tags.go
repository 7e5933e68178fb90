package splice

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// tagsFile, in the state, records the tags that have had a page.
const tagsFile = "tags.json"

func (s *Splicer) readTags(store *atomstore.Store) (site.TagRecord, error) {
	published, err := state.Read[site.TagRecord](store, tagsFile)
	published.Dir = s.options.OutputDir
	return *published, state.Tolerate(err)
}

// recordTags comes before the site is written, so that no tag is public without being on record.
func recordTags(w *atomstore.Writer, built *Site) error {
	if published, grown := built.routes.TagRecord(); grown {
		return state.Save(w, tagsFile, &published)
	}
	return nil
}
