package config

import (
	"regexp"

	"github.com/vesper-planet/vesper/internal/format/pattern"
)

// Pattern is a regular expression in Python's syntax.
type Pattern = pattern.Pattern

// bracketedWord matches a label such as [Sponsored] that is a whole pattern, or a whole alternative.
var bracketedWord = regexp.MustCompile(`(?:^|^\(\?i\)|\|)\^?\[([A-Za-z][A-Za-z ]+)\](?:$|\|)`)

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
		if matchesEverything(p) {
			l.warn(line.Pos, "look for a | at either end, or a * or ? that makes all of it optional", "%s: `%s` matches every post", v.Key, p)
		} else if m := bracketedWord.FindStringSubmatch(line.Text); m != nil {
			l.warn(line.Pos, `for the word in brackets, write \[`+m[1]+`\]`, "%s: `[%s]` matches any one of those letters", v.Key, m[1])
		} else if unquote(line.Text) != line.Text {
			l.warn(line.Pos, `take them out, or put \ before each if you mean them`, "%s: the quotes are part of the pattern", v.Key)
		}
		all = append(all, p)
	}
	return unique(all), nil
}

// matchesEverything reports whether a pattern is found in texts that have nothing in common.
func matchesEverything(p *Pattern) bool {
	for _, text := range []string{"x", "7", "Every post has some words, and 2 stops.", "星 — ☃"} {
		if found, _ := p.Match(text); !found { // one that backtracks too much has not matched
			return false
		}
	}
	return true
}
