package retention

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/index"
)

// PlanErase returns what Erase would take, and changes nothing.
func PlanErase(ctx context.Context, p *planet.Planet, name string) (*Erasure, error) {
	if err := p.Upgrade(ctx); err != nil {
		return nil, err
	}
	return NewKeeper(p).PlanErase(ctx, NameOf(name))
}

// Erase takes the lock, and deletes a post or a source for good. The config gains the lines that
// carry that to any other store, and loses the source. The site changes when it is next built.
func Erase(ctx context.Context, p *planet.Planet, name string) (x *Erasure, err error) {
	k := NewKeeper(p)
	if _, err := os.Stat(p.Config.Planet.CacheDirectory); errors.Is(err, fs.ErrNotExist) {
		if x, err = k.PlanErase(ctx, NameOf(name)); err != nil {
			return nil, err
		}
		return x, k.Record(x)
	}
	err = p.WhileLocked(ctx, func(w *atomstore.Writer) error {
		x, err = k.Erase(ctx, w, NameOf(name))
		return err
	})
	return x, err
}

// PlanExpunge returns what expunging would take, and changes nothing. The caveat, unless it is "",
// says why sources that seem to have been removed are spared.
func PlanExpunge(ctx context.Context, p *planet.Planet) (plan []Expunged, caveat string, err error) {
	if err := p.Upgrade(ctx); err != nil {
		return nil, "", err
	}
	return NewKeeper(p).PlanExpunge(index.Of(p.Store))
}

// ExpungeListed takes the lock, and expunges what is both in part of an earlier plan and still due to go.
func ExpungeListed(ctx context.Context, p *planet.Planet, listed []Expunged) (plan []Expunged, err error) {
	err = p.WhileLocked(ctx, func(w *atomstore.Writer) error {
		k := NewKeeper(p)
		due, _, err := k.PlanExpunge(index.Of(w))
		if plan = StillDue(due, listed); err == nil {
			_, err = k.Expunge(w, plan)
		}
		return err
	})
	return plan, err
}

// UndoExpunge takes the lock, and brings back what the latest expunge took that is still in the bin.
func UndoExpunge(ctx context.Context, p *planet.Planet) (back []Expunged, news []string, err error) {
	err = p.WhileLocked(ctx, func(w *atomstore.Writer) error {
		back, news, err = NewKeeper(p).UndoExpunge(w)
		return err
	})
	return back, news, err
}

// CanUndoExpunge reports whether the bin holds something that was expunged.
func CanUndoExpunge(p *planet.Planet) (bool, error) {
	last, err := NewKeeper(p).LastExpunge()
	return last != 0, err
}
