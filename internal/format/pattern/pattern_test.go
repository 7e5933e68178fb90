package pattern

import (
	"errors"
	"strings"
	"testing"
)

func TestPythonPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, yes, no string
		linear           bool
	}{
		{`go(?i)lang`, "GOLANG", "go lang", true},
		{`(?u)end\Z`, "the end", "end\n", true},
		{`^a{,2}b`, "aab", "aaab", true},
		{`\_\e\é\-\u00e9`, "_eé-é", "_e", true},
		{`[]x[]\\Z`, `[\Z`, "x", true},
		{`(?P<w>a+)b`, "aab", "b", true},
		{`(?u)^\w+$`, "élan", "a b", false},
		{`\bcafé\b`, "un café noir", "cafés", false},
		{`(?P<w>\w+) (b) (?P=w) \2`, "a b a b", "a b c b", false},
		{`(?<!no )spam(?! filter)`, "spam!", "no spam, spam filter", false},
		{`(?x) a \s b  # two words`, "a b", "ab", false},
	} {
		p, err := Compile(c.pattern)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
			continue
		}
		yes, yesErr := p.Match(c.yes)
		no, noErr := p.Match(c.no)
		if err := errors.Join(yesErr, noErr); err != nil || !yes || no || p.String() != c.pattern || (p.linear != nil) != c.linear {
			t.Errorf("%s: matches %q: %v, %q: %v; linear: %v; error: %v", p, c.yes, yes, c.no, no, p.linear != nil, err)
		}
	}
}

func TestRunawayPatternFails(t *testing.T) {
	p, err := Compile(`^(?=a)(a|aa)+\1$`)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Match(strings.Repeat("a", 80) + "!"); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
