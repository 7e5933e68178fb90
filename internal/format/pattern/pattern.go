// Package pattern compiles regular expressions written in Python's syntax, as Venus's configs have them.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// matchLimit ends a match that backtracks without end. A sound pattern needs a
// small part of it on the longest post.
const matchLimit = time.Second

// Pattern is a regular expression in Python's syntax. It is safe for concurrent use.
type Pattern struct {
	source string
	// Exactly one is set. Only what the linear engine lacks is left to the other.
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// Compile reads a regular expression.
func Compile(source string) (*Pattern, error) {
	expr, needsUnicode := fromPython(source)
	p := &Pattern{source: source}
	linear, linearErr := regexp.Compile(expr)
	if linearErr == nil && !needsUnicode {
		p.linear = linear
		return p, nil
	}
	backtracking, err := regexp2.Compile(expr, regexp2.OptionMaintainCaptureOrder())
	switch {
	case err == nil:
		backtracking.MatchTimeout = matchLimit
		p.backtracking = backtracking
	case linearErr == nil:
		p.linear = linear
	default:
		if bad, ok := errors.AsType[*syntax.Error](linearErr); ok && bad.Code != syntax.ErrInvalidPerlOp && bad.Code != syntax.ErrInvalidNamedCapture {
			return nil, fmt.Errorf("bad regular expression `%s`: %s", source, bad.Code)
		}
		return nil, fmt.Errorf("bad regular expression: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return p, nil
}

// Match tells whether the pattern occurs in text. It fails only when a pattern
// with look-around or back-references runs into its limit.
func (p *Pattern) Match(text string) (bool, error) {
	if p.linear != nil {
		return p.linear.MatchString(text), nil
	}
	found, err := p.backtracking.MatchString(text)
	if err != nil {
		// The library's error quotes the whole text.
		return false, fmt.Errorf("regular expression `%s` backtracks too much (the limit is %v)", p.source, matchLimit)
	}
	return found, nil
}

// IsCheap reports whether a match takes little time on any text, whoever wrote the pattern. A count
// in braces multiplies the cost.
func (p *Pattern) IsCheap() bool { return p.linear != nil && !strings.Contains(p.source, "{") }

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.source }

// MarshalText lets a pattern count in the fingerprint of a source's options.
func (p *Pattern) MarshalText() ([]byte, error) { return []byte(p.source), nil }
