package sanitize

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// becomeTeX makes n a formula as Pandoc writes one, which MathJax and KaTeX typeset as it is.
func becomeTeX(n *html.Node, tex string, display bool) {
	class, text := "math inline", `\(`+tex+`\)`
	if display {
		class, text = "math display", `\[`+tex+`\]`
	}
	become(n, "span", textNode(text))
	put(n, "class", class)
}

var texTypes = set("text/tex text/latex application/x-tex application/x-latex")

func isFormulaScript(n *html.Node) bool {
	if n == nil || n.DataAtom != atom.Script {
		return false
	}
	kind := strings.ToLower(strings.TrimSpace(get(n.Attr, "type")))
	return strings.HasPrefix(kind, "math/") || texTypes[kind]
}

// kramdown hides TeX from XML parsers with these.
var cdataRemover = strings.NewReplacer("% <![CDATA[", "", "%<![CDATA[", "", "<![CDATA[", "", "%]]>", "", "% ]]>", "", "]]>", "")

// scriptFormula keeps the formula in one of MathJax's scripts, and reports whether n was one.
func scriptFormula(n *html.Node) bool {
	if !isFormulaScript(n) {
		return false
	}
	kind, source := strings.ToLower(get(n.Attr, "type")), strings.TrimSpace(cdataRemover.Replace(textOf(n)))
	if next := skipBlank(n.NextSibling); source != "" && next != nil && next.DataAtom == atom.Noscript {
		drop(next) // the same formula
	}
	switch {
	case source == "":
	case strings.Contains(kind, "tex"):
		becomeTeX(n, source, strings.Contains(kind, "display"))
	case strings.Contains(kind, "/mml"):
		become(n, "span", textNode(Text(source)))
	default: // AsciiMath
		become(n, "code", textNode(source))
	}
	return true
}

// markTeX gives delimiters to the bare TeX that Discourse and others put in an element, and
// the usual ones to TeX between dollar signs.
func markTeX(n *html.Node) {
	if hasClass(n, "inline") || hasClass(n, "display") {
		return
	}
	only := n.FirstChild
	wrapper := n.DataAtom == atom.Span || n.DataAtom == atom.Div || n.DataAtom == 0 || n.DataAtom == atom.Code && n.Parent.DataAtom != atom.Pre
	if !wrapper || only == nil || only != n.LastChild || !isWords(only) { // it is typeset already
		if blocks[n.Data] {
			addClass(n, "display")
		} else {
			addClass(n, "inline")
		}
		return
	}
	tex, display := strings.TrimSpace(only.Data), n.DataAtom == atom.Div || isDisplayed(n)
	for _, d := range [...][2]string{{"$$", "$$"}, {`\[`, `\]`}, {"$", "$"}, {`\(`, `\)`}} {
		if len(tex) > 2*len(d[0]) && strings.HasPrefix(tex, d[0]) && strings.HasSuffix(tex, d[1]) {
			tex, display = tex[len(d[0]):len(tex)-len(d[1])], display || d[0] == "$$" || d[0] == `\[`
			break
		}
	}
	id := get(n.Attr, "id")
	becomeTeX(n, tex, display)
	put(n, "id", id)
}

// isDisplayed reports whether an element asks for its formula to have a line of its own.
func isDisplayed(n *html.Node) bool {
	return firstOf(n, []string{"display", "data-display", "data-katex-display"}) == "true" || has(n.Attr, "block") ||
		strings.Contains(strings.ToLower(get(n.Attr, "class")), "display")
}

// markBareTeX marks the TeX that kramdown and Hugo leave in a text: \(…\) anywhere, and \[…\]
// where it is the whole text, since in a sentence those are more often escaped brackets.
func (a *adapter) markBareTeX(text *html.Node) {
	const maxFormulas = 5000 // each takes a hundred times the memory of its delimiters
	if !strings.Contains(text.Data, `\`) || isInCode(text) {
		return
	}
	add := func(before, tex string, display bool) {
		a.bareTeX++
		formula := element("span")
		becomeTeX(formula, tex, display)
		text.Parent.InsertBefore(textNode(before), text)
		text.Parent.InsertBefore(formula, text)
	}
	if tex, ok := strings.CutPrefix(strings.TrimSpace(text.Data), `\[`); ok && strings.Index(tex, `\]`) == len(tex)-2 && len(tex) > 2 {
		add("", tex[:len(tex)-2], true)
		text.Data = ""
	}
	for a.bareTeX < maxFormulas {
		before, rest, _ := strings.Cut(text.Data, `\(`)
		tex, after, found := strings.Cut(rest, `\)`)
		if !found {
			return
		}
		add(before, tex, false)
		text.Data = after
	}
}

// keepMathML replaces a formula that comes in several forms with its MathML, if it has that.
func keepMathML(n *html.Node) {
	math := findElement(n, "math")
	if math == nil || math.Namespace != "math" {
		return
	}
	if isDisplayed(n) {
		put(math, "display", "block")
	}
	moveBefore(math, n.Parent, n)
	drop(n)
}

// mathJax2 chooses between a typeset formula and the script after it, which holds its TeX.
func mathJax2(n *html.Node) {
	script := skipBlank(n.NextSibling)
	if keepMathML(n); !isFormulaScript(script) {
		return
	}
	if n.Type == dropped {
		drop(script)
	}
	drop(n)
}

// dropPreview drops what MathJax shows until it has typeset the formula that follows.
func dropPreview(n *html.Node) {
	if next := skipBlank(n.NextSibling); isFormulaScript(next) ||
		next != nil && (strings.Contains(get(next.Attr, "class"), "MathJax") || hasClass(next, "MJXc-display")) && !hasClass(next, "MathJax_Preview") {
		drop(n)
	}
}

// dropSecondForm finds KaTeX's two forms where a feed has stripped their classes.
func dropSecondForm(n *html.Node) {
	if first := n.PrevSibling; first != nil && first.DataAtom == atom.Span && first.FirstChild != nil &&
		first.FirstChild.Namespace == "math" && get(n.Attr, "aria-hidden") == "true" {
		drop(n)
	}
}

// mathJaxGlyph writes out a character that MathJax leaves to a style sheet, as in class="mjx-c3C0".
func mathJaxGlyph(n *html.Node) {
	class, _, _ := strings.Cut(get(n.Attr, "class"), " ")
	if code, err := strconv.ParseInt(strings.TrimPrefix(class, "mjx-c"), 16, 32); err == nil && n.FirstChild == nil {
		n.AppendChild(textNode(string(rune(code))))
	}
}
