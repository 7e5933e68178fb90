package retention

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// UndoExpunge brings back what the latest expunge took that is still in the bin. A source that is
// marked as Removed in the result is not in the config, and so not on the site.
func (k *Keeper) UndoExpunge(w *atomstore.Writer) (back []Expunged, news []string, err error) {
	sources, err := k.Sources()
	if err != nil {
		return nil, nil, err
	}
	last, err := k.LastExpunge()
	if err != nil || last == 0 {
		return nil, nil, err
	}
	configured := byKey(sources)
	err = editBins(w, func(s *sourceEdit) error {
		whole := s.ledger.Removal != nil && s.ledger.Removal.Expunge == last
		if whole {
			s.ledger.Removal = nil
		}
		restored, lost, err := s.restore(s.ledger.Keys(func(r *ledger.Record) bool { return r.Bin != nil && r.Bin.Expunge == last }))
		if news = append(news, lost...); err != nil {
			return err
		}
		if restored > 0 || whole {
			back = append(back, Expunged{Source: s.shown(), Entries: restored, Removed: configured[s.key] == nil})
		}
		return s.save()
	})
	return back, news, err
}

// LastExpunge returns the number of the latest expunge of which something is in the bin, or 0.
func (k *Keeper) LastExpunge() (last int64, err error) {
	keys, err := ledger.InBin(k.Store)
	for _, key := range keys {
		l, err := ledger.Open(k.Store, key)
		if state.Tolerate(err) != nil {
			return 0, err
		}
		if l.Removal != nil {
			last = max(last, l.Removal.Expunge)
		}
		for _, r := range l.Posts {
			if r.Bin != nil {
				last = max(last, r.Bin.Expunge)
			}
		}
	}
	return last, err
}
