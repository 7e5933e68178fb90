package config

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// A Day is the value of retired or approved: a date, or true for always.
type Day struct {
	Always bool
	// Date is midnight in UTC, unless a time was given too.
	Date  time.Time
	timed bool
}

// IsSet reports whether the option is in force.
func (d Day) IsSet() bool { return d.Always || !d.Date.IsZero() }

// End returns the last moment of the day in a zone, or the time that was given. It is zero without a date.
func (d Day) End(zone *time.Location) time.Time {
	if d.timed || d.Date.IsZero() {
		return d.Date
	}
	return time.Date(d.Date.Year(), d.Date.Month(), d.Date.Day(), 23, 59, 59, 0, zone)
}

// String returns a date or a time as ParseDay reads it.
func (d Day) String() string {
	if d.timed {
		return d.Date.Format(time.RFC3339)
	}
	return d.Date.Format(time.DateOnly)
}

// A Lapse is a time in which a source's former address was in a stranger's hands.
type Lapse struct {
	After, Until Day
	// Text is how the config spells it.
	Text string
}

func lapses(_ *loader, v value) (all []Lapse, _ error) {
	for _, word := range v.words() {
		first, last, _ := strings.Cut(word.Text, "..")
		after, err1 := ParseDay(first)
		until, err2 := ParseDay(last)
		if err1 != nil || err2 != nil {
			return nil, errors.New("expected two dates such as 2027-03-31..2027-06-15")
		}
		all = append(all, Lapse{after, until, word.Text})
	}
	return all, nil
}

// ParseDay reads a date such as 2027-03-31, or a time as in RFC 3339.
func ParseDay(text string) (Day, error) {
	if date, err := time.Parse("2006-1-2", text); err == nil {
		return Day{Date: date}, nil
	}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return Day{Date: moment, timed: true}, nil
	}
	return Day{}, errors.New("expected a date such as 2027-03-31")
}

func day(l *loader, v value) (Day, error) {
	if always, err := boolean(l, v); err == nil {
		return Day{Always: always}, nil
	}
	text, _ := oneLine(l, v)
	d, err := ParseDay(text)
	if err != nil {
		err = errors.New(err.Error() + ", or true")
	}
	return d, err
}

// formerAddresses reads addresses with white space between them. People also add commas and brackets.
func formerAddresses(_ *loader, v value) (addresses []string, _ error) {
	for _, word := range v.words() {
		text := strings.TrimSuffix(word.Text, ",")
		if last := len(text) - 1; last > 0 && text[0] == '[' && text[last] == ']' {
			text = text[1:last]
		}
		if text != "" {
			addresses = append(addresses, publicAddress(text))
		}
	}
	return unique(addresses), nil
}

// memberOptions reads lines of an address and then options, each as key=value. A later line wins,
// but former addresses and lapses add up. Without any option it is an older config's free key, such as a list of people.
func memberOptions(l *loader, v value) (map[string]map[string]string, error) {
	if v.text != "" && !strings.Contains(v.text, "=") && !strings.Contains(v.text, "://") {
		l.ignored(v.Pos, "", "members names no address, so it only reaches the templates")
		return nil, nil
	}
	members := map[string]map[string]string{}
	for _, line := range v.Lines {
		words := strings.Fields(line.Text)
		if len(words) == 0 {
			continue
		}
		address := publicAddress(words[0])
		if members[address] == nil {
			members[address] = map[string]string{}
		}
		for _, word := range words[1:] {
			key, text, _ := strings.Cut(word, "=")
			if key = strings.ToLower(key); text == "" || !slices.Contains([]string{"formerly", "retired", "lapsed", "approved"}, key) {
				return nil, errors.New("expected lines of an address and formerly=ADDRESS, retired=DATE or approved=DATE")
			}
			if key == "formerly" || key == "lapsed" {
				text = members[address][key] + " " + text
			}
			members[address][key] = text
		}
	}
	return members, nil
}

// Addresses returns all that the source has been known by, the oldest first.
func (s *Source) Addresses() []string { return unique(append(slices.Clone(s.Formerly), s.Section)) }

// checkFormerly refuses an address that two sources lay claim to.
func (l *loader) checkFormerly(sources []Source) {
	if !slices.ContainsFunc(sources, func(s Source) bool { return len(s.Formerly) > 0 }) {
		return
	}
	owners := map[string]*Source{}
	for i := range sources {
		for _, address := range sources[i].Addresses() {
			if other := owners[address]; other != nil {
				l.fail(sources[i].Pos, "one source has one section: remove the old one, or take the address out of formerly",
					"%s is also an address of the source at %s", address, other.Pos)
			}
			owners[address] = &sources[i]
		}
	}
}
