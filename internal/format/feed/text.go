package feed

import (
	"encoding/base64"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/sanitize"
)

// A kind is how a text is written. The richer kinds are the greater.
type kind uint8

const (
	kindUnknown kind = iota
	kindText
	kindHTML
	kindXHTML
)

// kindOf reads the type of an Atom 1.0 text, a media type, or one of the *_type options.
func kindOf(mediaType string) kind {
	mediaType, _, _ = strings.Cut(strings.ToLower(mediaType), ";")
	switch t := strings.TrimSpace(mediaType); {
	case t == "html", t == "text/html":
		return kindHTML
	case t == "xhtml", strings.HasSuffix(t, "xml"):
		return kindXHTML
	case t == "text", t == "plain", strings.HasPrefix(t, "text/"):
		return kindText
	}
	return kindUnknown
}

// A shape is where a text is shown.
type shape bool

const (
	line shape = false // a title, which is text unless it shows signs of markup
	body shape = true  // a post, whose line breaks matter
)

// A text is a title, a body or the like as HTML, with the scope in which it stood.
type text struct {
	html  string
	scope scope
}

// isBlank reports whether a body has nothing to see. The sanitizer has the last word, since it makes
// players and pictures of some empty elements.
func (t text) isBlank() bool {
	if !htmltext.IsBlank(t.html) {
		return false
	}
	if !strings.Contains(t.html, "=") {
		return true
	}
	safe, err := sanitize.HTML(t.html, sanitize.Options{Base: t.scope.base})
	return err == nil && htmltext.IsBlank(safe)
}

// text returns the best text with a role. The override is the value of a *_type option.
func (fs fields) text(r *role, sh shape, override string) text {
	return fs.best(r, sh, kindOf(override))
}

// best goes by rank. Of twins, as Movim and Libervia send, the richer wins.
func (fs fields) best(r *role, sh shape, override kind) text {
	var best text
	var chosen field
	for f := range fs.all(r) {
		if best.html != "" && (f.rank > chosen.rank || f.kind() <= chosen.kind()) {
			continue
		}
		if t := f.text(sh, override); t.html != "" && (sh == line || !t.isBlank()) {
			best, chosen = t, f
		}
	}
	return best
}

// kind returns what the element says of its text.
func (f field) kind() kind {
	mediaType := f.LooseAttr("type")
	k, escaped := kindOf(mediaType), strings.EqualFold(f.LooseAttr("mode"), "escaped")
	switch {
	case k == kindXHTML && escaped:
		return kindHTML
	case mediaType != "", escaped:
		return k
	case f.Name == "body", f.Name == "div":
		return kindXHTML
	case f.atom && f.Name != "encoded" && f.Name != "description":
		return kindText
	}
	return kindUnknown
}

// alternatives returns the versions that Atom 0.3's multipart/alternative content holds, if f is that.
func (f field) alternatives() (versions fields) {
	if !strings.EqualFold(f.LooseAttr("type"), "multipart/alternative") {
		return nil
	}
	for c := range f.Elements() {
		if c.Name == f.Name {
			version := f
			version.Node, version.scope = c, f.scope.enter(c)
			versions = append(versions, version)
		}
	}
	return versions
}

func (f field) text(sh shape, override kind) text {
	if versions := f.alternatives(); versions != nil {
		return versions.best(f.role, sh, override)
	}
	k := f.kind()
	if override != kindUnknown {
		k = override
	}
	if slices.ContainsFunc(f.Children, isElement) {
		return inlineMarkup(f.Node, f.scope, k)
	}
	s := f.Text()
	if f.isBase64() {
		s = decodeBase64(s)
	}
	return text{toHTML(s, k, sh), f.scope}
}

// isBase64 follows Atom 0.3, which says so, and RFC 4287, where other media types imply it.
func (f field) isBase64() bool {
	mediaType := f.LooseAttr("type")
	return strings.EqualFold(f.LooseAttr("mode"), "base64") ||
		f.atom && strings.Contains(mediaType, "/") && kindOf(mediaType) == kindUnknown
}

// decodeBase64 returns s if it is not encoded after all, and "" if it encodes something other than text.
func decodeBase64(s string) string {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(s), ""))
	switch {
	case err != nil:
		return s
	case !utf8.Valid(data) || slices.Contains(data, 0):
		return ""
	}
	return string(data)
}

// toHTML converts a text that holds no XML elements.
func toHTML(s string, k kind, sh shape) string {
	source := s
	s = mapControls(withoutCDATA(s))
	switch {
	case k == kindText && sh == body:
		return plainPost(s, "<br>\n")
	case k == kindText:
		return htmltext.Escape(s)
	case k == kindHTML && sh == line && (!strings.Contains(s, "<") || hasTag(s) && !onlyNamesTags(s)):
		return s
	case sh == line:
		return guess(s)
	case hasTag(s):
		return s
	}
	if s = guess(s); !strings.Contains(s, "\n") && !mayHoldAddress(s) {
		return s
	}
	if isLaidOut(source) {
		return plainPost(html.UnescapeString(s), "\n")
	}
	return plainPost(html.UnescapeString(s), "<br>\n")
}
