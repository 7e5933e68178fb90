package catalog

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// IsAfterRetirement reports whether what the source has for a time is left out.
func (s *Source) IsAfterRetirement(t time.Time) bool {
	return !s.RetiredAfter.IsZero() && t.Unix() > s.RetiredAfter.Unix()
}

// LaterNamed returns the posts of after the source's retirement that an address or id names.
func (s *Source) LaterNamed(name string) []atomstore.Row {
	list := newHideList([]string{name}, nil)
	return slices.DeleteFunc(slices.Clone(s.Later), func(r atomstore.Row) bool { return !list.has(&r) })
}

// Disowned reports whether the source's site and feed may belong to a stranger by now.
func (s *Source) Disowned() bool { return s.Retired || s.State.Suspect != nil }

// cutAtRetirement returns the rows of a retired source that stay, and notes the others in Later.
// Whoever wrote those has also renamed the feed, so it is described as its last good post has it.
func (s *Source) cutAtRetirement(store *atomstore.Store, rows []atomstore.Row) []atomstore.Row {
	if s.RetiredAfter.IsZero() {
		return rows
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r atomstore.Row) bool {
		later := s.IsAfterRetirement(r.Place()) && !r.Marks.Has(atomstore.CalendarOnly)
		if later {
			s.Later = append(s.Later, r)
		}
		return later
	})
	if len(s.Later) > 0 && s.Folder == "" {
		s.State.Feed, s.State.Held, s.State.Problems = atomstore.Feed{}, nil, nil
		if len(rows) > 0 {
			if e, err := store.Read(s.Key, rows[0].Key); err == nil {
				s.State.Feed = e.Source.Feed
			}
		}
	}
	return rows
}
