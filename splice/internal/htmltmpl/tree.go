package htmltmpl

// maxDepth keeps recursion over the tree shallow. Real templates nest four or five deep.
const maxDepth = 100

type op uint8

const (
	opText op = iota
	opVar
	opIf
	opLoop
	opElse // only before nest
	opEnd  // only before nest
)

// An escape is the value of an ESCAPE parameter.
type escape uint8

const (
	escapeNone escape = iota
	escapeHTML
	escapeURL
)

var escapes = map[string]escape{"HTML": escapeHTML, "1": escapeHTML, "URL": escapeURL}

// A node is a run of the template's own text, or a directive.
type node struct {
	op     op
	at     position
	text   string
	verb   string // such as "UNLESS" or "/LOOP"
	name   string
	escape escape
	global bool
	// body is for a variable that is set, or for each pass of a loop; otherwise is for one that
	// is not. An UNLESS is an IF with the two exchanged.
	body, otherwise []node
}

// nest builds the tree of a flat list of tokens.
func nest(tokens []node) ([]node, error) {
	type block struct {
		node
		inElse bool
	}
	open := []block{{}}
	for _, n := range tokens {
		top := &open[len(open)-1]
		switch n.op {
		case opIf, opLoop:
			if len(open) > maxDepth {
				return nil, n.at.errorf("blocks are nested past the limit of %d", maxDepth)
			}
			open = append(open, block{n, n.verb == "UNLESS"})
			continue
		case opElse, opEnd:
			if len(open) == 1 {
				return nil, n.at.errorf("%s belongs to no open block", tag(n.verb))
			}
			if n.op == opElse {
				top.inElse = !top.inElse
				continue
			}
			// htmltmpl lets </TMPL_IF> and </TMPL_UNLESS> close each other, and templates do it.
			if (n.verb == "/LOOP") != (top.op == opLoop) {
				return nil, n.at.errorf("%s cannot close the %s of %s:%d", tag(n.verb), tag(top.verb), top.at.file, top.at.line)
			}
			n, open = top.node, open[:len(open)-1]
			top = &open[len(open)-1]
		}
		if top.inElse {
			top.otherwise = append(top.otherwise, n)
		} else {
			top.body = append(top.body, n)
		}
	}
	if last := open[len(open)-1]; len(open) > 1 {
		return nil, last.at.errorf("<TMPL_%s %s> is never closed", last.verb, last.name)
	}
	return open[0].body, nil
}
