package site

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/store/published"
)

// keptFiles returns the files on record, each with its uses by the sources that are still on the planet.
// A use that has yet to begin is the work of a wrong clock.
func (s *Site) keptFiles() map[string][]published.Use {
	present := map[atomstore.SourceKey]bool{}
	for _, source := range s.catalog.Sources {
		present[source.Key] = true
	}
	soon := agenda.Day(s.now, 7).Format(time.DateOnly)
	return s.options.Published.Calendars[s.folder].FilesWithout(func(u published.Use) bool { return !present[u.Source] || u.Since > soon })
}

// keepsCalendar reports whether an edition has had events of a source that is still on the planet.
func (s *Site) keepsCalendar() bool {
	return s != s.top && s.top.calendar != nil && len(s.keptFiles()) > 0
}

// addEmptiedFiles keeps the files whose last event has gone. Subscribers who get an error keep
// the events that they had last, and are not there when new ones come.
func (s *Site) addEmptiedFiles() {
	if _, known := s.options.Published.Calendars[s.folder]; !known {
		return
	}
	for _, path := range append(slices.Sorted(maps.Keys(s.keptFiles())), calendarFile) {
		s.add(path, 0, func(*rendering) ([]byte, error) { return ical.Write(s.options.Name, nil), nil })
	}
}

func (s *Site) layoutDigest() uint64 { return uint64(s.digest.Add(uint64(s.calendar.sum))) }

// planDayPages keeps the pages that days have had, and adds those that they need now.
func (s *Site) planDayPages() {
	c, before := s.calendar, s.options.Published.Calendars[s.folder]
	c.dayPages = map[string]int{}
	for date, n := range before.DayPages {
		if date >= c.months[0].Format(time.DateOnly) && date < c.end().Format(time.DateOnly) {
			c.dayPages[date] = n
		}
	}
	if before.Digest != s.layoutDigest() && s.themed() && s.theme.CutsMonths() {
		for date, n := range c.neededDayPages() {
			c.dayPages[date] = max(c.dayPages[date], n)
		}
	}
}

func (s *Site) calendarRecord() map[string]published.Calendar {
	record := map[string]published.Calendar{}
	maps.Copy(record, s.options.Published.Calendars)
	for _, e := range s.editions {
		before, known := record[e.folder]
		if !s.themed() || e.calendar == nil && !known {
			continue
		}
		now := published.Calendar{Files: e.keptFiles()}
		if c := e.calendar; c != nil {
			now.DayPages, now.Digest = maps.Clone(c.dayPages), e.layoutDigest()
			// A day leaves the record with its month. One that the clock has leapt over stays, since the clock may be wrong.
			leapt := c.months[0].AddDate(0, -1, 0).Format(time.DateOnly)
			for date, n := range before.DayPages {
				if date < leapt {
					now.DayPages[date] = n
				}
			}
			for _, g := range c.groups.list {
				now.Files[g.file] = withUses(now.Files[g.file], g.firsts, s.now.Format(time.DateOnly))
			}
		}
		record[e.folder] = now
	}
	return record
}

// withUses adds a use for each source that has none yet.
func withUses(uses []published.Use, posts []published.Post, today string) []published.Use {
	for _, post := range posts {
		uses = append(uses, published.Use{Post: post, Since: today})
	}
	slices.SortStableFunc(uses, func(a, b published.Use) int { return cmp.Compare(a.Source, b.Source) })
	return slices.CompactFunc(uses, func(a, b published.Use) bool { return a.Source == b.Source })
}
