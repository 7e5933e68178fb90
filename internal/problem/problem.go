// Package problem gives codes to what goes wrong with a source or a post, so that the status page
// can say it in any language. Make an error with [Errorf], wrap it as any other, and keep it with [Of].
//
// The theme's words for a code are under the key "reason_" and the code.
package problem

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Problem is a message in a form that can be stored and translated. Nil means none.
type Problem []Clause

// A Clause is a part of a message. It is the cause of the one before, unless it stands Beside it.
type Clause struct {
	// Text is English, and is all there is of a clause without a Code, such as a server's own words.
	Text string `json:"text"`
	Code string `json:"code,omitempty"`
	// Args fill the placeholders of the code's words.
	Args   []string `json:"args,omitempty"`
	Beside bool     `json:"beside,omitempty"`
}

// Plain returns a message that has no code, or nil if it is empty.
func Plain(text string) Problem {
	if text == "" {
		return nil
	}
	return Problem{{Text: text}}
}

var verb = regexp.MustCompile(`%[\d.]*[a-zA-Z]`)

// New returns a problem of one clause. Each verb of the format is one of its Args.
func New(code, format string, args ...any) Problem {
	return Problem{{Text: fmt.Sprintf(format, args...), Code: code, Args: formatEach(format, args)}}
}

func formatEach(format string, args []any) (texts []string) {
	for i, v := range verb.FindAllString(format, len(args)) {
		texts = append(texts, fmt.Sprintf(v, args[i]))
	}
	return texts
}

// Because returns p followed by its cause.
func (p Problem) Because(cause Problem) Problem { return slices.Concat(p, cause) }

// And returns p with another problem beside it. Either may be nil.
func (p Problem) And(other Problem) Problem {
	both := slices.Concat(p, other)
	if len(p) > 0 && len(other) > 0 {
		both[len(p)].Beside = true
	}
	return both
}

// Error returns the message in English.
func (p Problem) Error() string { return p.In(func(c Clause) string { return c.Text }) }

// In returns the message with each clause as words gives it.
func (p Problem) In(words func(Clause) string) string {
	var b strings.Builder
	for i, c := range p {
		if c.Beside {
			b.WriteString("; ")
		} else if i > 0 {
			b.WriteString(": ")
		}
		b.WriteString(words(c))
	}
	return b.String()
}

// Map returns a copy with every text passed through f, as is needed to take secrets out.
func (p Problem) Map(f func(string) string) Problem {
	p = slices.Clone(p)
	for i := range p {
		c := &p[i]
		c.Text, c.Args = f(c.Text), slices.Clone(c.Args)
		for j, arg := range c.Args {
			c.Args[j] = f(arg)
		}
	}
	return p
}

// Compare orders problems by their English.
func Compare(a, b Problem) int { return strings.Compare(a.Error(), b.Error()) }

// Find returns the index of the first clause with a code, or -1.
func (p Problem) Find(code string) int {
	return slices.IndexFunc(p, func(c Clause) bool { return c.Code == code })
}
