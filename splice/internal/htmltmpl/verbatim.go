package htmltmpl

import "strings"

// skipVerbatim returns how much of s belongs to the verbatim stretch c, and the context after that.
func skipVerbatim(c context, s string) (context, int) {
	through := func(end string) (context, int) {
		if i := strings.Index(s, end); i >= 0 {
			return context{}, i + len(end)
		}
		return c, len(s)
	}
	switch c.place {
	case inHTMLComment:
		if m := commentEnd.FindStringIndex(s); m != nil {
			return context{}, m[1]
		}
	case inDeclaration:
		return through(">")
	case inInstruction:
		// PHP runs to "?>", but an XML declaration that lacks it still ends at ">".
		if strings.HasPrefix(s, "xml") {
			return through(">")
		}
		return through("?>")
	case inStyleSheet:
		if i := indexEndTag(s, c.element); i < len(s) {
			return context{}, endOfTag(s, i)
		}
	case inScript:
		return skipScript(c, s)
	case inCSVFile:
		if strings.Count(s, `"`)%2 == 1 {
			c.quote ^= '"'
		}
	}
	return c, len(s)
}

// endOfTag returns the offset after the tag that starts at i, or i if s does not hold all of it.
func endOfTag(s string, i int) int { return i + strings.IndexByte(s[i:], '>') + 1 }

// skipScript follows a script's strings and comments to its end tag. It takes a regular
// expression for code, which can cost a value its quotes but not its escaping: see inString.
func skipScript(c context, s string) (context, int) {
	for i := 0; i < len(s); i++ {
		rest := s[i:]
		if c.element != "" {
			switch {
			case strings.HasPrefix(rest, "<!--"):
				c.hidden = max(c.hidden, 1)
			case strings.HasPrefix(rest, "-->"):
				c.hidden = 0
			case c.hidden == 1 && startsTag(rest, "<script"):
				c.hidden = 2
			case startsTag(rest, "</script"):
				if c.hidden < 2 {
					return context{}, endOfTag(s, i)
				}
				c.hidden = 1
			}
		}
		switch {
		case c.quote == '*':
			if strings.HasPrefix(rest, "*/") {
				c.quote = 0
				i++
			}
		case s[i] == '\\' && !strings.HasPrefix(rest, `\<`):
			i++
		case s[i] == c.quote || s[i] == '\n' && c.quote != '`':
			c.quote = 0
		case c.quote != 0:
		case strings.HasPrefix(rest, "/*"):
			c.quote = '*'
			i++
		case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "<!--"):
			c.quote = '\n'
		case s[i] == '"' || s[i] == '\'' || s[i] == '`':
			c.quote = s[i]
		}
	}
	return c, len(s)
}
