package ical

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// An Item is one event to publish. Its text is plain.
type Item struct {
	UID string
	// Start and End give their dates in their own location if AllDay is set. End is exclusive.
	// Stamp is when the item last changed. Its SEQUENCE is made from that.
	Start, End, Stamp                  time.Time
	AllDay, Cancelled                  bool
	Title, Description, Location, Link string
	Categories                         []string
}

// maxLine is RFC 5545's limit, in octets and without the line's end.
const maxLine = 75

// refreshInterval asks subscribers to come back soon enough to learn that tonight is cancelled.
// Without it some programs wait for a week.
const refreshInterval = "PT1H"

// A SEQUENCE counts the seconds since 2020, which fit its 32 bits until 2088. Unlike a count of
// edits, that also rises when another source's copy of an event takes over.
const sequenceEpoch = 1577836800

// RFC 5545 wants a component in every calendar. This one is an unused zone, which shows nowhere.
const emptyComponent = "BEGIN:VTIMEZONE\r\nTZID:Etc/UTC\r\nBEGIN:STANDARD\r\nDTSTART:19700101T000000\r\n" +
	"TZOFFSETFROM:+0000\r\nTZOFFSETTO:+0000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n"

// Write returns an iCalendar document. Its times are in UTC, which no reader gets wrong.
// No text can end the line that it is in. A document without a name is one to import, not to subscribe to.
func Write(name string, items []Item) []byte {
	size := 512
	for i := range items {
		it := &items[i]
		size += 260 + (len(it.UID)+len(it.Title)+len(it.Description)+len(it.Location)+len(it.Link))*9/8
	}
	w := writer{out: make([]byte, 0, size)}
	w.raw("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Vesper//Vesper//EN\r\nCALSCALE:GREGORIAN\r\n")
	w.text("NAME:", name)
	w.text("X-WR-CALNAME:", name)
	if name != "" {
		w.raw("REFRESH-INTERVAL;VALUE=DURATION:" + refreshInterval + "\r\nX-PUBLISHED-TTL:" + refreshInterval + "\r\n")
	}
	for i := range items {
		w.item(&items[i])
	}
	if len(items) == 0 {
		w.raw(emptyComponent)
	}
	w.raw("END:VCALENDAR\r\n")
	return w.out
}

type writer struct {
	out  []byte
	line []byte // the line being built, not yet folded
}

func (w *writer) item(it *Item) {
	w.raw("BEGIN:VEVENT\r\n")
	w.text("UID:", it.UID)
	stamp := it.Stamp
	if stamp.IsZero() {
		stamp = time.Unix(0, 0)
	}
	w.time("DTSTAMP", stamp, false)
	w.time("LAST-MODIFIED", stamp, false)
	w.raw("SEQUENCE:" + strconv.FormatInt(min(max(stamp.Unix()-sequenceEpoch, 0), math.MaxInt32), 10) + "\r\n")
	w.time("DTSTART", it.Start, it.AllDay)
	if it.End.After(it.Start) {
		w.time("DTEND", it.End, it.AllDay)
	}
	w.text("SUMMARY:", it.Title)
	w.text("DESCRIPTION:", it.Description)
	w.text("LOCATION:", it.Location)
	w.uri("URL:", it.Link)
	w.text("CATEGORIES:", it.Categories...)
	if it.Cancelled {
		w.raw("STATUS:CANCELLED\r\n")
	}
	w.raw("END:VEVENT\r\n")
}

func (w *writer) raw(s string) { w.out = append(w.out, s...) }

func (w *writer) time(name string, t time.Time, date bool) {
	w.raw(name)
	if date {
		w.out = t.AppendFormat(append(w.out, ";VALUE=DATE:"...), dateLayout)
	} else {
		w.out = t.UTC().AppendFormat(append(w.out, ':'), utcLayout)
	}
	w.raw("\r\n")
}

// text writes the values that are not empty, if there are any.
func (w *writer) text(name string, values ...string) {
	w.line = append(w.line[:0], name...)
	for _, v := range values {
		if v == "" {
			continue
		}
		if len(w.line) > len(name) {
			w.line = append(w.line, ',')
		}
		w.line = appendText(w.line, v)
	}
	if len(w.line) > len(name) {
		w.fold()
	}
}

func appendText(b []byte, s string) []byte {
	for i, r := range s {
		switch {
		case r == '\\' || r == ';' || r == ',':
			b = append(b, '\\', byte(r))
		case r >= ' ' && r <= '~' || r == '\t':
			b = append(b, byte(r))
		case r == '\r' && strings.HasPrefix(s[i+1:], "\n"):
		case r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			b = append(b, `\n`...)
		case !unicode.IsControl(r):
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}

// uri percent-encodes what cannot be in a URI, since such a value has no escapes of its own.
func (w *writer) uri(name, value string) {
	if value == "" {
		return
	}
	const hex = "0123456789ABCDEF"
	w.line = append(w.line[:0], name...)
	for _, c := range []byte(value) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"<>\\^`{|}", c) >= 0 {
			w.line = append(w.line, '%', hex[c>>4], hex[c&15])
		} else {
			w.line = append(w.line, c)
		}
	}
	w.fold()
}

func (w *writer) fold() {
	line := w.line
	for room := maxLine; len(line) > room; room = maxLine - 1 {
		cut := room
		for !utf8.RuneStart(line[cut]) {
			cut--
		}
		// RFC 5545 allows a fold inside an escape, but Google Calendar is reported to drop such an event.
		if backslashes := cut - len(bytes.TrimRight(line[:cut], `\`)); backslashes%2 == 1 {
			cut--
		}
		w.out = append(append(w.out, line[:cut]...), "\r\n "...)
		line = line[cut:]
	}
	w.out = append(append(w.out, line...), "\r\n"...)
}
