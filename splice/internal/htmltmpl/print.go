package htmltmpl

import (
	"fmt"
	"html"
	"html/template"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Funcs returns the functions that the source from Native calls.
func Funcs() template.FuncMap {
	return template.FuncMap{
		"venus": func(vars Vars) *scope { return &scope{vars: vars} },
		// These two carry the author's own text where html/template would drop or refuse it.
		"verbatim":     func(s string) template.HTML { return template.HTML(s) },
		"verbatimAttr": func(s string) template.HTMLAttr { return template.HTMLAttr(s) },
	}
}

// Markup is for the body of a page.
func (s *scope) Markup(name string) template.HTML { return template.HTML(s.value(name).markup()) }

// Text is for places that hold no tags. html/template escapes it.
func (s *scope) Text(name string) string { return s.value(name).asText() }

// Source is for places that carry markup as text.
func (s *scope) Source(name string) string { return s.value(name).text }

// Escaped is ESCAPE="HTML" in the body of a page: tags show, but a title without any is not
// escaped a second time.
func (s *scope) Escaped(name string) string {
	v := s.value(name)
	if v.hasTags() {
		return v.text
	}
	return v.asText()
}

// URL is for the start of an address, where html/template would allow only http and mailto.
func (s *scope) URL(name string) template.URL { return template.URL(safeURL(s.Text(name))) }

var word = regexp.MustCompile(`^[a-zA-Z0-9]+$`)

// Word is for the inside of a tag, where only a harmless name such as "selected" can stand.
func (s *scope) Word(name string) template.HTMLAttr {
	if text := s.Text(name); word.MatchString(text) && attrKindOf(text) == textAttr {
		return template.HTMLAttr(text)
	}
	return ""
}

// The remaining methods are for verbatim stretches, whose language html/template does not see.

// Comment is for an HTML comment.
func (s *scope) Comment(name string) template.HTML { return template.HTML(inComment(s.Text(name))) }

// Instruction is for <?…?>, which a server may run as PHP.
func (s *scope) Instruction(name string) template.HTML {
	return template.HTML(keepWords(s.Text(name), " .,:/-_@", func(r rune) string { return fmt.Sprintf("&#%d;", r) }))
}

// InString is for the inside of a JavaScript or JSON string.
func (s *scope) InString(name string) template.HTML { return template.HTML(inString(s.Source(name))) }

// InMarkupString is InString for a script that writes its strings into the page.
func (s *scope) InMarkupString(name string) template.HTML {
	return template.HTML(inString(s.value(name).markup()))
}

var literal = regexp.MustCompile(`^(-?\d+(\.\d+)?|true|false)$`)

// Literal is for a script, outside its strings: a number or truth value, or else a string.
func (s *scope) Literal(name string) template.HTML {
	text := s.Source(name)
	if !literal.MatchString(text) {
		text = `"` + inString(text) + `"`
	}
	return template.HTML(text)
}

// Style is for a style sheet.
func (s *scope) Style(name string) template.HTML { return template.HTML(inStyle(s.Text(name))) }

// Line is for a text file. A value stays on its line, and cannot drive a terminal.
func (s *scope) Line(name string) template.HTML {
	return template.HTML(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s.Text(name)))
}

// Cell is for a quoted field of a CSV file.
func (s *scope) Cell(name string) template.HTML {
	return template.HTML(strings.ReplaceAll(string(s.Line(name)), `"`, `""`))
}

// QuotedCell is for a field of a CSV file that the template does not quote.
func (s *scope) QuotedCell(name string) template.HTML {
	cell := s.Cell(name)
	if strings.ContainsAny(string(cell), `",;`) {
		return `"` + cell + `"`
	}
	return cell
}

var (
	scheme = regexp.MustCompile(`^[^/?#]*:`)
	// safeStart is a list of what is allowed, not of what is not, because two variables side by
	// side could spell "javascript:" between them.
	safeStart = regexp.MustCompile(`^(?i:(https?|ftps?|sftp|mailto|xmpp|webcals?|gemini|gopher|ircs?|matrix|` +
		`news|nntp|tel|sms|sips?|geo|magnet|ipfs|ipns|git|ssh|svn|rsync|ivo|doi|urn|tag|at|acct):|` +
		`feed:(//|https?:)|data:image/(png|gif|jpeg|webp|avif)[;,])`)
)

// safeURL returns address, or a link to nowhere if following it could run a script.
func safeURL(address string) string {
	address = strings.TrimSpace(address)
	if scheme.MatchString(address) && !safeStart.MatchString(address) {
		return "#"
	}
	return address
}

// inComment leaves no hyphen where it could pair up with another.
func inComment(s string) string {
	s = strings.ReplaceAll(html.EscapeString(s), "--", "&#45;&#45;")
	if rest, ok := strings.CutPrefix(s, "-"); ok {
		s = "&#45;" + rest
	}
	if rest, ok := strings.CutSuffix(s, "-"); ok {
		s = rest + "&#45;"
	}
	return s
}

// inString leaves nothing that calls, assigns or quotes, so the result does no harm even where
// a script was misread and it lands outside a string. Nor does it leave a percent sign, which a
// javascript: address would decode.
func inString(s string) string {
	return keepWords(s, " .,:-_#@!?", func(r rune) string {
		if r == '/' {
			return `\/`
		}
		if high, low := utf16.EncodeRune(r); high != unicode.ReplacementChar {
			return fmt.Sprintf(`\u%04x\u%04x`, high, low)
		}
		return fmt.Sprintf(`\u%04x`, r)
	})
}

func inStyle(s string) string {
	return keepWords(s, " .,:/-_#%?=+", func(r rune) string { return fmt.Sprintf(`\%x `, r) })
}

// keepWords replaces all but letters, digits and the characters of keep.
func keepWords(s, keep string, replace func(rune) string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(keep, r) {
			b.WriteRune(r)
		} else {
			b.WriteString(replace(r))
		}
	}
	return b.String()
}
