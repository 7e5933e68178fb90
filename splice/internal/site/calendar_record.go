package site

import (
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// A CalendarRecord holds the addresses that events have brought about, so that they can outlast them.
type CalendarRecord struct {
	// ByFolder has the planet and each edition that has had a calendar.
	ByFolder map[string]publishedCalendar `json:"by_folder"`
}

type publishedCalendar struct {
	// Files has the sources that have had events in each .ics file of a group or a category.
	Files map[string][]atomstore.SourceKey `json:"files,omitempty"`
	// DayPages is the most that each day has needed. While the calendar has this Digest they are
	// enough, and the site is laid out without expanding any event.
	DayPages map[string]int `json:"day_pages,omitempty"`
	Digest   uint64         `json:"digest,string"`
}

// keptFiles returns the files on record, each with those of its sources that are still on the planet.
func (s *Site) keptFiles() map[string][]atomstore.SourceKey {
	files, published := map[string][]atomstore.SourceKey{}, s.options.Calendars.ByFolder[s.folder].Files
	if len(published) == 0 {
		return files
	}
	present := map[atomstore.SourceKey]bool{}
	for _, source := range s.catalog.Sources {
		present[source.Key] = true
	}
	for path, keys := range published {
		if keys = slices.DeleteFunc(slices.Clone(keys), func(key atomstore.SourceKey) bool { return !present[key] }); len(keys) > 0 {
			files[path] = keys
		}
	}
	return files
}

// keepsCalendar reports whether an edition has had events of a source that is still on the planet.
func (s *Site) keepsCalendar() bool {
	return s != s.top && s.top.calendar != nil && len(s.keptFiles()) > 0
}

// addEmptiedFiles keeps the files whose last event has gone. Subscribers who get an error keep
// the events that they had last, and are not there when new ones come.
func (s *Site) addEmptiedFiles() {
	if _, published := s.options.Calendars.ByFolder[s.folder]; !published {
		return
	}
	for _, path := range append(slices.Sorted(maps.Keys(s.keptFiles())), calendarFile) {
		s.add(path, 0, func(*rendering) ([]byte, error) { return ical.Write(s.options.Name, nil), nil })
	}
}

func (s *Site) layoutDigest() uint64 { return uint64(s.digest.Add(uint64(s.calendar.sum))) }

// planDayPages keeps the pages that days have had, and adds those that they need now.
func (s *Site) planDayPages() {
	c, published := s.calendar, s.options.Calendars.ByFolder[s.folder]
	c.dayPages = map[string]int{}
	for date, n := range published.DayPages {
		if date >= c.months[0].Format(time.DateOnly) && date < c.end().Format(time.DateOnly) {
			c.dayPages[date] = n
		}
	}
	if published.Digest != s.layoutDigest() && s.themed() && s.theme.CutsMonths() {
		for date, n := range c.neededDayPages() {
			c.dayPages[date] = max(c.dayPages[date], n)
		}
	}
}

// CalendarRecord returns the record as it is once this site has been written, and whether it has changed.
func (s *Site) CalendarRecord() (record CalendarRecord, changed bool) {
	record.ByFolder = map[string]publishedCalendar{}
	maps.Copy(record.ByFolder, s.options.Calendars.ByFolder)
	for _, e := range s.editions {
		before, published := record.ByFolder[e.folder]
		if !s.themed() || e.calendar == nil && !published {
			continue
		}
		now := publishedCalendar{Files: e.keptFiles()}
		if c := e.calendar; c != nil {
			now.DayPages, now.Digest = c.dayPages, e.layoutDigest()
			for _, g := range c.groups.list {
				now.Files[g.file] = withKeys(now.Files[g.file], g.sources)
			}
		}
		if !published || now.Digest != before.Digest || !maps.Equal(now.DayPages, before.DayPages) || !maps.EqualFunc(now.Files, before.Files, slices.Equal) {
			record.ByFolder[e.folder], changed = now, true
		}
	}
	return record, changed
}

func withKeys(keys []atomstore.SourceKey, sources []*catalog.Source) []atomstore.SourceKey {
	for _, source := range sources {
		keys = append(keys, source.Key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
