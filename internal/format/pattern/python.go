package pattern

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	pythonFlags     = regexp.MustCompile(`^\(\?([aiLmsux]+)\)`)
	pythonReference = regexp.MustCompile(`^\(\?P=(\w+)\)`)
	pythonAtMost    = regexp.MustCompile(`^\{,(\d*)\}`)
)

// meaningfulEscapes are the letters that mean something after a backslash. Python
// 2 takes any other as itself, where Go refuses it.
const meaningfulEscapes = "AbBdDfnpPrsStvwWxaz"

// fromPython restates a pattern in the syntax that both of our engines share. It
// also tells whether \w and \b must know letters beyond ASCII, as Go's do not.
func fromPython(source string) (expr string, needsUnicode bool) {
	t := translation{rest: source, unicode: !isASCII(source)}
	for t.rest != "" {
		switch {
		case t.rest[0] == '\\' && len(t.rest) > 1:
			t.escape()
		case t.inClass:
			t.classMember()
		default:
			t.operator()
		}
	}
	expr = t.out.String()
	if t.flags != "" {
		expr = "(?" + t.flags + ")" + expr
	}
	return expr, t.unicode && t.usesWords
}

type translation struct {
	rest  string
	out   strings.Builder
	flags string

	inClass, unicode, usesWords bool
}

// replace writes text in place of the next n bytes.
func (t *translation) replace(n int, text string) {
	t.out.WriteString(text)
	t.rest = t.rest[n:]
}

func (t *translation) keep(n int) { t.replace(n, t.rest[:n]) }

func (t *translation) escape() {
	c, width := utf8.DecodeRuneInString(t.rest[1:])
	isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	switch {
	case c == 'Z' && !t.inClass:
		t.replace(2, `\z`)
	case c == 'b' && t.inClass:
		t.replace(2, `\x08`)
	case c == 'u' && len(t.rest) >= 6:
		if code, err := strconv.ParseUint(t.rest[2:6], 16, 16); err == nil {
			t.replace(6, regexp.QuoteMeta(string(rune(code))))
		} else {
			t.replace(2, "u")
		}
	case c == '_' || c >= utf8.RuneSelf || isLetter && !strings.ContainsRune(meaningfulEscapes, c):
		t.replace(1+width, string(c))
	default:
		t.usesWords = t.usesWords || strings.ContainsRune("bBwWdDsS", c)
		t.keep(2)
	}
}

func (t *translation) classMember() {
	if t.rest[0] == '[' {
		t.replace(1, `\[`)
		return
	}
	t.inClass = t.rest[0] != ']'
	t.keep(1)
}

func (t *translation) operator() {
	switch t.rest[0] {
	case '[':
		t.inClass = true
		t.keep(1)
		if strings.HasPrefix(t.rest, "^") {
			t.keep(1)
		}
		if strings.HasPrefix(t.rest, "]") {
			t.replace(1, `\]`)
		}
	case '(':
		t.group()
	case '{':
		if m := pythonAtMost.FindStringSubmatch(t.rest); m != nil {
			t.replace(len(m[0]), "{0,"+m[1]+"}")
		} else {
			t.keep(1)
		}
	default:
		t.keep(1)
	}
}

func (t *translation) group() {
	if m := pythonFlags.FindStringSubmatch(t.rest); m != nil {
		// In Python 2 a flag holds for the whole pattern, wherever it stands.
		for _, flag := range m[1] {
			t.unicode = t.unicode || flag == 'u'
			if strings.ContainsRune("imsx", flag) {
				t.flags += string(flag)
			}
		}
		t.replace(len(m[0]), "")
	} else if m := pythonReference.FindStringSubmatch(t.rest); m != nil {
		t.replace(len(m[0]), `\k<`+m[1]+`>`)
	} else if strings.HasPrefix(t.rest, "(?P<") {
		t.replace(4, "(?<")
	} else {
		t.keep(1)
	}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
