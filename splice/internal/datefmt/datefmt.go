// Package datefmt writes dates as Python's strftime does, in the language of a locale.
//
// Start at New. Locales are a list of alternatives, such as de_DE.UTF-8 or de. The names of months
// and days are built in, so the result does not depend on what the machine has installed.
package datefmt

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/lestrrat-go/strftime"
)

// directive matches a percent sign, glibc's flags and modifiers, and a letter.
var directive = regexp.MustCompile(`%([-_0^#]?)[EO]?([a-zA-Z%+])`)

// dayOfMonth finds the directives beside which a month's name is in the genitive.
var dayOfMonth = regexp.MustCompile(`%[-_0#]?O?[de]`)

// shorthands are as in the C locale.
var shorthands = map[byte]string{
	'c': "%a %b %e %H:%M:%S %Y",
	'+': "%a %b %e %H:%M:%S %Z %Y",
	'r': "%I:%M:%S %p",
	'x': "%m/%d/%y",
	'X': "%H:%M:%S",
}

// standard is only read, and so can be shared.
var standard = strftime.NewSpecificationSet()

// New compiles a format. An unknown directive stays as it is. The result is safe for concurrent use.
func New(format string, locales []string) func(time.Time) string {
	steps := compile(format, namesOf(locales))
	return func(t time.Time) string {
		b := make([]byte, 0, 48)
		for _, step := range steps {
			b = step.Append(b, t)
		}
		return string(b)
	}
}

func compile(format string, n *names) []strftime.Appender {
	var steps []strftime.Appender
	genitive := dayOfMonth.MatchString(format)
	done := 0
	for _, m := range directive.FindAllStringSubmatchIndex(format, -1) {
		flag, letter := format[m[2]:m[3]], format[m[4]]
		var found []strftime.Appender
		if long, ok := n.shorthand(letter); ok {
			found = compile(long, n)
		} else if step := appender(letter, n, genitive && format[m[4]-1] != 'O'); step != nil {
			found = append(found, flagged(step, flag, letter))
		} else {
			continue
		}
		if done < m[0] {
			steps = append(steps, strftime.Verbatim(format[done:m[0]]))
		}
		steps, done = append(steps, found...), m[1]
	}
	if done < len(format) {
		steps = append(steps, strftime.Verbatim(format[done:]))
	}
	return steps
}

// appender returns nil for an unknown letter.
func appender(letter byte, n *names, genitive bool) strftime.Appender {
	months := &n.months
	if genitive {
		months = &n.genitive
	}
	switch letter {
	case 'A':
		return text(func(t time.Time) string { return n.days[t.Weekday()] })
	case 'a':
		return text(func(t time.Time) string { return n.shortDays[t.Weekday()] })
	case 'B':
		return text(func(t time.Time) string { return months.long[t.Month()-1] })
	case 'b', 'h':
		return text(func(t time.Time) string { return months.short[t.Month()-1] })
	case 'p':
		return text(func(t time.Time) string { return n.periods[t.Hour()/12] })
	case 'P':
		return text(func(t time.Time) string { return strings.ToLower(n.periods[t.Hour()/12]) })
	case 'f':
		return text(func(t time.Time) string { return fmt.Sprintf("%06d", t.Nanosecond()/1000) })
	case 's':
		return strftime.UnixSeconds()
	case 'v': // BSD's, which Python on Linux does not know
		return nil
	}
	step, err := standard.Lookup(letter)
	if err != nil {
		return nil
	}
	return step
}

func text(of func(time.Time) string) strftime.Appender {
	return strftime.AppendFunc(func(b []byte, t time.Time) []byte { return append(b, of(t)...) })
}

const numeric = "CdeGgHIjklMmSUVWYy"

// flagged changes a directive's padding or letter case. "#" is Windows's spelling of "-".
func flagged(step strftime.Appender, flag string, letter byte) strftime.Appender {
	if flag == "^" {
		return strftime.AppendFunc(func(b []byte, t time.Time) []byte {
			return append(b, bytes.ToUpper(step.Append(nil, t))...)
		})
	}
	if flag == "" || strings.IndexByte(numeric, letter) < 0 {
		return step
	}
	pad := map[string]string{"_": " ", "0": "0"}[flag]
	return strftime.AppendFunc(func(b []byte, t time.Time) []byte {
		start := len(b)
		b = step.Append(b, t)
		end := start
		for end < len(b)-1 && (b[end] == '0' || b[end] == ' ') {
			end++
		}
		if pad == "" {
			return append(b[:start], b[end:]...)
		}
		copy(b[start:], strings.Repeat(pad, end-start))
		return b
	})
}
