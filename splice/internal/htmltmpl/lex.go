package htmltmpl

import (
	"errors"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"strings"
)

// maxSource bounds a template with its includes, which can multiply each other.
const maxSource = 16 << 20

var (
	// As in htmltmpl, a directive takes with it the indentation before it and one newline after it.
	directive = regexp.MustCompile(`(?im)(?:^[ \t]+)?<(?:!--\s*)?(/?)TMPL_([a-z]+)([^<>]*)>\n?`)
	unclosed  = regexp.MustCompile(`(?i)</?TMPL_[a-z]+`)
	comment   = regexp.MustCompile(`### .*`)
	parameter = regexp.MustCompile(`(?:(\w+)\s*=\s*)?("[^"]*"|'[^']*'|\S+)`)
)

// A position is a line of one of the user's files.
type position struct {
	file string
	line int
}

func (p position) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", p.file, p.line, fmt.Errorf(format, args...))
}

// after returns the position that text, starting at p, leads to.
func (p position) after(text string) position {
	p.line += strings.Count(text, "\n")
	return p
}

// A lexer turns a template and its includes into one flat list, since a block may begin in one
// file and end in another.
type lexer struct {
	root    string
	include func(name string) (string, error)
	hash    hash.Hash
	tokens  []node
	files   []string
	reading []string
	size    int
}

func (l *lexer) file(path, source string) error {
	if !slices.Contains(l.files, path) {
		l.files = append(l.files, path)
	}
	l.reading = append(l.reading, path)
	defer func() { l.reading = l.reading[:len(l.reading)-1] }()
	l.size += len(source)
	fmt.Fprintf(l.hash, "%d:%s", len(source), source)

	source = strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
	source = comment.ReplaceAllString(source, "")
	at, from := position{path, 1}, 0
	for _, m := range directive.FindAllStringSubmatchIndex(source, -1) {
		if err := l.literal(at, source[from:m[0]]); err != nil {
			return err
		}
		at = at.after(source[from:m[0]])
		if err := l.directive(at, strings.ToUpper(source[m[2]:m[3]]+source[m[4]:m[5]]), source[m[6]:m[7]]); err != nil {
			return err
		}
		at, from = at.after(source[m[0]:m[1]]), m[1]
	}
	return l.literal(at, source[from:])
}

func (l *lexer) literal(at position, text string) error {
	if m := unclosed.FindStringIndex(text); m != nil {
		return at.after(text[:m[0]]).errorf("%s lacks its closing >", text[m[0]:m[1]])
	}
	if text != "" {
		l.tokens = append(l.tokens, node{op: opText, at: at, text: text})
	}
	return nil
}

func (l *lexer) directive(at position, verb, params string) error {
	n := node{at: at, verb: verb}
	switch verb {
	case "BOUNDARY": // divides output into parts, which Venus never asked for
		return nil
	case "ELSE":
		n.op = opElse
	case "/IF", "/UNLESS", "/LOOP":
		n.op = opEnd
	case "VAR":
		n.op = opVar
	case "IF", "UNLESS":
		n.op = opIf
	case "LOOP":
		n.op = opLoop
	case "INCLUDE":
	default:
		return at.errorf("unknown directive %s", tag(verb))
	}
	if n.op != opElse && n.op != opEnd {
		if n.setParameters(params); n.name == "" {
			return at.errorf("%s needs a name", tag(verb))
		}
	}
	if verb == "INCLUDE" {
		return l.included(at, n.name)
	}
	l.tokens = append(l.tokens, n)
	return nil
}

// tag spells a directive for a message.
func tag(verb string) string {
	if name, closing := strings.CutPrefix(verb, "/"); closing {
		return "</TMPL_" + name + ">"
	}
	return "<TMPL_" + verb + ">"
}

// setParameters is as lenient as htmltmpl, which passes over what it does not know.
func (n *node) setParameters(params string) {
	params = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(params), "--"), "/")
	for _, m := range parameter.FindAllStringSubmatch(params, -1) {
		value := strings.Trim(m[2], `"'`)
		switch strings.ToUpper(m[1]) {
		case "", "NAME":
			if n.name == "" {
				n.name = value
			}
		case "ESCAPE":
			n.escape = escapes[strings.ToUpper(value)]
		case "GLOBAL":
			n.global = value == "1"
		}
	}
}

func (l *lexer) included(at position, name string) error {
	path := includePath(l.root, name)
	var source string
	var err error
	switch {
	case l.include == nil:
		err = errors.New("this template has no folder of includes")
	case slices.Contains(l.reading, path):
		err = errors.New("it includes itself")
	case l.size > maxSource:
		err = fmt.Errorf("the template is past the limit of %d MiB", maxSource>>20)
	default:
		source, err = l.include(name)
	}
	if err != nil {
		return at.errorf("cannot include %s: %w", name, err)
	}
	return l.file(path, source)
}

// text returns the template without its directives.
func (l *lexer) text() string {
	var b strings.Builder
	for _, n := range l.tokens {
		b.WriteString(n.text)
	}
	return b.String()
}
