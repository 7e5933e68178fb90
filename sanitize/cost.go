package sanitize

import "strings"

// HTML's parsing rules copy every unclosed formatting element into each later paragraph, so a
// few kilobytes can become gigabytes. x/net/html also pays at every tag for the longest attribute
// list that it has seen. It cannot be stopped halfway, so the cost is estimated beforehand, in
// bytes, and held in step with the input.
const (
	nodeCost    = 128 // about the size of an html.Node
	costPerByte = 32
	freeCost    = 16 << 20 // so that no post of ordinary size is refused for being sloppy
)

var formatting = set("a b big code em font i nobr s small strike strong tt u")

// An estimate errs on the high side: whatever looks like a start tag counts, even in a comment,
// and an element is closed only by an end tag that matches it in perfect order.
type estimate struct {
	open   []openTag
	copies map[string]int // how often each formatting tag is open
	load   load
	fixed  int // what attributes add to every later tag
	total  int64
}

// A load is the cost of reopening the unclosed elements, of which only one link is ever reopened,
// and how many of them the parser looks through at a tag.
type load struct{ link, others, depth int }

// selfEnding elements are closed by the next of their kind, so leaving them open nests nothing.
var selfEnding = set("p li dd dt td th tr option")

type openTag struct {
	name, counted string // counted is the key in copies
	before        load
}

func checkCost(s string) error {
	budget := freeCost + costPerByte*int64(len(s))
	if tags := int64(strings.Count(s, "<")); tags*(int64(len(s))+tags*nodeCost) <= budget {
		return nil
	}
	e := estimate{copies: make(map[string]int)}
	covered := 0 // an end tag before this offset may be part of another tag
	for i := 0; ; i++ {
		next := strings.IndexByte(s[i:], '<')
		if next < 0 {
			return nil
		}
		i += next
		tag, name, bare := scanTag(s[i:])
		if closing := strings.HasPrefix(tag, "</"); !closing || name == "" {
			e.start(tag, name)
		} else if i < covered || !e.end(name) {
			e.total += int64(e.load.link + e.load.others + 2*e.load.depth)
		}
		covered = max(covered, i+len(tag))
		e.fixed = max(e.fixed, bare/32) // clearing a table is far cheaper than building a node
		if e.total += int64(len(tag) + e.fixed); e.total > budget {
			return e.cause()
		}
	}
}

func (e *estimate) cause() error {
	depth := 0
	for _, n := range e.copies {
		depth += n
	}
	if depth >= maxDepth {
		return errTooDeep
	}
	return errUnclosed
}

func (e *estimate) start(tag, name string) {
	if name == "span" {
		// It closes nothing, and highlighted code has thousands.
		e.push(openTag{name: name, before: e.load})
		return
	}
	e.total += int64(e.load.link + e.load.others + e.load.depth/2)
	if voids[name] || tag == "<" {
		return
	}
	t := openTag{name: name, before: e.load}
	switch {
	case name == "a":
		e.load.link = max(e.load.link, len(tag)+nodeCost)
	case name == "html":
		e.fixed += len(tag) // each one's attributes are merged with all before
	case name == "object" || name == "applet" || name == "marquee" || name == "template":
		e.load.others++ // unclosed, each lengthens a list that the parser searches
	case formatting[name]:
		// The parser keeps at most three that are the same.
		t.counted = tag
		if e.copies[tag]++; e.copies[tag] <= 3 {
			e.load.others += len(tag) + nodeCost
		}
	}
	e.push(t)
}

func (e *estimate) push(t openTag) {
	e.open = append(e.open, t)
	if t.name != "" && !selfEnding[t.name] {
		e.load.depth = min(e.load.depth+1, maxDepth)
	}
}

func (e *estimate) end(name string) bool {
	last := len(e.open) - 1
	if last < 0 || e.open[last].name != name {
		return false
	}
	if tag := e.open[last].counted; tag != "" {
		e.copies[tag]--
	}
	e.load, e.open = e.open[last].before, e.open[:last]
	return true
}

// scanTag returns the tag that s starts with, its name, and how many of its bytes are outside
// attribute values. A comment has no name, so nothing closes it.
func scanTag(s string) (tag, name string, bare int) {
	from := 1
	if strings.HasPrefix(s, "</") {
		from = 2
	}
	if from == len(s) || !isLetter(s[from]) {
		if hasAnyPrefix(s, []string{"<!", "<?", "</"}) {
			return s[:2], "", 0
		}
		return "<", "", 0
	}
	i := from
	for i < len(s) && !isSpace(s[i]) && s[i] != '/' && s[i] != '>' {
		i++
	}
	name = strings.ToLower(s[from:i])
	for named := false; i < len(s) && s[i] != '>'; bare++ {
		if c := s[i]; c == '=' && named {
			i, named = skipValue(s, i+1), false
		} else {
			i, named = i+1, c != '/' && (named || !isSpace(c))
		}
	}
	return s[:min(i+1, len(s))], name, bare
}

func skipValue(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	if i < len(s) && (s[i] == '"' || s[i] == '\'') {
		if end := strings.IndexByte(s[i+1:], s[i]); end >= 0 {
			return i + end + 2
		}
		return len(s)
	}
	for i < len(s) && !isSpace(s[i]) && s[i] != '>' {
		i++
	}
	return i
}
