package sanitize

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var (
	// lineClasses mark one line of code, which a style sheet sets on a row of its own.
	lineClasses = set("line ec-line code-line token-line cm-line giallo-l crayon-line hljs-line")
	// gutterClasses mark the cell or box that holds a line's number, or those of all lines.
	gutterClasses = set("gutter rouge-gutter blob-num hljs-ln-numbers line-number line-numbers-rows linenos lineno ln")
	// codeLayout are the elements with which highlighters lay out lines.
	codeLayout = set("div p ol ul li table thead tbody tr td th")
)

func asCode(n *html.Node) {
	if n.DataAtom == atom.Div || n.DataAtom == atom.Table {
		rename(n, "pre")
	}
}

// tableAsCode is for a class that marks both a table of lines and a wrapper around a real pre.
func tableAsCode(n *html.Node) {
	if findElement(n, "pre") != nil || findElement(n, "table") == nil {
		return
	}
	asCode(n)
	if bar := skipBlank(n.FirstChild); hasClass(bar, "toolbar") {
		drop(bar)
	}
}

// tableOfLines makes a block of code of a table that has a row for each line and its number.
func tableOfLines(table *html.Node) {
	number := findElement(table, "td")
	if number == nil || !hasClassIn(number, gutterClasses) || isInCode(table) {
		return
	}
	code, oneRow := skipBlank(number.NextSibling), isLastChild(number.Parent)
	if code == nil || !strings.Contains(get(code.Attr, "class"), "code") || oneRow && findElement(code, "pre") != nil {
		return
	}
	for n := range table.Descendants() {
		if n.DataAtom == atom.Pre {
			rename(n, "span")
		}
	}
	rename(table, "pre")
}

// blockOfCode makes a pre of lines of code that a style sheet kept apart.
func blockOfCode(n *html.Node) {
	block := strings.HasPrefix(styleOf(n.Attr, "white-space"), "pre") || isOnlyChild(n) && hasClassFunc(n.Parent, isCodeClass)
	if block && !isInCode(n) && strings.Contains(textOf(n), "\n") && findElement(n, "pre") == nil {
		rename(n, "pre")
	}
}

// straightenLines turns the lists, tables and boxes inside a pre into lines that end in a newline.
// Numbers that stood in boxes of their own go. It reports whether there were such lines.
func straightenLines(parent *html.Node) (found bool) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "" || n.DataAtom == atom.Pre:
		case n.DataAtom == atom.Table && !isCodeTable(n):
		case isGutter(n):
			drop(n)
		case codeLayout[n.Data]:
			found = straightenBox(n) || found
		case n.DataAtom == atom.A && strings.HasPrefix(get(n.Attr, "href"), "#") && textOf(n) == "":
			drop(n) // Pandoc's place for the line's number
		default:
			if styleOf(n.Attr, "user-select") == "none" && isNumbers(textOf(n)) {
				addClass(n, "ln") // Hugo's, without classes
			}
			found = straightenLines(n) || found
			if next := n.NextSibling; isLine(n) && next != nil && isLine(next) {
				endLine(n)
			}
		}
	}
	if found {
		dropBlanks(parent)
	}
	return found
}

// straightenBox makes a span of one box, and reports whether it was a line or held some.
func straightenBox(n *html.Node) bool {
	defer rename(n, "span")
	if n.DataAtom == atom.Tr {
		dropBlanks(n)
	}
	switch {
	case isWholeLine(n):
		joinLine(n)
	case straightenLines(n):
		return true
	case n.DataAtom == atom.Td || n.DataAtom == atom.Th: // the line is its row
		return false
	}
	endLine(n)
	return true
}

func isLine(n *html.Node) bool {
	display := styleOf(n.Attr, "display")
	return hasClassIn(n, lineClasses) || n.DataAtom == atom.Span && (has(n.Attr, "data-line") || display == "block" || display == "flex")
}

// isWholeLine reports whether an element is one line, whatever boxes it holds.
func isWholeLine(n *html.Node) bool {
	first := skipBlank(n.FirstChild)
	return n.DataAtom == atom.Li || isLine(n) || n.DataAtom == atom.Div && first != nil && isGutter(first) && len(strings.Fields(textOf(first))) == 1 && find(n, isLine) == nil
}

func isNumbers(s string) bool { return s != "" && strings.Trim(s, "0123456789"+space) == "" }

func isGutter(n *html.Node) bool {
	if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
		return isFirstCell(n) && !isLastChild(n) && (hasClassIn(n, gutterClasses) || isNumbers(textOf(n)))
	}
	return n.DataAtom == atom.Div && hasClassIn(n, gutterClasses) && strings.Trim(textOf(n), "0123456789"+space) == ""
}

// isFirstCell counts dropped cells too, or a row of numbers would go one by one.
func isFirstCell(n *html.Node) bool {
	for n = n.PrevSibling; n != nil && n.DataAtom == 0; {
		n = n.PrevSibling
	}
	return n == nil
}

// isCodeTable reports whether a table only sets numbers beside code. With a pre in each cell, it
// needs no help.
func isCodeTable(n *html.Node) bool {
	cell := findElement(n, "td")
	return cell != nil && (isGutter(cell) || hasClass(cell, "code")) && findElement(n, "pre") == nil
}

// joinLine puts all the boxes in n on one line.
func joinLine(parent *html.Node) {
	boxes := false
	for n := range parent.ChildNodes() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
		case isGutter(n):
			drop(n)
			boxes = true
		case codeLayout[n.Data]:
			joinLine(n)
			rename(n, "span")
			boxes = true
		}
	}
	if only := parent.FirstChild; boxes || only != nil && only == parent.LastChild && strings.Contains(only.Data, "\n") {
		dropBlanks(parent)
	}
}

// dropBlanks drops the white space that only indents a highlighter's markup.
func dropBlanks(parent *html.Node) {
	for n := range parent.ChildNodes() {
		if isBlank(n) {
			drop(n)
		}
	}
}

func endsLine(n *html.Node) bool {
	last := n.LastChild
	for last != nil && last.Type == dropped {
		last = last.PrevSibling
	}
	if last != nil {
		return endsLine(last)
	}
	return n.DataAtom == atom.Br || n.Type == html.TextNode && strings.HasSuffix(n.Data, "\n")
}

func endLine(n *html.Node) {
	if !endsLine(n) && !voids[n.Data] {
		n.AppendChild(textNode("\n"))
	}
}
