package catalog

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/splice/options"
)

func (s *Source) isOfLapse(key atomstore.EntryKey, written time.Time) bool {
	return slices.ContainsFunc(s.Lapses, func(l options.Lapse) bool { return slices.Contains(l.Posts, key) || !l.Known && l.Covers(written) })
}

// pickVersion takes an entry's Replaced versions out of it, since they are not to be published. If its
// text is from a time in which the source was a stranger's, it first goes back to the one before, and reports that.
func (s *Source) pickVersion(e *atomstore.Entry) (earlier bool) {
	latest := e.Link()
	for _, v := range slices.Backward(e.Replaced) {
		lapsed := slices.ContainsFunc(s.Lapses, func(l options.Lapse) bool { return l.Covers(v.Until) })
		if !lapsed && !s.IsAfterRetirement(v.Until) {
			break
		}
		e.Title, e.Summary, e.Content, e.Excerpt, earlier = v.Title, v.Summary, v.Content, atomstore.Text{}, true
		e.Links, e.Authors, e.Categories = v.Links, v.Authors, v.Categories
	}
	if latest != "" && latest != e.Link() { // the hide list may go by it
		e.FormerLinks = append(e.FormerLinks, latest)
	}
	e.Replaced = nil
	return earlier
}

// isUnread reports whether nothing has been read from the address that the source has now.
func (s *Source) isUnread() bool {
	return s.State.Kind == "" || s.State.Shown(s.Address) != s.CurrentAddress()
}

// IsAfterRetirement reports whether what the source has for a time is left out.
func (s *Source) IsAfterRetirement(t time.Time) bool {
	return !s.RetiredAfter.IsZero() && t.Unix() > s.RetiredAfter.Unix()
}

// LaterNamed returns the posts of after the source's retirement that an address or id names.
func (s *Source) LaterNamed(name string) []index.Row {
	names := named([]string{name}, nil)
	return slices.DeleteFunc(slices.Clone(s.Later), func(r index.Row) bool { return !names.Has(r.Subject()) })
}

// Disowned reports whether the source's site and feed may belong to a stranger by now.
func (s *Source) Disowned() bool {
	return s.Retired || s.State.Suspect != nil || s.Lapses != nil && s.isUnread()
}

// cutAtRetirement returns the rows of a retired source that stay, and notes the others in Later.
// Whoever wrote those has also renamed the feed, so it is described as its last good post has it.
func (s *Source) cutAtRetirement(store *atomstore.Store, rows []index.Row) []index.Row {
	if s.RetiredAfter.IsZero() && s.Lapses == nil {
		return rows
	}
	l, _ := ledger.Open(store, s.Key) // without it the dates must do
	rows = slices.DeleteFunc(slices.Clone(rows), func(r index.Row) bool {
		written := l.Written(&r, s.State.FirstSuccess)
		later := (s.IsAfterRetirement(written) || s.isOfLapse(r.Key, written)) && !r.Marks.Has(atomstore.CalendarOnly)
		if later {
			s.Later = append(s.Later, r)
		}
		return later
	})
	for i := range rows {
		if !rows[i].WasReplaced {
			continue
		}
		if e, err := store.Read(s.Key, rows[i].Key); err == nil && s.pickVersion(e) { // whoever shows it reports the damage
			rows[i] = index.NewRow(e, atomstore.Marshal(e))
			rows[i].WasReplaced = true
		}
	}
	if len(s.Later) > 0 && s.Folder == "" && (!s.RetiredAfter.IsZero() || s.isUnread()) {
		s.State.Feed, s.State.Held, s.State.Problems = atomstore.Feed{}, nil, nil
		if len(rows) > 0 {
			if e, err := store.Read(s.Key, rows[0].Key); err == nil {
				s.State.Feed = e.Source.Feed
			}
		}
	}
	return rows
}
