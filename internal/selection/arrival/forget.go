package arrival

import (
	"maps"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Forget stages the removal of some of a source's posts from the record.
func Forget(store *atomstore.Store, change *atomstore.Change, source atomstore.SourceKey, keys map[atomstore.EntryKey]bool) error {
	if len(keys) == 0 {
		return nil
	}
	t, err := state.Read[times](store, timesFile(source))
	if err != nil || *t == nil {
		return state.Tolerate(err)
	}
	maps.DeleteFunc(*t, func(key atomstore.EntryKey, _ int64) bool { return keys[key] })
	return state.Update(store, change, timesFile(source), t)
}
