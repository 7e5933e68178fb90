package state

import (
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// UpkeepFile says what has been seen to, so that a routine run need not look again.
const UpkeepFile Group[Upkeep] = "upkeep.json"

// Upkeep is the content of UpkeepFile.
type Upkeep struct {
	// Venus is set once the Venus cache in the store's own folder has been imported.
	Venus *Import `json:"venus"`
	// Filters names the programs that runs have found, so that one which goes missing is not skipped.
	Filters []string `json:"filters"`
	// Notices are the warnings that the operator has been given, by the step that gave them.
	Notices map[string][]Notice `json:"notices"`
	// Checked is when every entry file was last compared with the index.
	Checked time.Time `json:"checked"`
	// Reviewed is when the bin was last gone through, and Settings a digest of the config then.
	Reviewed time.Time `json:"reviewed"`
	Settings string    `json:"settings"`
	// Erased is a digest of the config's erasures when the store was last cleared of them.
	Erased string `json:"erased"`
	// Hidden is a digest of the hide list when the ledger last noted what its lines mean.
	Hidden string `json:"hidden,omitempty"`
	// Expunge is the number of the last expunge.
	Expunge int64 `json:"expunge"`
}

// An Import is that of a Venus cache.
type Import struct {
	// Waiting has hashes of the names of feeds whose entries no source claimed.
	Waiting []atomstore.EntryKey `json:"waiting,omitempty"`
}

// A Notice is the hash of a warning, which may quote a post.
type Notice = atomstore.EntryKey

// NoticesOf hashes warnings.
func NoticesOf(warnings []string) []Notice {
	notices := make([]Notice, len(warnings))
	for i, warning := range warnings {
		notices[i] = atomstore.KeyOfEntry(warning)
	}
	return notices
}
