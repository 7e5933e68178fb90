package htmltmpl

import (
	"html"
	"net/url"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/sanitize"
)

// Vars holds the variables of a template, or of one pass of a loop.
type Vars map[string]Value

// A Value is text, markup or a loop. Empty text and a loop of no passes are false in a
// condition, as is the zero Value. The text "0" is true.
type Value struct {
	kind kind
	text string
	rows []Vars
	lazy func() string
}

type kind uint8

const (
	textKind kind = iota
	htmlKind
	numberKind // a loop, or a fact about the current pass
)

// Text returns the value for plain text.
func Text(s string) Value { return Value{text: s} }

// Lazy returns the value for plain text that is asked for only if a template reads it.
func Lazy(text func() string) Value { return Value{lazy: text} }

// HTML returns the value for markup, which must have been sanitized.
func HTML(s string) Value { return Value{kind: htmlKind, text: s} }

// Loop returns the value for a TMPL_LOOP. As a TMPL_VAR it prints the number of rows.
func Loop(rows []Vars) Value {
	v := number(len(rows))
	v.rows = rows
	return v
}

func number(n int) Value { return Value{kind: numberKind, text: strconv.Itoa(n)} }

func flag(set bool) Value {
	if set {
		return number(1)
	}
	return number(0)
}

func (v Value) isSet() bool { return v.text != "" && (v.kind != numberKind || v.text != "0") }

func (v Value) hasTags() bool { return v.kind == htmlKind && strings.Contains(v.text, "<") }

// asText returns v as text.
func (v Value) asText() string {
	switch {
	case v.hasTags():
		return sanitize.Text(v.text)
	case v.kind == htmlKind:
		return html.UnescapeString(v.text)
	}
	return v.text
}

// markup returns v as HTML.
func (v Value) markup() string {
	if v.kind == htmlKind {
		return v.text
	}
	return html.EscapeString(v.text)
}

// A scope is where variables are looked up: the top of a template, or one pass of a loop.
// It is the dot of a translation, which calls its exported methods.
type scope struct {
	vars        Vars
	outer       *scope
	pass, total int // from 1; zero outside loops
	global      bool
	encoded     bool
}

// Global is GLOBAL="1": a variable that the pass lacks is looked for outside the loop.
func (s *scope) Global() *scope {
	c := *s
	c.global = true
	return &c
}

// Encoded is ESCAPE="URL".
func (s *scope) Encoded() *scope {
	c := *s
	c.encoded = true
	return &c
}

// Has is the condition of a TMPL_IF.
func (s *scope) Has(name string) bool { return s.value(name).isSet() }

// Loop returns the passes of a TMPL_LOOP.
func (s *scope) Loop(name string) []*scope {
	v := s.value(name)
	if v.rows == nil && name != "" {
		v = s.value(strings.ToUpper(name[:1]) + strings.ToLower(name[1:]))
	}
	passes := make([]*scope, len(v.rows))
	for i, row := range v.rows {
		passes[i] = &scope{vars: row, outer: s, pass: i + 1, total: len(v.rows)}
	}
	return passes
}

func (s *scope) value(name string) Value {
	v := s.lookup(name)
	if v.lazy != nil {
		v = Text(v.lazy())
	}
	if s.encoded {
		return Text(url.QueryEscape(v.asText()))
	}
	return v
}

func (s *scope) lookup(name string) Value {
	if s.pass > 0 && strings.HasPrefix(name, "__") {
		return s.magic(strings.ToUpper(name))
	}
	for in := s; in != nil; in = in.outer {
		if v, ok := in.vars[name]; ok {
			return v
		}
		// The names of config options are lower-cased, however the operator spells them.
		if v, ok := in.vars[strings.ToLower(name)]; ok || !s.global {
			return v
		}
	}
	return Value{}
}

func (s *scope) magic(name string) Value {
	inner := s.pass > 1 && s.pass < s.total
	switch name {
	case "__FIRST__":
		return flag(s.pass == 1)
	case "__LAST__":
		return flag(s.pass == s.total)
	case "__INNER__":
		return flag(inner)
	case "__ODD__":
		return flag(s.pass%2 == 1)
	case "__PASS__":
		return number(s.pass)
	case "__PASSTOTAL__":
		return number(s.total)
	}
	if every, err := strconv.Atoi(strings.TrimPrefix(name, "__EVERY__")); err == nil && every > 0 {
		return flag(inner && s.pass%every == 0)
	}
	return Value{}
}
