package splice

import (
	"bytes"
	"encoding/json"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// weeksFile, in the state, records the entries of the digest.
const weeksFile = "digest.json"

func readWeeks(store *atomstore.Store) (site.WeekRecord, error) {
	weeks, err := state.Read[site.WeekRecord](store, weeksFile)
	return *weeks, state.Tolerate(err)
}

// recordWeeks comes before the site is written, so that no entry is public without being on record.
// Without a digest the record goes, since nothing would take an erased post's words out of it.
func recordWeeks(w *atomstore.Writer, built *Site) error {
	var data []byte
	old, err := state.File(w.Store, weeksFile)
	if weeks := built.routes.WeekRecord(); weeks != nil && err == nil {
		data, err = json.Marshal(weeks)
	}
	if err != nil || bytes.Equal(old, data) {
		return err
	}
	change := w.Change("")
	if err := state.SetFile(change, weeksFile, data); err != nil {
		return err
	}
	return w.Commit(change)
}
