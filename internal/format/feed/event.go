package feed

import (
	"cmp"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/dates"
)

// event reads the RSS event module, xCal and GData. A publication date is never a start.
func (x extensions) event() *atomstore.Event {
	start, ok := dates.EventTime(x.eventStart())
	if !ok {
		return nil
	}
	status := strings.ToLower(cmp.Or(x.value(roleStatus), x.attr(roleStatus, "value")))
	return &atomstore.Event{
		Start:     start,
		End:       x.eventEnd(start),
		Location:  withoutMarkup(cmp.Or(x.attr(roleLocation, "valuestring"), x.value(roleLocation))),
		Cancelled: strings.HasSuffix(status, "cancelled") || strings.HasSuffix(status, "canceled"),
	}
}

func (x extensions) eventStart() string {
	return cmp.Or(x.value(roleStart), x.attr(roleWhen, "starttime"))
}

// eventEnd returns an exclusive end of the same kind as start, or zero.
func (x extensions) eventEnd(start atomstore.EventTime) atomstore.EventTime {
	end, exclusive := dates.EventTime(cmp.Or(x.value(roleEnd), x.attr(roleWhen, "endtime")))
	if !exclusive {
		var ok bool
		if end, ok = dates.EventTime(x.value(roleLastDay)); !ok {
			return atomstore.EventTime{}
		}
	}
	switch {
	case end.Date && !exclusive:
		end.Wall = end.Wall.AddDate(0, 0, 1)
	case start.Date && !end.Date:
		end.Wall = end.Wall.Add(day - time.Second).Truncate(day)
	}
	if end.Date != start.Date {
		end.Date, end.Zone = start.Date, start.Zone
	}
	if end.Zone == start.Zone && !end.Wall.After(start.Wall) {
		return atomstore.EventTime{}
	}
	return end
}

const day = 24 * time.Hour
