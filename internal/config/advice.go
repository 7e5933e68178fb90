package config

import (
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"
)

// checkKey warns of a key in [Planet], [DEFAULT] or a source that cannot do what
// its writer must have meant.
func (l *loader) checkKey(v value, s *section) {
	l.checkContinuation(v)
	o, known := options[v.Key]
	switch {
	case !known:
		l.checkSpelling(v)
	case o.ignored != "":
		l.ignored(v.Pos, "", "%s is ignored: %s", v.Key, o.ignored)
	case s == &l.doc.defaults:
	case s == &l.doc.planet:
		if !o.forPlanet() {
			l.ignored(v.Pos, "move it to a source's section, or to [DEFAULT]", "%s is ignored in [Planet]", v.Key)
		}
	case o.source == nil && !o.inherited && !o.display:
		l.ignored(v.Pos, "move it to [Planet]", "%s is ignored in a source's section", v.Key)
	}
}

func (l *loader) checkSpelling(v value) {
	meant, ok := l.advice[v.Key]
	if !ok {
		meant = nearestOption(v.Key)
		l.advice[v.Key] = meant
	}
	if meant != "" {
		l.warn(v.Pos, "did you mean "+meant+"?", "unknown option %s", v.Key)
	}
}

// confusions are keys that are spelt far from the option that was meant.
var confusions = map[string]string{
	"output_directory": "output_dir", "cache_dir": "cache_directory", "theme": "output_theme",
	"template_dirs": "template_directories", "filter_dirs": "filter_directories",
	"timeout": "feed_timeout", "admin_password": "admin_password_file",
}

// nearestOption returns the option of which a key is a near miss, or "". Free
// keys are legal, so a short one may be only one slip away.
func nearestOption(key string) string {
	key = strings.NewReplacer("-", "_", " ", "_").Replace(key)
	if meant, ok := confusions[key]; ok {
		return meant
	}
	best, least := "", 2
	if len(key) >= 9 {
		least = 3
	}
	for name := range options {
		if gap := len(name) - len(key); gap > 2 || gap < -2 {
			continue
		}
		distance := levenshtein.ComputeDistance(key, name)
		if isTransposed(key, name) {
			distance = 1
		}
		if distance < least || distance == least && name < best {
			best, least = name, distance
		}
	}
	return best
}

// isTransposed tells whether swapping two neighbours turns a into b.
func isTransposed(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// checkHash warns of what most other formats would take for a comment.
func (l *loader) checkHash(v value) {
	if strings.Contains(v.text, " # ") {
		l.warn(v.Pos, "a comment after a value starts with ;", "%s: the # and what follows it are part of the value", v.Key)
	}
}

var indentedLine = regexp.MustCompile(`^(?:\[[a-z]+://|([A-Za-z_]+)\s*[=:])`)

// checkContinuation warns of a header or option that a stray space has made part
// of the value above.
func (l *loader) checkContinuation(v value) {
	for _, line := range v.Lines {
		if line.Pos == v.Pos {
			continue
		}
		m := indentedLine.FindStringSubmatch(line.Text)
		if m == nil {
			continue
		}
		if _, known := options[strings.ToLower(m[1])]; known || m[1] == "" {
			l.warn(line.Pos, "remove the white space at its start", "this line is indented, so it is part of %s", v.Key)
		}
	}
}
