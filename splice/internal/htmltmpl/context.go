package htmltmpl

import (
	"slices"
	"strings"
)

// A place is a state of a browser's tokenizer, as far as it matters to escaping.
type place uint8

const (
	inBody place = iota
	inTag
	afterAttrName
	beforeAttrValue
	inAttrValue
	inElementText // of a title or textarea, or of a script or style with a directive in its start tag

	// From here on the template's text is verbatim: html/template would drop the comments in it.
	inHTMLComment
	inDeclaration
	inInstruction
	inScript
	inStyleSheet
	inTextFile
	inCSVFile

	// undecided is where a conditional ends whose branches end in different places.
	undecided
)

// A context says where in the output a piece of a template lands. The zero context is the body
// of a page.
type context struct {
	place   place
	element string // set only if the element's content is not markup
	attr    attrKind
	url     urlPart
	// quote is the character that ends the attribute value, string or script comment.
	// It is a space for an unquoted value, to which the translation adds quotes.
	quote byte
	// hidden counts a script's "<!--", and then a "<script" after it, which keeps the next
	// "</script>" from ending the element.
	hidden uint8
}

type attrKind uint8

const (
	textAttr attrKind = iota
	dataAttr
	documentAttr
	urlAttr
	codeAttr // script or style
)

type urlPart uint8

const (
	urlStart urlPart = iota
	urlRest
	urlScript // after "javascript:"
)

var urlAttrs = []string{
	"action", "archive", "background", "cite", "classid", "codebase", "data", "formaction", "href",
	"icon", "longdesc", "manifest", "poster", "profile", "usemap",
}

func attrKindOf(name string) attrKind {
	name, data := strings.CutPrefix(strings.ToLower(name), "data-")
	name = name[strings.LastIndexByte(name, ':')+1:]
	switch {
	case name == "srcdoc":
		return documentAttr
	case name == "style" || strings.HasPrefix(name, "on"):
		return codeAttr
	case slices.Contains(urlAttrs, name) ||
		strings.Contains(name, "src") || strings.Contains(name, "url") || strings.Contains(name, "uri"):
		return urlAttr
	case data:
		return dataAttr
	}
	return textAttr
}

// settled reports whether branches that both end in c may meet there. Inside an address or a
// handler html/template draws finer lines than a context does, so they must run on.
func (c context) settled() bool {
	return c.place != undecided && (c.place != inAttrValue || c.attr < urlAttr)
}

// method names the method of scope that prints a variable in c. Where scripts write to the
// page, what goes into their strings has to be markup.
func (c context) method(e escape, scriptsWrite bool) string {
	switch c.place {
	case inBody:
		if e == escapeHTML {
			return "Escaped"
		}
		return "Markup"
	case inTag, afterAttrName:
		return "Word"
	case inAttrValue:
		return c.attrMethod(e)
	case inElementText:
		if c.element == "textarea" && e == escapeHTML {
			return "Source"
		} else if c.element == "textarea" {
			return "Markup"
		}
	case inHTMLComment, inDeclaration:
		return "Comment"
	case inInstruction:
		return "Instruction"
	case inScript:
		if c.quote == 0 {
			return "Literal"
		} else if scriptsWrite {
			return "InMarkupString"
		}
		return "InString"
	case inStyleSheet:
		return "Style"
	case inTextFile:
		return "Line"
	case inCSVFile:
		if c.quote == 0 {
			return "QuotedCell"
		}
		return "Cell"
	}
	return "Text"
}

func (c context) attrMethod(e escape) string {
	switch {
	case c.attr == documentAttr:
		return "Markup"
	case c.attr == dataAttr && e == escapeHTML:
		return "Source"
	case c.attr == urlAttr && c.url == urlScript:
		// A browser undoes percent-encoding before it runs the address.
		return "InString"
	case c.attr == urlAttr && (c.url == urlStart || e == escapeURL):
		return "URL"
	}
	return "Text"
}
