package htmltmpl

import (
	"regexp"
	"strings"
)

const space = " \t\n\f\r"

var (
	tagStart   = regexp.MustCompile(`^</?[a-zA-Z][^\s/>"'<=]*`)
	wholeTag   = regexp.MustCompile(`^(?:[^>"']|"[^"]*"|'[^']*')*>`)
	attrName   = regexp.MustCompile(`^[^\s/>][^\s/>=]*`)
	plainValue = regexp.MustCompile("^[^\\s\"'<>=`]+[\\s>]")
	commentEnd = regexp.MustCompile(`--!?>`)
)

// text translates a run of the template's own text, and returns the context after it.
func (out *code) text(c context, at position, s string) context {
	for s != "" {
		var n int
		switch c.place {
		case inBody:
			c, n = out.body(at, s)
		case inTag, afterAttrName, beforeAttrValue:
			c, n = out.tag(c, at, s)
		case inAttrValue:
			c, n = out.attrValue(c, at, s)
		case inElementText:
			if n = indexEndTag(s, c.element); n < len(s) {
				c = context{}
			}
			out.literal(at, s[:n])
		default:
			c, n = skipVerbatim(c, s)
			out.verbatim(at, s[:n])
		}
		at, s = at.after(s[:n]), s[n:]
	}
	return c
}

// body, like tag and attrValue, translates the start of s and returns how much that was.
func (out *code) body(at position, s string) (context, int) {
	literal := func(c context, n int) (context, int) { out.literal(at, s[:n]); return c, n }
	verbatim := func(c context, n int) (context, int) { out.verbatim(at, s[:n]); return c, n }
	start := strings.IndexByte(s, '<')
	switch {
	case start < 0:
		return literal(context{}, len(s))
	case start > 0:
		return literal(context{}, start)
	case s == "<" || s == "</":
		// html/template escapes these, lest the variable after them become a tag.
		return literal(context{}, len(s))
	case strings.HasPrefix(s, "<!-->") || strings.HasPrefix(s, "<!--->"):
		return verbatim(context{}, strings.IndexByte(s, '>')+1)
	case strings.HasPrefix(s, "<!--"):
		return verbatim(context{place: inHTMLComment}, len("<!--"))
	case hasPrefixFold(s, "<!doctype") && strings.Count(s[:strings.IndexByte(s, '>')+1], "<") == 1:
		return literal(context{}, strings.IndexByte(s, '>')+1)
	case strings.HasPrefix(s, "<?"):
		return verbatim(context{place: inInstruction}, len("<?"))
	}
	name := tagStart.FindString(s)
	if name == "" {
		if s[1] == '!' || s[1] == '/' {
			return verbatim(context{place: inDeclaration}, len("<!"))
		}
		return verbatim(context{}, len("<"))
	}
	out.opened = at
	switch element := strings.ToLower(name[1:]); element {
	case "script", "style":
		if n := len(wholeTag.FindString(s)); n > 0 && !hasPrefixFold(s[n:], "</"+element) {
			if element == "style" {
				return verbatim(context{place: inStyleSheet, element: element}, n)
			}
			return verbatim(context{place: inScript, element: element}, n)
		}
		fallthrough
	case "title", "textarea":
		return literal(context{place: inTag, element: element}, len(name))
	}
	return literal(context{place: inTag}, len(name))
}

func (out *code) tag(c context, at position, s string) (context, int) {
	n := 1
	switch {
	case strings.IndexByte(space, s[0]) >= 0:
	case s[0] == '>':
		if c = (context{element: c.element}); c.element != "" {
			c.place = inElementText
		}
	case c.place == beforeAttrValue && (s[0] == '"' || s[0] == '\''):
		c.place, c.quote = inAttrValue, s[0]
	case c.place == beforeAttrValue:
		if n = len(plainValue.FindString(s)) - 1; n < 0 {
			return out.addQuote(c, at), 0
		}
		c = context{place: inTag, element: c.element}
	case c.place == afterAttrName && s[0] == '=':
		c.place = beforeAttrValue
	case s[0] == '/':
		c = context{place: inTag, element: c.element}
	default:
		name := attrName.FindString(s)
		c.place, c.attr, n = afterAttrName, attrKindOf(name), len(name)
		if strings.ContainsAny(name, `"'<=`) {
			// A doubled quote or the like: browsers shrug, but html/template would refuse the page.
			out.action(at, "verbatimAttr "+quote(name))
			return c, n
		}
	}
	out.literal(at, s[:n])
	return c, n
}

// addQuote opens a quote around an unquoted attribute value, which could otherwise be neither
// empty nor hold an equals sign.
func (out *code) addQuote(c context, at position) context {
	out.literal(at, `"`)
	c.place, c.quote = inAttrValue, ' '
	return c
}

func (out *code) attrValue(c context, at position, s string) (context, int) {
	ends := string(c.quote)
	if c.quote == ' ' {
		ends = space + ">"
	}
	value, end := s, strings.IndexAny(s, ends)
	if end >= 0 {
		value = s[:end]
	}
	if start := strings.TrimLeft(value, space); c.attr == urlAttr && c.url == urlStart && start != "" {
		if c.url = urlRest; hasPrefixFold(start, "javascript:") {
			c.url = urlScript
		}
	}
	if c.quote == ' ' {
		value = strings.ReplaceAll(value, `"`, "&#34;")
	}
	out.literal(at, value)
	switch {
	case end < 0:
		return c, len(s)
	case c.quote == ' ':
		out.literal(at, `"`)
	default:
		out.literal(at, ends)
		end++
	}
	return context{place: inTag, element: c.element}, end
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// startsTag reports whether s starts with a tag such as "</script", and not a longer name.
func startsTag(s, tag string) bool {
	return len(s) > len(tag) && hasPrefixFold(s, tag) && strings.IndexByte(space+"/>", s[len(tag)]) >= 0
}

// indexEndTag returns where the end tag of element starts, or len(s).
func indexEndTag(s, element string) int {
	for i := range len(s) {
		if s[i] == '<' && element != "" && startsTag(s[i:], "</"+element) {
			return i
		}
	}
	return len(s)
}
