package dates

import (
	"strings"
	"time"
	"unicode/utf8"
)

type meridiem uint8

const (
	am meridiem = iota + 1
	pm
)

// readClock reads a time of day that starts at a number, if there is one.
func (p *parser) readClock(c cursor) int {
	first, next := c[0], c.at(1)
	switch {
	case len(first.text) > 2:
		if !p.dayIsComplete() || len(first.text) > 6 || len(first.text)%2 != 0 {
			return 0
		}
		p.setCompactClock(first.text)
		// With no full year before it, it may be the year of a span of days: "5.-6. Juli 2025".
		p.rolled = p.rolled || max(p.numbers[0].width, p.numbers[1].width, p.numbers[2].width) <= 2
		return 1 + fractionAt(c, 1)
	case c.joined(1, ":"):
		return p.readSeparated(c, ":")
	case c.joined(1, ".") && p.dayIsComplete():
		return p.readSeparated(c, ".")
	case unitOf(next) == hourUnit, strings.EqualFold(next.text, "h"):
		return p.readWithUnits(c)
	case p.dayIsComplete() && first.spaced && c.joined(1, "-") && c.joined(3, "-"):
		return p.readSeparated(c, "-")
	}
	m, _ := meridiemAt(c[1:]) // in CJK it belongs to the number after it
	if (m != 0 && next.text[0] < utf8.RuneSelf) || (p.dayIsComplete() && (next.text == "Z" || next.text == "Uhr")) {
		p.hour = first.value
		return 1
	}
	return 0
}

func (p *parser) setCompactClock(s string) {
	p.hour, p.minute, p.second = digits(s[:2]), digits(s[2:4]), digits(s[4:])
}

func (p *parser) readSeparated(c cursor, separator string) int {
	p.hour, p.minute = c[0].value, c[2].value
	if !c.joined(3, separator) {
		return 3
	}
	p.second = c[4].value
	if c.joined(5, ":") && len(c[6].text) == 3 { // SQL Server's milliseconds
		return 7
	}
	return 5 + fractionAt(c, 5)
}

// fractionAt measures a fraction of a second, which is dropped.
func fractionAt(c cursor, i int) int {
	if c.joined(i, ".") || c.joined(i, ",") {
		return 2
	}
	return 0
}

// readWithUnits reads 10h30, or 10時30分15秒 and its Chinese and Korean forms.
func (p *parser) readWithUnits(c cursor) int {
	p.hour = c[0].value
	used := 2
	for _, field := range [...]*int{&p.minute, &p.second} {
		t := c.at(used)
		if t.kind != number || len(t.text) > 2 {
			break
		}
		*field = t.value
		used++
		if unitOf(c.at(used)) <= hourUnit {
			break
		}
		used++
	}
	return used
}

// meridiemAt recognizes am, P.M. and their translations, and counts their tokens.
func meridiemAt(c cursor) (meridiem, int) {
	text, used := c.at(0).text, 1
	if len(text) == 1 && c.at(1).text == "." && strings.EqualFold(c.at(2).text, "m") {
		text, used = text+"m", 3
	}
	switch {
	case strings.EqualFold(text, "am"):
		return am, used
	case strings.EqualFold(text, "pm"):
		return pm, used
	case len(text) >= len("下午"):
		// With no spaces to part them, a weekday may come first.
		return meridiems[text[len(text)-len("下午"):]], used
	}
	return 0, 0
}

func (p *parser) readMeridiem(c cursor) int {
	m, used := meridiemAt(c)
	if m == 0 {
		return 0
	}
	if p.pos == p.clockEnd {
		p.clockEnd += used
	} else if c[0].text[0] < utf8.RuneSelf {
		return used // German: "am 3. Mai"
	}
	p.meridiem = m
	p.korean = p.korean || strings.HasPrefix(c[0].text, "오")
	return used
}

// clock returns the time since midnight.
func (p *parser) clock() (time.Duration, bool) {
	hour := p.hour
	switch {
	case p.meridiem == pm && hour < 12:
		hour += 12
	case p.meridiem == am && hour == 12:
		hour = 0
	}
	// Japan writes the small hours as 24 to 29, and faulty arithmetic gives a minute or second too many.
	if hour > 29 || p.minute > 61 || p.second > 61 {
		return 0, false
	}
	second := p.second
	if second == 60 { // a leap second
		second--
	}
	p.rolled = p.rolled || p.minute > 59 || second > 59
	return time.Duration(hour*3600+p.minute*60+second) * time.Second, true
}
