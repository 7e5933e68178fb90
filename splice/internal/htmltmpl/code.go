package htmltmpl

import (
	"errors"
	"html/template"
	"io"
	"sort"
	"strconv"
	"strings"
)

// code is html/template source that remembers where each piece of it came from.
type code struct {
	pieces []piece
	opened position // of the last tag
	split  position // of the last conditional whose branches did not meet
	inLoop bool     // the code is the body of a loop
}

type piece struct {
	kind  pieceKind
	text  string
	at    position
	depth int // 1 if it opens a block, -1 if it closes one
}

type pieceKind uint8

const (
	literalPiece pieceKind = iota
	verbatimPiece
	actionPiece
)

func (out *code) literal(at position, s string)  { out.put(piece{literalPiece, s, at, 0}) }
func (out *code) verbatim(at position, s string) { out.put(piece{verbatimPiece, s, at, 0}) }
func (out *code) action(at position, s string)   { out.block(at, s, 0) }

func (out *code) block(at position, s string, depth int) { out.put(piece{actionPiece, s, at, depth}) }

func (out *code) put(p piece) {
	if p.text != "" {
		out.pieces = append(out.pieces, p)
	}
}

func (out *code) add(more *code) {
	out.pieces = append(out.pieces, more.pieces...)
	if more.opened.line > 0 {
		out.opened = more.opened
	}
	if more.split.line > 0 {
		out.split = more.split
	}
}

// branches writes the conditional n.
func (out *code) branches(n node, yes, no *code) {
	n.escape = escapeNone
	test := n.call("Has")
	if len(yes.pieces) == 0 {
		test, yes, no = "not ("+test+")", no, yes
	}
	out.block(n.at, "if "+test, 1)
	out.add(yes)
	if len(no.pieces) > 0 {
		out.block(n.at, "else", 0)
		out.add(no)
	}
	out.block(n.at, "end", -1)
}

// loneBrace writes a brace that must not join the one after it. An empty comment parts them in
// any context, where a printed string would be escaped.
const loneBrace = "{ {{- /**/}}"

func (out *code) String() string {
	var source, run strings.Builder
	for i, p := range out.pieces {
		if p.kind == actionPiece {
			source.WriteString("{{" + p.text + "}}")
			continue
		}
		if run.WriteString(p.text); i+1 < len(out.pieces) && out.pieces[i+1].kind == p.kind {
			continue
		}
		text := run.String()
		run.Reset()
		if p.kind == verbatimPiece {
			source.WriteString("{{verbatim " + quote(text) + "}}")
			continue
		}
		for j := range len(text) {
			if text[j] == '{' && (j+1 == len(text) || text[j+1] == '{') {
				source.WriteString(loneBrace)
			} else {
				source.WriteByte(text[j])
			}
		}
	}
	return source.String()
}

// quote writes s as a string constant, keeping its lines where it can.
func quote(s string) string {
	if strconv.CanBackquote(strings.ReplaceAll(s, "\n", "")) {
		return "`" + s + "`"
	}
	return strconv.Quote(s)
}

// compile returns the template, escaped and ready to run.
func (out *code) compile() (*template.Template, error) {
	t, err := build(out.String())
	if err == nil {
		return t, nil
	}
	var fault *template.Error
	if !errors.As(err, &fault) {
		return nil, out.pieces[0].at.errorf("%w", err)
	}
	// html/template gives no place for many faults, so find the shortest start that has this one.
	n := sort.Search(len(out.pieces)-1, func(last int) bool {
		start, depth := code{pieces: out.pieces[: last+1 : last+1]}, 0
		for _, p := range start.pieces {
			depth += p.depth
		}
		_, err := build(start.String() + strings.Repeat("{{end}}", depth))
		var same *template.Error
		return errors.As(err, &same) && same.ErrorCode == fault.ErrorCode && same.Description == fault.Description
	})
	return nil, out.pieces[n].at.errorf("values cannot be escaped safely here: %s", fault.Description)
}

func build(source string) (*template.Template, error) {
	// An empty source would leave the template undefined.
	t, err := template.New("page").Funcs(Funcs()).Parse(`{{verbatim ""}}` + source)
	if err != nil {
		return nil, err
	}
	return t, t.Execute(io.Discard, page{}) // escaping happens on the first run
}
