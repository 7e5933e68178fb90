package htmltmpl

import (
	"path/filepath"
	"regexp"
	"strings"
)

// A format is the language of a template's output.
type format uint8

const (
	htmlFormat format = iota
	xmlFormat
	scriptFormat
	styleFormat
	textFormat
	csvFormat
)

var formats = map[string]format{
	".html": htmlFormat, ".htm": htmlFormat, ".shtml": htmlFormat,
	".xml": xmlFormat, ".atom": xmlFormat, ".rss": xmlFormat, ".rdf": xmlFormat, ".opml": xmlFormat,
	".foaf": xmlFormat, ".xhtml": xmlFormat, ".svg": xmlFormat,
	".js": scriptFormat, ".mjs": scriptFormat, ".json": scriptFormat, ".jsonp": scriptFormat,
	".css": styleFormat,
	// Only endings that servers never send as HTML, since these get text unescaped.
	".txt": textFormat, ".text": textFormat, ".gmi": textFormat, ".tsv": textFormat, ".csv": csvFormat,
}

var (
	xmlStart  = regexp.MustCompile(`^\s*<(\?xml|rss|feed|opml|rdf:RDF)\s`)
	htmlStart = regexp.MustCompile(`(?i)<(!doctype\s+)?html[\s>]`)
)

// formatOf goes by the name of the output, and failing that by the template's own text.
// What is unknown, such as .php or .inc, is likely to end up in a page, so it counts as HTML.
func formatOf(name, text string) format {
	output := strings.TrimSuffix(strings.ToLower(name), ".tmpl")
	if f, ok := formats[filepath.Ext(output)]; ok {
		return f
	}
	if xmlStart.MatchString(text) && !htmlStart.MatchString(text) && !strings.Contains(text, "<?php") {
		return xmlFormat
	}
	return htmlFormat
}
