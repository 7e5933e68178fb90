package announce

import (
	"regexp"
	"slices"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xhtml"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/sanitize"
)

// maxDepth is how deep XHTML may nest. Prosody stores a payload as Lua source, two levels to an
// element, and cannot read back more than 200 levels.
const maxDepth = 64

// These find the entry's own title, which comes before its source's, and its content.
// Neither holds markup when atomstore writes it.
var (
	titleElement   = regexp.MustCompile(`<title[^>]*/>|<title[^>]*>[^<]*</title>`)
	contentElement = regexp.MustCompile(`<content[^>]*>[^<]*</content>`)
)

// marshal writes an entry as XEP-0472 has it, and as Movim needs it: the title as text, and the
// content twice, as text and as XHTML. The text is only the opening, since servers throttle by the byte.
func marshal(e *atomstore.Entry) []byte {
	var title, content xmlwrite.Writer
	title.Element("title", sanitize.Text(e.Title.HTML), "type", "text", "xml:lang", e.Title.Lang)
	doc := replaceFirst(atomstore.Marshal(e), titleElement, title.Buf)

	div, err := xhtml.FromHTML(e.Content.HTML)
	if e.Content.HTML == "" || err != nil || xhtml.Depth(div) > maxDepth {
		return doc
	}
	content.Element("content", html.UnescapeString(opening(e.Content, maxSummary).HTML), "type", "text", "xml:lang", e.Content.Lang)
	content.Markup("content", div, "type", "xhtml", "xml:lang", e.Content.Lang, "xml:base", e.Content.Base)
	return replaceFirst(doc, contentElement, content.Buf)
}

func replaceFirst(doc []byte, element *regexp.Regexp, with []byte) []byte {
	at := element.FindIndex(doc)
	if at == nil {
		return doc
	}
	return slices.Concat(doc[:at[0]], with, doc[at[1]:])
}
