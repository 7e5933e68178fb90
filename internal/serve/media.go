package serve

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/htmltext"
)

// typeByExtension comes before the system's table, which differs from one machine to the next.
var typeByExtension = map[string]string{
	".html": "text/html", ".htm": "text/html", ".xhtml": "application/xhtml+xml",
	".css": "text/css", ".js": "text/javascript", ".txt": "text/plain", ".json": "application/json",
	".xml": "application/xml", ".xsl": "application/xml", ".xslt": "application/xml",
	".atom": "application/atom+xml", ".rss": "application/rss+xml", ".rdf": "application/rdf+xml",
	".opml": "text/x-opml", ".ics": "text/calendar",
	".svg": "image/svg+xml", ".ico": "image/x-icon", ".woff": "font/woff", ".woff2": "font/woff2",
}

// typeByRoot tells the kinds of .xml apart.
var typeByRoot = map[string]string{
	"feed": "application/atom+xml", "rss": "application/rss+xml", "RDF": "application/rdf+xml", "opml": "text/x-opml",
}

func contentType(name string, data []byte) string {
	extension := strings.ToLower(path.Ext(name))
	t := typeByExtension[extension]
	switch {
	case t == "":
		t, _, _ = strings.Cut(cmp.Or(mime.TypeByExtension(extension), http.DetectContentType(data)), ";")
	case extension == ".xml":
		t = cmp.Or(typeByRoot[rootElement(data)], t)
	case extension == ".json" && bytes.Contains(data[:min(len(data), 256)], []byte("jsonfeed.org/version/")):
		t = "application/feed+json"
	}
	// A Venus template in another encoding names it itself.
	if (strings.HasPrefix(t, "text/") || strings.HasSuffix(t, "xml")) && utf8.Valid(data) {
		t += "; charset=utf-8"
	}
	return t
}

func rootElement(data []byte) string {
	d := xml.NewDecoder(bytes.NewReader(data))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // the names sought are ASCII
	for {
		token, err := d.RawToken()
		if err != nil {
			return ""
		}
		if start, ok := token.(xml.StartElement); ok {
			return start.Name.Local
		}
	}
}

func compressible(contentType string) bool {
	return strings.HasPrefix(contentType, "text/") || strings.Contains(contentType, "xml") || strings.Contains(contentType, "json")
}

const (
	framePolicy = "frame-ancestors 'self'"
	// inertPolicy is for documents that a browser would run script in, and that may be a stranger's.
	inertPolicy = "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; sandbox; " + framePolicy
)

// policyFor returns a file's Content-Security-Policy. A page gets the one that it declares and no
// stricter, so that a theme with scripts of its own works as it does from any other server.
func policyFor(contentType string, data []byte) string {
	switch {
	case strings.Contains(contentType, "html"):
		if declared := declaredPolicy(data); declared != "" {
			return declared + "; " + framePolicy
		}
	case strings.Contains(contentType, "xml"), strings.Contains(contentType, "opml"):
		return inertPolicy
	}
	return framePolicy
}

// declaredPolicy returns the policy of a meta element that comes before all that a policy governs.
func declaredPolicy(page []byte) string {
	for z := html.NewTokenizer(bytes.NewReader(page)); ; {
		switch z.Next() {
		case html.ErrorToken:
			return ""
		case html.StartTagToken, html.SelfClosingTagToken:
		default:
			continue
		}
		switch tag := z.Token(); tag.Data {
		case "html", "head", "title":
		case "meta":
			if strings.EqualFold(htmltext.Attr(tag.Attr, "http-equiv"), "Content-Security-Policy") {
				return strings.TrimRight(clean.Line(htmltext.Attr(tag.Attr, "content")), "; ")
			}
		default:
			return ""
		}
	}
}
