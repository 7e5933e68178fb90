package theme

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// reasonPrefix starts the keys that translate what the status page says of a source or a post.
// Such messages are stored in English, by this version or an earlier one, so the English text of
// the key is the pattern by which they are recognized.
const reasonPrefix = "reason_"

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

type reason struct {
	pattern      *regexp.Regexp
	placeholders []string // in the order of the pattern's groups
	text         string
	fixed        int // the length of the pattern without them
}

// reasonsOf returns the reasons whose text is not their pattern, the most exact first.
func reasonsOf(layers []wordLayer, text map[string]string) []reason {
	english := map[string]string{}
	for _, l := range slices.Backward(layers) { // a folder may add patterns, and reword ours
		maps.Copy(english, l.texts(wordsName))
	}
	var reasons []reason
	for _, key := range slices.Sorted(maps.Keys(english)) {
		pattern := english[key]
		if !strings.HasPrefix(key, reasonPrefix) || pattern == text[key] {
			continue
		}
		parts := placeholder.Split(pattern, -1)
		r := reason{placeholders: placeholder.FindAllString(pattern, -1), text: text[key], fixed: len(strings.Join(parts, ""))}
		for i := range parts {
			parts[i] = regexp.QuoteMeta(strings.ToValidUTF8(parts[i], ""))
		}
		r.pattern = regexp.MustCompile("^" + strings.Join(parts, "(.+?)") + "$")
		reasons = append(reasons, r)
	}
	slices.SortStableFunc(reasons, func(a, b reason) int { return cmp.Compare(b.fixed, a.fixed) })
	return reasons
}

// Reason translates a status message: notes joined by "; ", in each of which ": " leads to a cause.
// What no key knows, such as a server's own words, stays as it is.
func (t *Theme) Reason(message string) string {
	reasons := t.words.reasons()
	if message == "" || len(reasons) == 0 {
		return message
	}
	notes := strings.Split(message, "; ")
	for i, note := range notes {
		notes[i] = translateNote(reasons, strings.Split(note, ": "))
	}
	return strings.Join(notes, "; ")
}

// maxClauses is the most that one reason spans, its placeholders included.
const maxClauses = 4

// translateNote matches as few clauses as it can, so that a placeholder does not swallow a cause.
func translateNote(reasons []reason, clauses []string) string {
	var out []string
	for len(clauses) > 0 {
		text, taken := clauses[0], 1
		for n := 1; n <= min(len(clauses), maxClauses); n++ {
			if translated, ok := translate(reasons, strings.Join(clauses[:n], ": ")); ok {
				text, taken = translated, n
				break
			}
		}
		out, clauses = append(out, text), clauses[taken:]
	}
	return strings.Join(out, ": ")
}

func translate(reasons []reason, text string) (string, bool) {
	for _, r := range reasons {
		if match := r.pattern.FindStringSubmatch(text); match != nil {
			var pairs []string
			for i, name := range r.placeholders {
				pairs = append(pairs, name, match[i+1])
			}
			return strings.NewReplacer(pairs...).Replace(r.text), true
		}
	}
	return "", false
}
