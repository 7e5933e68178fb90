package dates

import "time"

// day works out which number is which, and returns that midnight. If exact is false, only a
// year or a month was given.
func (p *parser) day() (t time.Time, exact, ok bool) {
	a, b := p.numbers[0], p.numbers[1]
	switch {
	case p.week:
		t, ok = p.weekDay()
		return t, true, ok
	case p.count == 3:
		t, ok = p.numericDay()
		p.rolled = p.rolled || p.month != 0 // "5-6 July 2025" is not in June
		return t, true, ok
	case p.count == 2 && p.month != 0:
		if a.width > 2 || a.value > 31 {
			a, b = b, a
		}
		t, ok = p.date(b.year(), p.month, a.value)
		return t, true, ok
	case p.count == 2 && a.width == 4 && b.width == 3:
		t, ok = p.ordinalDay(a.value, b.value)
		return t, true, ok
	case p.count == 2 && a.width == 4 && b.width <= 2:
		t, ok = p.date(a.value, b.value, 1)
	case p.count == 2 && a.width <= 2 && b.width == 4 && p.separator != 0:
		t, ok = p.date(b.value, a.value, 1)
	case p.count == 1 && a.width == 4 && a.value >= 1000:
		t, ok = p.date(a.value, max(p.month, 1), 1)
	case p.count == 1 && p.month == 0 && (p.unknown == 0 || p.hasClock):
		t, ok = p.compactDay(a)
		return t, true, ok
	}
	return t, false, ok
}

// numericDay reads three numbers. With slashes the month comes first, as in the USA; with
// anything else the day does. A number over 12, or the weekday, overrules that.
func (p *parser) numericDay() (time.Time, bool) {
	a, b, c := p.numbers[0], p.numbers[1], p.numbers[2]
	if a.width > 2 || p.yearFirst || a.value > 31 || (c.width == 2 && p.separator == '-' && c.value <= 31) {
		if a.width <= 2 && !p.yearFirst && a.value <= 31 && a.value != c.value {
			p.otherDay, _ = p.date(c.year(), b.value, a.value)
		}
		return p.date(a.year(), b.value, c.value)
	}
	if c.width == 1 {
		return time.Time{}, false // a version number
	}
	if p.separator == '/' {
		a, b = b, a
	}
	usual, usualOK := p.date(c.year(), b.value, a.value)
	other, otherOK := p.date(c.year(), a.value, b.value)
	fits := func(t time.Time) bool { return int(t.Weekday())+1 == p.weekday }
	if !usualOK || (otherOK && fits(other) && !fits(usual)) {
		return other, otherOK
	}
	if otherOK && p.separator != '.' && !other.Equal(usual) && fits(other) == fits(usual) {
		p.otherDay = other
	}
	return usual, true
}

// weekDay reads 2003-W01-2, 2003W012 or 2003-W01.
func (p *parser) weekDay() (time.Time, bool) {
	year, week, day := p.numbers[0].value, p.numbers[1].value, 1
	if p.count == 3 {
		day = p.numbers[2].value
	} else if p.numbers[1].width == 3 {
		week, day = week/10, week%10
	}
	if week < 1 || week > 53 || day < 1 || day > 7 {
		return time.Time{}, false
	}
	fourth, ok := p.date(year, 1, 4) // always in the first week
	return fourth.AddDate(0, 0, (week-1)*7+day-1-(int(fourth.Weekday())+6)%7), ok
}

// compactDay reads ISO 8601's forms with no hyphens: 20031231, 031231, 2003365 and 03365.
func (p *parser) compactDay(n numeral) (time.Time, bool) {
	switch n.width {
	case 6, 8:
		return p.date(numeral{n.value / 10000, n.width - 4}.year(), n.value/100%100, n.value%100)
	case 5, 7:
		return p.ordinalDay(numeral{n.value / 1000, n.width - 3}.year(), n.value%1000)
	}
	return time.Time{}, false
}

// year adds the century. Three digits count from 1900, as RFC 2822 says and old programs do.
func (n numeral) year() int {
	switch {
	case n.width > 3:
		return n.value
	case n.value < 69:
		return n.value + 2000
	}
	return n.value + 1900
}

// date rolls a day that the month lacks, such as 31 June, over into the next month.
func (p *parser) date(year, month, day int) (time.Time, bool) {
	if year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31 {
		return time.Time{}, false
	}
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	p.rolled = p.rolled || day > 28 && t.Day() != day
	return t, true
}

func (p *parser) ordinalDay(year, day int) (time.Time, bool) {
	first, ok := p.date(year, 1, 1)
	t := first.AddDate(0, 0, day-1)
	return t, ok && t.Year() == year
}
