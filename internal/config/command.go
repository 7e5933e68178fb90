package config

import (
	"errors"
	"os/exec"
	"regexp"
	"strings"
)

// commandWord is a run of characters without white space, in which quotes may hold some.
// A backslash is itself, as in a path on Windows.
var (
	commandWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	quotedPart  = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	shellWord   = regexp.MustCompile(`^(?:\|\|?|&&?|;|<|\d?>.*)$`)
)

// command reads a program and its arguments. A word that names a file in the working folder or
// beside the config becomes its path, so that the command works from cron too.
func command(l *loader, v value) ([]string, error) {
	if strings.TrimSpace(commandWord.ReplaceAllString(v.text, "")) != "" {
		return nil, errors.New("a quote is not closed")
	}
	var words []string
	for i, word := range commandWord.FindAllString(v.text, -1) {
		if word == "#" {
			break
		}
		if shellWord.MatchString(word) {
			return nil, errors.New("it runs without a shell, so put pipes and redirections into a script")
		}
		word = quotedPart.ReplaceAllStringFunc(word, unquote)
		if path := find(word, l.inputDirs, isFile); path != "" && (i == 0 || strings.ContainsAny(word, `./\`)) {
			word = absolute(path)
		} else if i == 0 {
			if _, err := exec.LookPath(word); err != nil {
				l.warn(v.Pos, "", "%s: no such program in the working folder, beside the config or in PATH", v.Key)
			}
		}
		words = append(words, word)
	}
	return words, nil
}
