package config

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// span keeps the lines of the option table short.
type span = time.Duration

// scalar prepares a value that is a number or a keyword. No such value holds a
// "#", so there it can only be meant as a comment.
func scalar(v value) string {
	text, _, _ := strings.Cut(v.text, " #")
	return strings.ToLower(unquote(strings.TrimSpace(text)))
}

func count(_ *loader, v value) (int, error) {
	n, err := strconv.ParseInt(scalar(v), 10, 32)
	if err != nil || n < 0 {
		return 0, errors.New("expected a whole number, 0 or more")
	}
	return int(n), nil
}

func positive(l *loader, v value) (int, error) {
	n, err := count(l, v)
	if err != nil || n == 0 {
		return 0, errors.New("expected a whole number, 1 or more")
	}
	return n, nil
}

func setThreads(l *loader, p *Planet, v value) {
	if n, err := count(l, v); err == nil && n <= 1 {
		l.ignored(v.Pos, "", "spider_threads = %d is ignored: it was Venus's slow default", n)
		return
	}
	set(count, func(p *Planet) *int { return &p.SpiderThreads })(l, p, v)
}

func duration(_ *loader, v value) (time.Duration, error) {
	text := strings.ReplaceAll(scalar(v), " ", "")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("expected seconds above 0, or a duration such as 90s or 30m")
	}
	return d, nil
}

// feedTimeout accepts 0, with which Venus would wait for ever.
func feedTimeout(l *loader, v value) (time.Duration, error) {
	if scalar(v) == "0" {
		fallback := options[v.Key].fallback
		l.ignored(v.Pos, "", "%s = 0 is ignored: every request has a limit, by default %s seconds", v.Key, fallback)
		v = literal(v.Key, fallback, v.Pos)
	}
	return duration(l, v)
}

var sizeUnits = map[string]float64{
	"": 1, "b": 1, "bytes": 1,
	"k": 1 << 10, "kib": 1 << 10, "kb": 1e3,
	"m": 1 << 20, "mib": 1 << 20, "mb": 1e6,
	"g": 1 << 30, "gib": 1 << 30, "gb": 1e9,
}

func size(_ *loader, v value) (int64, error) {
	text := scalar(v)
	unit := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(strings.TrimSuffix(text, unit), 64)
	n *= sizeUnits[strings.TrimSpace(unit)]
	if err != nil || n < 1 || n > math.MaxInt64/2 {
		return 0, errors.New("expected a number of bytes, or a size such as 500 KB or 64 MiB")
	}
	return int64(n), nil
}
