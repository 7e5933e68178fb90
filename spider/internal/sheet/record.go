package sheet

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/dates"
	"github.com/vesper-planet/vesper/spider/internal/calendar"
)

// A record is a row's cells by their column.
type record [columnCount]string

// entry returns all that cannot be wrong.
func (r *record) entry() *atomstore.Entry {
	name, cancelled := calendar.CutCancelled(strings.Join(strings.Fields(r[title]), " "))
	e := &atomstore.Entry{
		Title: atomstore.Text{HTML: html.EscapeString(name)}, Content: atomstore.Text{HTML: calendar.Description(r[description])},
		Event: &atomstore.Event{Location: calendar.Line(r[place], ", "), Cancelled: cancelled}, Marks: atomstore.CalendarOnly,
	}
	if r[group] != "" {
		e.Authors = []atomstore.Person{{Name: r[group]}}
	}
	for term := range strings.FieldsFuncSeq(r[categories], func(c rune) bool { return strings.ContainsRune(",;|\n", c) }) {
		if term = strings.TrimSpace(term); term != "" {
			e.Categories = append(e.Categories, atomstore.Category{Term: term})
		}
	}
	return e
}

var (
	bareAddress = regexp.MustCompile(`^[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}(?:[/?]\S*)?$`)
	// serial is a spreadsheet's count of days, which would pass for a year and a day in it.
	serial = regexp.MustCompile(`^\d{1,7}(?:[.,]\d+)?$`)
)

// complete gives an entry its times and its link. The notes are of faults that it can do without.
func (r *record) complete(e *atomstore.Entry) (notes []error, err error) {
	from, to, hour := r.times()
	switch {
	case r[title] == "":
		return nil, errors.New("it has no title")
	case from == "":
		return nil, errors.New("it has no start")
	}
	ev, ok := e.Event, false
	ev.Start, ok = dates.EventTime(from)
	if err := doubt(from, ok); err != nil {
		return nil, fmt.Errorf("the start %w", err)
	}
	if ev.Start.Date && !wholeDay.MatchString(hour) && hour != "00:00:00" {
		notes = append(notes, fmt.Errorf("it is shown as a whole day, since %.40q is not a time: write it like 19:30", hour))
	}
	if to != "" {
		if ev.End, err = endOf(ev.Start, from, to); err != nil {
			notes = append(notes, fmt.Errorf("it is shown without an end, since that %w", err))
		}
	}
	switch href := r[link]; {
	case bareAddress.MatchString(href):
		e.Links = []atomstore.Link{{Rel: "alternate", Href: "https://" + href}}
	case address.IsHTTP(href):
		e.Links = []atomstore.Link{{Rel: "alternate", Href: href}}
	case href != "":
		notes = append(notes, fmt.Errorf("the link %.60q is not a web address", href))
	}
	return notes, nil
}

func endOf(start atomstore.EventTime, from, to string) (atomstore.EventTime, error) {
	t, ok := dates.EventEnd(from, to)
	if err := doubt(to, ok); err != nil {
		return atomstore.EventTime{}, err
	}
	if written, dated := dates.EventTime(to); dated && written.Zone == start.Zone && written.Wall.Before(start.Wall) &&
		(!written.Date || written.Wall.AddDate(0, 0, 1).Compare(start.Wall) <= 0) {
		return atomstore.EventTime{}, fmt.Errorf("%.40q is before the start", to)
	}
	return t, nil
}

// doubt says what is wrong with a date, given whether it could be read.
func doubt(text string, read bool) error {
	const day, example = "2 January 2006", "write it like 2025-07-19 or 19.07.2025"
	if other, ambiguous := dates.OtherDay(text); ambiguous && read {
		usual, _ := dates.EventTime(text)
		return fmt.Errorf("%.40q could be %s or %s: %s", text, usual.Wall.Format(day), other.Format(day), example)
	}
	if !read || serial.MatchString(text) {
		return fmt.Errorf("%.40q is not a date: %s", text, example)
	}
	return nil
}

// id names the nth row with this start, title, group and place. Spider knows an edited one again by the rest.
func (r *record) id(e *atomstore.Entry, n int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", e.Title.HTML, r[group], e.Event.Location, n))
	return fmt.Sprintf("event-%s-%x", e.Event.Start.Wall.Format("20060102T150405"), sum[:8])
}
