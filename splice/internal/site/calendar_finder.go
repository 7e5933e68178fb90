package site

import (
	"sync"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// An event's page changes when it is moved. So a lasting link leads to a finder: a page that says
// where the events are whose ids start with one digit. A page for each would be tens of thousands.
const finderDigits = "0123456789abcdef"

func finderPath(digit byte) string { return "calendar/events/" + string(digit) + ".html" }

func permalink(o *agenda.Occurrence) string {
	return finderPath(eventID(o)[0]) + "#" + anchor(o, "event")
}

func (s *Site) addFinders() {
	c := s.calendar
	byDigit := sync.OnceValue(func() map[byte][]*agenda.Occurrence {
		lists := map[byte][]*agenda.Occurrence{}
		for _, o := range c.merged() {
			digit := eventID(o)[0]
			lists[digit] = append(lists[digit], o)
		}
		return lists
	})
	for _, digit := range []byte(finderDigits) {
		s.addCalendarPage(finderPath(digit), "finder", func(r *rendering, p *view.Page) {
			v := r.startCalendar(p, c.today)
			for _, o := range byDigit()[digit] {
				v.Events = append(v.Events, r.brief(o, "event", c.dayShown(o)))
			}
		})
	}
}
