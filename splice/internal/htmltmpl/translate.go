package htmltmpl

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxRework bounds, in bytes of template, the work of moving text into branches, which
// doubles with each conditional that leaves a tag in a different state.
const maxRework = 2 << 20

var (
	writesToPage = regexp.MustCompile(`document\.write|(inner|outer|insertAdjacent)HTML|\.html\(`)
	firstPlace   = map[format]place{
		scriptFormat: inScript, styleFormat: inStyleSheet, textFormat: inTextFile, csvFormat: inCSVFile,
	}
)

type translator struct {
	scriptsWrite bool
	budget       int
}

// A condition is what a TMPL_IF tests.
type condition struct {
	name   string
	global bool
}

// facts holds the conditions that the enclosing branches have decided.
type facts map[condition]bool

func (f facts) with(c condition, set bool) facts {
	more := facts{c: set}
	maps.Copy(more, f)
	return more
}

// translate turns a template, whose own text is text, into html/template source.
func translate(nodes []node, f format, text string) (*code, error) {
	t := translator{scriptsWrite: writesToPage.MatchString(text), budget: maxRework + size(nodes)}
	out := new(code)
	if len(nodes) == 0 {
		return out, nil
	}
	out.block(nodes[0].at, "with venus .Venus", 1)
	end, err := t.list(out, nodes, context{place: firstPlace[f]}, nil)
	if err != nil {
		return nil, err
	}
	if end.place == undecided {
		return nil, out.split.errorf("one branch of this conditional leaves a tag, quote or comment open to the end of the file")
	}
	if end.place != inBody && end.place < inHTMLComment {
		return nil, out.opened.errorf("this tag or element is never closed")
	}
	out.block(nodes[len(nodes)-1].at, "end", -1)
	return out, nil
}

// size is the cost of translating nodes once.
func size(nodes []node) (n int) {
	for _, child := range nodes {
		n += child.cost() + size(child.body) + size(child.otherwise)
	}
	return n
}

func (n node) cost() int { return 16 + len(n.text) }

func (t *translator) list(out *code, nodes []node, c context, known facts) (context, error) {
	for len(nodes) > 0 {
		n := nodes[0]
		nodes = nodes[1:]
		if t.budget -= n.cost(); t.budget < 0 {
			return c, n.at.errorf("too many conditionals here leave a tag or quote open: close it inside each branch")
		}
		var err error
		switch n.op {
		case opText:
			c = out.text(c, n.at, n.text)
		case opVar:
			c = t.variable(out, n, c)
		case opIf:
			c, nodes, err = t.conditional(out, n, nodes, c, known)
		case opLoop:
			c, err = t.loop(out, n, c)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

// call spells a call of a method of scope for n's variable.
func (n node) call(method string) string {
	call := "." + method + " " + strconv.Quote(n.name)
	if n.escape == escapeURL {
		call = ".Encoded" + call
	}
	if n.global {
		call = ".Global" + call
	}
	return call
}

func (t *translator) variable(out *code, n node, c context) context {
	if c.place == beforeAttrValue {
		c = out.addQuote(c, n.at)
	}
	call := n.call(c.method(n.escape, t.scriptsWrite))
	switch {
	case c.place == inAttrValue && c.attr == documentAttr:
		call += " | print" // as a string it is escaped, where markup would lose its tags
	case c.place == inTag:
		c.place = afterAttrName
	}
	out.action(n.at, call)
	return c
}

// conditional translates n, and returns the nodes of rest that it has left.
//
// html/template wants both branches to end in one context. Where they do not, what follows moves
// into each of them, more tags each time, until they do. Inside a branch the condition is known, so
// a second conditional that closes what the first one opened falls away.
func (t *translator) conditional(out *code, n node, rest []node, c context, known facts) (context, []node, error) {
	test := condition{n.name, n.global}
	for tags := 1; ; tags *= 2 {
		var yes, no code
		var err error
		var ends [2]context
		set, decided := known[test]
		if !decided || set {
			if ends[0], err = t.list(&yes, n.body, c, known.with(test, true)); err != nil {
				return c, nil, err
			}
		}
		if !decided || !set {
			if ends[1], err = t.list(&no, n.otherwise, c, known.with(test, false)); err != nil {
				return c, nil, err
			}
		}
		end := ends[0]
		switch {
		case decided && !set:
			end = ends[1]
		case !decided && (ends[0] != ends[1] || !end.settled()):
			end = context{place: undecided}
		}
		if end.place == undecided && len(rest) > 0 {
			var moved []node
			moved, rest = throughTagEnds(rest, tags)
			n.body, n.otherwise = slices.Concat(n.body, moved), slices.Concat(n.otherwise, moved)
			continue
		}
		if decided {
			out.add(&yes)
			out.add(&no)
		} else {
			out.branches(n, &yes, &no)
		}
		if end.place == undecided {
			out.split = n.at
			if ends[0] == ends[1] && ends[0].place != undecided && c.place == inAttrValue && out.inLoop {
				end = ends[0] // nothing follows in this pass, so html/template has the last word
			}
		}
		return end, rest, nil
	}
}

// throughTagEnds splits nodes after so many ">" of their own text.
func throughTagEnds(nodes []node, count int) (head, rest []node) {
	for i, n := range nodes {
		end := 0
		for ; count > 0 && strings.Contains(n.text[end:], ">"); count-- {
			end += strings.IndexByte(n.text[end:], '>') + 1
		}
		if count == 0 {
			first, second := n, n
			first.text = n.text[:end]
			second.text, second.at = n.text[end:], n.at.after(first.text)
			if rest = nodes[i+1:]; second.text != "" {
				rest = slices.Concat([]node{second}, rest)
			}
			return append(nodes[:i:i], first), rest
		}
	}
	return nodes, nil
}

func (t *translator) loop(out *code, n node, c context) (context, error) {
	out.block(n.at, "range "+n.call("Loop"), 1)
	for i, nodes := range [][]node{n.body, n.otherwise} {
		if i > 0 && len(nodes) > 0 {
			out.block(n.at, "else", 0)
		}
		pass := code{inLoop: true}
		end, err := t.list(&pass, nodes, c, nil)
		if err != nil {
			return c, err
		}
		if end.url = c.url; end != c {
			return c, n.at.errorf("<TMPL_LOOP %s> starts and ends on different sides of a tag, quote or comment", n.name)
		}
		out.add(&pass)
	}
	out.block(n.at, "end", -1)
	return c, nil
}
