package config

import "github.com/vesper-planet/vesper/internal/format/pattern"

// Pattern is a regular expression in Python's syntax.
type Pattern = pattern.Pattern

func patterns(l *loader, v value) ([]*Pattern, error) {
	var all []*Pattern
	for _, line := range v.Lines {
		p := l.patterns[line.Text]
		if p == nil {
			var err error
			if p, err = pattern.Compile(line.Text); err != nil {
				l.fail(line.Pos, `put \ before any of ()[]{}*+?.|^$\ that stands for itself`, "%s: %v", v.Key, err)
				continue
			}
			l.patterns[line.Text] = p
		}
		all = append(all, p)
	}
	return unique(all), nil
}
