package ical

import (
	"fmt"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// LongEvent is the length past which an event is shown in full once a month, and as a line on its other days.
// It lets a week's festival count as short when the clocks go back.
const LongEvent = 7*24*time.Hour + time.Hour

// The limits on a year of events on the site. A few lines of a calendar can stand for gigabytes of
// pages, so events get an allowance, and beyond that only a multiple of what they say.
const (
	sourceAllowance = 80e6
	planetAllowance = 480e6
	growth          = 30
	// MaxBytes is the most for one source, however much it says.
	MaxBytes = 400e6
)

// The faults of events that are over the limits.
var (
	ErrTooHeavy       = fmt.Errorf("over the limit on calendar size, %d MB of pages for a source", int(sourceAllowance/1e6))
	ErrPlanetTooHeavy = fmt.Errorf("over the limit on calendar size, %d MB of pages for all sources together", int(planetAllowance/1e6))
)

// A Weight estimates how many bytes events take.
type Weight struct {
	// Site counts all their occurrences, in pages and .ics files. Own counts each event once.
	Site, Own int64
}

// What surrounds an occurrence's text, in bytes, with the built-in themes.
const (
	inFile = 280
	inPage = 1500
	inLine = 210
)

// Weigh returns the weight of an entry that has these occurrences between two times.
func Weigh(e *atomstore.Entry, found []Occurrence, from, to time.Time) Weight {
	if len(found) == 0 {
		return Weight{}
	}
	tags, lists := 0, int64(1+len(e.Categories))
	for _, c := range e.Categories {
		tags += len(c.Name()) + 1
	}
	w := Weight{Own: int64(inFile + len(e.Title.HTML) + len(e.Body().HTML))}
	for i := range found {
		o := &found[i]
		head, body := int64(len(o.Title.HTML)+len(o.Location)+len(o.Link)), int64(len(o.Content.HTML))
		days := 1 + max(min(o.End.Unix()-1, to.Unix())-max(o.Start.Unix(), from.Unix()), 0)/day
		// A line is in the week for each day, in the finder, and in the script and page of its source and categories.
		shown, lines := days, days+1+2*lists
		if o.End.Sub(o.Start) > LongEvent {
			shown, lines = 2+days/28, lines+days
		} else if !o.AllDay && o.End.Day() != o.Start.Day() {
			shown++
		}
		// A page has the head again in the event's own file, which is percent-encoded.
		w.Site += (1+lists)*(inFile+head+body*9/8+int64(tags)) + shown*(inPage+4*head+body+2*min(body, Excerpt)) +
			lines*(inLine+int64(len(o.Title.HTML)+min(len(o.Location), 80)))
	}
	return w
}

// The file of a single event has this many bytes of its description, and of the addresses in the rest.
const (
	Excerpt      = 200
	ExcerptLinks = 1500
)

// Add returns the sum of two weights.
func (w Weight) Add(other Weight) Weight { return Weight{w.Site + other.Site, w.Own + other.Own} }

// Excess returns how much of a weight is not explained by what the events say.
func (w Weight) Excess() int64 { return w.Site - growth*w.Own }

// Exceeds reports whether a source of this weight is over the limits, multiplied by a factor.
func (w Weight) Exceeds(factor float64) bool {
	return float64(w.Site) > factor*min(sourceAllowance+growth*float64(w.Own), MaxBytes)
}

// ExceedsPlanet is Exceeds for the sum of a planet's sources.
func (w Weight) ExceedsPlanet(factor float64) bool {
	return float64(w.Site) > factor*(planetAllowance+growth*float64(w.Own))
}
