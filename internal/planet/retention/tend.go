package retention

import (
	"context"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// upkeepFile, in the state, says what has been seen to, so that a routine run need not look.
const upkeepFile = "upkeep.json"

// checkEvery is as often as a source is fetched in full.
const checkEvery = 7 * day

type upkeep struct {
	// Checked is when every entry file was last compared with the index.
	Checked time.Time `json:"checked,omitzero"`
	// Reviewed is when the bin was last gone through, and Settings a digest of the config then.
	Reviewed time.Time `json:"reviewed,omitzero"`
	Settings string    `json:"settings,omitempty"`
	// Erased is a digest of the config's erasures when the store was last cleared of them.
	Erased string `json:"erased,omitempty"`
	// Expunge is the number of the last expunge.
	Expunge int64 `json:"expunge,omitempty"`
}

func readUpkeep(store *atomstore.Store) (*upkeep, error) {
	u, err := state.Read[upkeep](store, upkeepFile)
	return u, state.Tolerate(err)
}

// Tend keeps the store in order, and returns the news of that. It checks the store once a week,
// carries out the config's erasures, and brings back from the bin what the config no longer keeps
// out. When nothing is due it reads two small files. With force everything is due.
func (k *Keeper) Tend(ctx context.Context, w *atomstore.Writer, force bool) (news []string, err error) {
	u, err := readUpkeep(w.Store)
	if err != nil {
		return nil, err
	}
	before, now := *u, k.now()
	_, damage := ledger.OpenPlanet(w.Store)
	due := force || damage != nil || now.Sub(u.Checked).Abs() >= checkEvery
	if due {
		if news, err = k.mend(ctx, w, nil); err != nil {
			return nil, err
		}
		if err := copies.Sweep(w); err != nil { // a run may have been killed between a deletion and its sweep
			return nil, err
		}
		u.Checked = now
	}
	unclear, err := k.applyErasures(ctx, w, u, due)
	if news = append(news, unclear...); err != nil {
		return news, err
	}
	lost, err := k.reviewBin(ctx, w, u, force)
	if news = append(news, lost...); err != nil || *u == before {
		return news, err
	}
	return news, state.Save(w, upkeepFile, u)
}
