package splice

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// calendarsFile, in the state, records the calendars' files and the days that have had pages.
const calendarsFile = "calendars.json"

func readCalendars(store *atomstore.Store) (site.CalendarRecord, error) {
	published, err := state.Read[site.CalendarRecord](store, calendarsFile)
	return *published, state.Tolerate(err)
}

// recordCalendars comes before the site is written, so that no file is public without being on record.
func recordCalendars(w *atomstore.Writer, built *Site) error {
	if published, changed := built.routes.CalendarRecord(); changed {
		return state.Save(w, calendarsFile, &published)
	}
	return nil
}
