package dates

import (
	"strings"
	"time"
	"unicode/utf8"
)

// A parser sorts tokens into the clock, the zone and the parts of the day.
type parser struct {
	pos int

	numbers   [3]numeral // of the day, in the order written
	count     int
	separator byte // between the first two numbers
	yearFirst bool // as a CJK unit says
	month     int  // if it was named
	weekday   int  // if it was recognized: Sunday is 1
	week      bool // the numbers are an ISO year, week and day
	unknown   int  // words that were passed over

	hour, minute, second int
	meridiem             meridiem
	hasClock             bool
	clockEnd             int // position after the clock and the words that belong to it

	otherDay time.Time // that the numbers could also mean

	named, numeric zone
	korean         bool
	rolled         bool // a part was out of range and was carried over, or is as doubtful
}

type numeral struct{ value, width int }

// A cursor is the tokens from the parser's position on.
type cursor []token

func (c cursor) at(i int) token {
	if i < len(c) {
		return c[i]
	}
	return token{}
}

// joined reports whether the tokens at i are the given mark and a number, with no space.
func (c cursor) joined(i int, mark string) bool {
	return i+1 < len(c) && c[i].text == mark && !c[i].spaced && c[i+1].kind == number && !c[i+1].spaced
}

// maxUnknown allows for a weekday in any language and some small words, but not for prose.
const maxUnknown = 6

func read(s string) (reading, bool) {
	if s = strings.TrimSpace(s); len(s) > maxLength {
		return reading{}, false
	}
	if t, ok := unixTime(s); ok {
		return reading{wall: t, zone: zone{known: true}, hasDay: true, hasClock: true}, true
	}
	// ISO 8601:2000 may leave out the century: -0312 and -03-12 are December 2003.
	if (len(s) == 5 || len(s) == 6) && s[0] == '-' {
		s = "20" + s[1:3] + "-" + strings.TrimPrefix(s[3:], "-")
	}
	var buffer [maxTokens]token
	tokens, ok := tokenize(buffer[:0], s)
	if !ok {
		return reading{}, false
	}
	p := parser{clockEnd: -1}
	for p.pos < len(tokens) {
		used := 0
		switch c := cursor(tokens[p.pos:]); c[0].kind {
		case number:
			used = p.readNumber(c)
		case word:
			used = p.readWord(c)
		default:
			used = p.readMark(c)
		}
		if used == 0 || p.unknown > maxUnknown {
			return reading{}, false
		}
		p.pos += used
	}
	return p.finish()
}

// dayIsComplete reports whether there is no room for another part of the day.
func (p *parser) dayIsComplete() bool {
	return p.count == 3 || (p.count == 2 && p.month != 0) || (p.count == 1 && p.numbers[0].width > 4)
}

// The read methods return how many tokens they used, or 0 if the date is nonsense.

func (p *parser) readNumber(c cursor) int {
	t := c[0]
	if !p.hasClock {
		if used := p.readClock(c); used > 0 {
			p.hasClock, p.clockEnd = true, p.pos+used
			return used
		}
	}
	if p.pos == p.clockEnd && p.dayIsComplete() && (len(t.text) == 4 || c.joined(1, ":")) {
		return p.readOffset(c, 1) // its plus sign was lost, as in a query string
	}
	if p.count == len(p.numbers) {
		return 0
	}
	if p.count == 0 && (len(t.text) == 12 || len(t.text) == 14) {
		p.setCompactClock(t.text[8:])
		p.hasClock, p.clockEnd = true, p.pos+1
		t.text, t.value = t.text[:8], digits(t.text[:8])
	}
	p.numbers[p.count] = numeral{t.value, len(t.text)}
	p.count++
	next := c.at(1)
	if p.count == 1 && next.kind == mark {
		p.separator = next.text[0]
		if c.joined(1, next.text) && c.joined(3, next.text) {
			// The month is a number, so a word before it was a weekday: "mar" is Tuesday.
			if p.month == int(time.March) {
				p.weekday = int(time.Tuesday) + 1
			}
			p.month = 0
		}
	}
	if u := unitOf(next); u >= yearUnit && u <= dayUnit {
		p.yearFirst = p.yearFirst || (p.count == 1 && u == yearUnit)
		p.korean = p.korean || next.text == "년"
		return 2
	}
	return 1
}

