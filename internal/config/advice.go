package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/vesper-planet/vesper/internal/format/ini"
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
	if meant := l.meantBy(v.Key); meant != "" {
		l.warn(v.Pos, "did you mean "+meant+"?", "unknown option %s", v.Key)
	}
}

func (l *loader) meantBy(key string) string {
	meant, ok := l.advice[key]
	if !ok {
		meant = nearestOption(key)
		l.advice[key] = meant
	}
	return meant
}

// guards are the options without which a source would publish what it should not, or a list would lose its members.
var guards = []string{
	"filter", "filter_title", "filter_link", "exclude", "exclude_title", "exclude_link", "categories", "exclude_categories", "content_type", "private",
}

// mendGuard reads a misspelt guard as the one that was meant. One wrong letter often makes another
// word, such as filler, so that stays a free key.
func (l *loader) mendGuard(block ini.Section, v ini.Value) ini.Value {
	if _, known := options[v.Key]; known || isProgram(block.Name) || isPost(block.Name) || isEdition(block.Name) {
		return v
	}
	meant := l.meantBy(v.Key)
	_, given := block.Get(meant)
	mayBeWord := len(meant) == len(v.Key) && !strings.Contains(meant, "_") && !isTransposed(v.Key, meant)
	if given || mayBeWord || !slices.Contains(guards, meant) || meant == "content_type" && kinds[strings.ToLower(v.Text())] == "" {
		return v
	}
	l.warn(v.Pos, "", "unknown option %s is read as %s", v.Key, meant)
	v.Key = meant
	return v
}

// confusions are keys that are spelt far from the option that was meant.
var confusions = map[string]string{
	"output_directory": "output_dir", "cache_dir": "cache_directory", "theme": "output_theme",
	"template_dirs": "template_directories", "filter_dirs": "filter_directories",
	"exclude_category": "exclude_categories", "exclude_tags": "exclude_categories",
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
