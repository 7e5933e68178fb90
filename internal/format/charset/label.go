package charset

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
)

// headSize is how far into a document its declaration is looked for. PHP warnings come first.
const headSize = 4096

// xmlLabel returns the encoding that the XML declaration names.
func xmlLabel(data []byte) string {
	_, rest, _ := bytes.Cut(data[:min(len(data), headSize)], []byte("<?xml"))
	declaration, _, _ := bytes.Cut(rest, []byte(">"))
	return parameter(string(declaration), "encoding")
}

// metaLabel returns the encoding that a page names for itself.
func metaLabel(data []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(data))
	for tokens.Next() != html.ErrorToken {
		name, more := tokens.TagName()
		if string(name) == "body" {
			break
		}
		if string(name) != "meta" {
			continue
		}
		var content string
		var isHeader bool
		for more {
			var key, value []byte
			key, value, more = tokens.TagAttr()
			switch string(key) {
			case "charset":
				return string(value)
			case "http-equiv":
				isHeader = true
			case "content":
				content = string(value)
			}
		}
		if label := parameter(content, "charset"); isHeader && label != "" {
			return label
		}
	}
	return xmlLabel(data)
}

// parameter finds name=value in s, with the value in either kind of quotes or none.
func parameter(s, name string) string {
	_, rest, _ := strings.Cut(strings.ToLower(s), name)
	rest, ok := strings.CutPrefix(strings.TrimSpace(rest), "=")
	if !ok {
		return ""
	}
	rest = strings.TrimLeft(rest, " \t\r\n\"'\\")
	if end := strings.IndexAny(rest, "\"'\\;,?"); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimSpace(rest)
}
