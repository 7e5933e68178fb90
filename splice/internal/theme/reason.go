package theme

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

// reasonPrefix and a problem's code make the key of its words.
const reasonPrefix = "reason_"

// httpReason matches the keys of HTTP's statuses, of which the built-in words have the usual ones.
var httpReason = regexp.MustCompile(`^reason_\d{3}$`)

// Reason says a problem in the theme's language. A clause without a code stays as it is.
func (t *Theme) Reason(p problem.Problem) string {
	return p.In(func(c problem.Clause) string {
		text, known := t.words.text[reasonPrefix+c.Code]
		if !known {
			return c.Text
		}
		var pairs []string
		for i, arg := range c.Args {
			pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", arg)
		}
		return strings.NewReplacer(pairs...).Replace(text)
	})
}
