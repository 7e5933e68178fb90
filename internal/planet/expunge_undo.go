package planet

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/bin"
)

// UndoExpunge brings back what the latest expunge took that is still in the bin. A source that is
// marked as Removed in the result is not in the config, and so not on the site.
func (p *Planet) UndoExpunge(ctx context.Context) (back []Expunged, news []string, err error) {
	w, err := p.lock(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	sources, err := p.Sources()
	if err != nil {
		return nil, nil, err
	}
	last, err := lastExpunge(w.Store)
	if err != nil || last == 0 {
		return nil, nil, err
	}
	configured := byKey(sources)
	err = editBins(w, func(s *sourceEdit) error {
		keys := slices.DeleteFunc(slices.Collect(maps.Keys(s.bin.Items)), func(key atomstore.EntryKey) bool { return s.bin.Items[key].Expunge != last })
		whole := s.bin.Removal != nil && s.bin.Removal.Expunge == last
		if whole {
			s.bin.Removal = nil
		}
		restored, lost, err := s.restore(keys)
		if news = append(news, lost...); err != nil {
			return err
		}
		if restored > 0 || whole {
			back = append(back, Expunged{Source: cmp.Or(s.address, string(s.key)), Entries: restored, Removed: configured[s.key] == nil})
		}
		return s.save()
	})
	return back, news, err
}

// CanUndoExpunge reports whether the bin holds something that was expunged.
func (p *Planet) CanUndoExpunge() (bool, error) {
	last, err := lastExpunge(p.Store)
	return last != 0, err
}

// lastExpunge returns the number of the latest expunge of which something is in the bin, or 0.
func lastExpunge(store *atomstore.Store) (last int64, err error) {
	keys, err := bin.Sources(store)
	if err != nil {
		return 0, err
	}
	for _, key := range keys {
		b, err := bin.Open(store, key)
		if err != nil {
			return 0, err
		}
		if b.Removal != nil {
			last = max(last, b.Removal.Expunge)
		}
		for _, item := range b.Items {
			last = max(last, item.Expunge)
		}
	}
	return last, nil
}
