package ini

import (
	"errors"
	"strings"
)

const (
	// maxDepth is ConfigParser's own limit. It also ends circular references.
	maxDepth = 10
	// A few values that each repeat the next one can multiply to gigabytes.
	maxExpansion  = 1 << 20
	maxReferences = 1000
)

// Interpolate replaces each %(key)s in text by what lookup gives for the key in
// lower case. A reference to an unknown key, and any other "%", stays as it is.
func Interpolate(text string, lookup func(key string) (string, bool)) (string, error) {
	e := expansion{lookup: lookup}
	if err := e.expand(text, 0); err != nil {
		return "", err
	}
	return e.out.String(), nil
}

type expansion struct {
	lookup     func(string) (string, bool)
	out        strings.Builder
	references int
}

func (e *expansion) expand(text string, depth int) error {
	if depth > maxDepth {
		return errors.New("%(…)s refers to itself, or is nested more than 10 deep")
	}
	for {
		before, rest, _ := strings.Cut(text, "%(")
		key, after, closed := strings.Cut(rest, ")")
		if !closed {
			e.out.WriteString(text)
			return nil
		}
		if e.references++; e.references > maxReferences || e.out.Len() > maxExpansion {
			return errors.New("%(…)s expands to more than 1 MiB or 1,000 references")
		}
		e.out.WriteString(before)
		value, known := "", false
		if strings.HasPrefix(after, "s") {
			value, known = e.lookup(strings.ToLower(key))
		}
		if !known {
			e.out.WriteString("%(")
			text = rest
			continue
		}
		if err := e.expand(value, depth+1); err != nil {
			return err
		}
		text = after[1:]
	}
}
