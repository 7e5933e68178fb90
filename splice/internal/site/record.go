package site

import "github.com/vesper-planet/vesper/internal/store/published"

// Record returns Options.Published as it is once this site has been written.
func (s *Site) Record() *published.Record {
	return &published.Record{Templates: s.options.Published.Templates, Tags: s.tagRecord(), Calendars: s.calendarRecord(), Weeks: s.weeks}
}
