package planet

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// upkeepFile, in the state, says what has been seen to, so that a routine run need not look.
const upkeepFile = "upkeep.json"

const (
	day = 24 * time.Hour
	// checkEvery is as often as a source is fetched in full.
	checkEvery = 7 * day
	// A clock that has moved ahead by more than clockJump since the bin was last reviewed may be wrong.
	clockJump = 180 * day
)

type upkeep struct {
	// Checked is when every entry file was last compared with the index.
	Checked time.Time `json:"checked,omitzero"`
	// Reviewed is when the bin was last gone through, and Settings a digest of the config then.
	Reviewed time.Time `json:"reviewed,omitzero"`
	Settings string    `json:"settings,omitempty"`
	// Doubted is what a clock showed that had jumped, until the next run confirms or refutes it.
	Doubted time.Time `json:"doubted,omitzero"`
	// Erased is a digest of the marks that the store was last cleared of.
	Erased string `json:"erased,omitempty"`
	// Expunge is the number of the last expunge.
	Expunge int64 `json:"expunge,omitempty"`
}

func readUpkeep(store *atomstore.Store) (*upkeep, error) {
	u, err := state.Read[upkeep](store, upkeepFile)
	return u, state.Tolerate(err)
}

func (p *Planet) now() time.Time { return p.options.Now().UTC().Truncate(time.Second) }

// tend keeps the store in order, and returns the news of that. When nothing is due it reads two
// small files. With force everything is due.
func (p *Planet) tend(ctx context.Context, w *atomstore.Writer, force bool) (news []string, err error) {
	u, err := readUpkeep(w.Store)
	if err != nil {
		return nil, err
	}
	before, now := *u, p.now()
	if now.Before(u.Reviewed) {
		if now, err = state.Believed(w.Store, now); err != nil {
			return nil, err
		}
	}
	due := force || now.Sub(u.Checked).Abs() >= checkEvery
	if due {
		if news, err = mend(w, true); err != nil {
			return nil, err
		}
		if err := copies.Sweep(w); err != nil { // a run may have been killed between a deletion and its sweep
			return nil, err
		}
		u.Checked = now
	}
	if err := p.applyErasures(w, u, due); err != nil {
		return news, err
	}
	lost, err := p.reviewBin(ctx, w, u, now, force)
	if news = append(news, lost...); err != nil || *u == before {
		return news, err
	}
	return news, state.Save(w, upkeepFile, u)
}

// changedFolder, in the state, is where a writer flags a source whose files it found changed.
const changedFolder = "changed"

// mend repairs the sources that are flagged, or all, as verify does, and says what was wrong.
func mend(w *atomstore.Writer, all bool) (news []string, err error) {
	flagged, err := state.Folder(w.Store, changedFolder)
	if err != nil || len(flagged) == 0 && !all {
		return nil, err
	}
	v, err := newVerifier(w, true)
	if err != nil {
		return nil, err
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(v.addresses)), func(key atomstore.SourceKey) bool {
		return !all && !slices.Contains(flagged, string(key))
	})
	if err := v.checkSources(keys); err != nil {
		return nil, err
	}
	for _, fault := range v.faults {
		news = append(news, fault.Error())
	}
	for _, key := range keys {
		if slices.Contains(flagged, string(key)) && !slices.ContainsFunc(news, func(line string) bool { return strings.Contains(line, string(key)) }) {
			news = append(news, fmt.Sprintf("entries/%s: its files were changed by something other than Vesper", key))
		}
	}
	if len(news) > 0 {
		news[len(news)-1] += "\nhint: the store is mended. Damaged files are in state/damaged, and what a source still lists is fetched again; the rest needs a backup"
	}
	if len(flagged) == 0 {
		return news, nil
	}
	change := w.Change("")
	if err := change.SetState(changedFolder, nil); err != nil {
		return nil, err
	}
	return news, w.Commit(change)
}