func (p *parser) readMark(c cursor) int {
	switch c[0].text {
	case "+", "-":
		if !p.startsOffset(c) {
			if c[0].text == "+" {
				return 0
			}
			return 1
		}
		sign := 1
		if c[0].text == "-" {
			sign = -1
		}
		if used := p.readOffset(c[1:], sign); used > 0 {
			return used + 1
		}
		return 0
	case ":":
		// Web server logs have one between day and clock. Any other is part of a broken clock.
		if p.hasClock || (p.count > 0 && !p.dayIsComplete()) {
			return 0
		}
	}
	return 1
}

// startsOffset tells the sign of an offset from a hyphen in a day or before a clock.
func (p *parser) startsOffset(c cursor) bool {
	if c.at(1).kind != number {
		return false
	}
	if c[0].text == "+" {
		return true
	}
	if c[1].spaced {
		return false
	}
	if p.hasClock {
		return p.pos == p.clockEnd || p.dayIsComplete()
	}
	// XML Schema lets a day have an offset: 2003-12-31-05:00.
	return p.dayIsComplete() && (c[0].spaced || (c.joined(2, ":") && !c.joined(4, ":") && c[1].value <= 12))
}

func (p *parser) readOffset(c cursor, sign int) int {
	hours, minutes, used := c[0].value, 0, 1
	switch width := len(c[0].text); {
	case width > 4:
		return 0
	case width > 2:
		hours, minutes = hours/100, hours%100
	case c.joined(1, ":"):
		minutes, used = c[2].value, 3
		if c.joined(3, ":") {
			used = 5
		}
	}
	if next := c.at(used); hours > 23 || minutes > 59 || (next.kind == word && !next.spaced && next.text != "Z") {
		return 0
	}
	if !p.numeric.known {
		p.numeric = zone{known: true, offset: sign * (hours*3600 + minutes*60)}
	}
	return used
}

func (p *parser) readWord(c cursor) int {
	text := c[0].text
	if text == "T" || text == "t" {
		if c.at(1).kind == number && p.count > 0 {
			return 1
		}
	}
	if text == "W" && p.count == 1 && p.numbers[0].width == 4 && c.at(1).kind == number {
		p.week = true
		return 1
	}
	if used := p.readMeridiem(c); used > 0 {
		return used
	}
	if p.hasClock || p.dayIsComplete() {
		if z, used := zoneAt(c); used > 0 && (p.month != 0 || p.count == 3 || monthOf(text) == 0) {
			if !p.named.known {
				p.named = z
			}
			p.clockEnd = p.pos + used
			return used
		}
	}
	if day := weekdayOf(text); day != 0 {
		p.weekday = day
	} else if month := monthOf(text); month != 0 && !p.dayIsComplete() {
		p.month = month // of two, the first was a weekday: "mar" is Tuesday in Spanish
	} else {
		p.unknown++
	}
	return 1
}

func unitOf(t token) unit {
	r, size := utf8.DecodeRuneInString(t.text)
	if t.kind != word || r < utf8.RuneSelf || size != len(t.text) {
		return 0
	}
	return units[r]
}

func (p *parser) finish() (reading, bool) {
	day, hasDay, ok := p.day()
	clock, valid := p.clock()
	if !ok || !valid || (!hasDay && (p.hasClock || p.unknown > 0 || p.weekday != 0)) {
		return reading{}, false
	}
	r := reading{wall: day.Add(clock), zone: p.named, hasDay: hasDay, hasClock: p.hasClock, rolled: p.rolled, otherDay: p.otherDay}
	if p.numeric.known {
		r.zone = p.numeric
	}
	if !r.zone.known && p.korean && p.hasClock {
		r.zone = zone{known: true, offset: 9 * 3600} // Korea has one zone, and no summer time
	}
	if r.wall.Year() > 9999 {
		return reading{}, false
	}
	return r, true
}

// unixTime reads seconds or milliseconds since 1970. Other lengths are compact ISO dates.
func unixTime(s string) (time.Time, bool) {
	s = strings.TrimPrefix(s, "@")
	if inner, ok := strings.CutPrefix(s, "/Date("); ok { // .NET's JSON
		s = inner[:min(len(inner), 13)]
	}
	if len(s) < 9 || !isDigit(s[0]) || !isDigit(s[4]) {
		return time.Time{}, false
	}
	whole, fraction, _ := strings.Cut(s, ".")
	if strings.Trim(whole, "0123456789") != "" || strings.Trim(fraction, "0123456789") != "" {
		return time.Time{}, false
	}
	switch len(whole) {
	case 9, 10, 13:
		var seconds int64
		for _, b := range []byte(whole[:min(len(whole), 10)]) {
			seconds = seconds*10 + int64(b-'0')
		}
		return time.Unix(seconds, 0).UTC(), true
	}
	return time.Time{}, false
}
