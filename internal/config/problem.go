package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Problem is an error in a config, or a warning about it.
type Problem struct {
	Pos     Pos
	Message string
	Hint    string // how to mend it; may be empty
	// Harmless marks a warning about an option that is merely of no use. Only check gives those.
	Harmless bool
}

// String gives "file:line: message", and the hint on a line of its own.
func (p Problem) String() string {
	s := strings.TrimPrefix(p.Pos.String()+": ", ": ") + p.Message
	if p.Hint != "" {
		s += "\nhint: " + p.Hint
	}
	return s
}

// Problems is the error that [Load] returns: all that is wrong, in file order.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// report collects problems. A value in [DEFAULT] is read for many sections, so
// it drops repeats.
type report struct {
	errors, warnings Problems
	seen             map[Problem]bool
}

func (r *report) fail(pos Pos, hint, format string, args ...any) {
	r.add(&r.errors, Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Hint: hint})
}

func (r *report) warn(pos Pos, hint, format string, args ...any) {
	r.add(&r.warnings, Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Hint: hint})
}

// ignored says that an option has no effect, unless the same was said about another line.
func (r *report) ignored(pos Pos, hint, format string, args ...any) {
	if r.isNew(Problem{Message: fmt.Sprintf(format, args...)}) {
		r.add(&r.warnings, Problem{Pos: pos, Message: fmt.Sprintf(format, args...), Hint: hint, Harmless: true})
	}
}

func (r *report) add(list *Problems, p Problem) {
	if r.isNew(p) {
		p.Message, p.Hint = withoutSecrets(p.Message), withoutSecrets(p.Hint)
		*list = append(*list, p)
	}
}

func (r *report) isNew(p Problem) bool {
	if r.seen[p] {
		return false
	}
	if r.seen == nil {
		r.seen = map[Problem]bool{}
	}
	r.seen[p] = true
	return true
}

func (ps Problems) sorted(files []string) Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(slices.Index(files, a.Pos.File)-slices.Index(files, b.Pos.File), a.Pos.Line-b.Pos.Line)
	})
	return ps
}
