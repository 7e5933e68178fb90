package retention

import (
	"context"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// checkEvery is as often as a source is fetched in full.
const checkEvery = 7 * day

// Tend keeps the store in order, and returns the news of that. It checks the store once a week,
// carries out the config's erasures, and brings back from the bin what the config no longer keeps
// out. When nothing is due it reads two small files. With force everything is due.
func (k *Keeper) Tend(ctx context.Context, w *atomstore.Writer, force bool) (news []string, err error) {
	u, err := state.UpkeepFile.Read(w.Store)
	if err != nil {
		return nil, err
	}
	now := k.now()
	_, damage := ledger.OpenPlanet(w.Store)
	due := force || damage != nil || now.Sub(u.Checked).Abs() >= checkEvery
	if due {
		if news, err = k.repairInRun(ctx, w, nil); err != nil {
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
	if err := k.noteHidings(ctx, w, u); err != nil {
		return news, err
	}
	lost, err := k.reviewBin(ctx, w, u, force)
	if news = append(news, lost...); err != nil {
		return news, err
	}
	return news, state.UpkeepFile.Save(w, u)
}
